//! Matchers, and what a run of calls comes to.

use serde_json::{Value, json};

use super::{MatchRules, Matcher, Progress, Task, Verdict, file};
use crate::surface::Surface;

fn verdicts(mut task: Value, calls: &[(&str, Value)]) -> Vec<Verdict> {
    let properties = json!({"x": {}, "y": {}, "size": {"default": 10}});
    let tool = |name| json!({"name": name, "inputSchema": {"properties": properties}});
    let surface = Surface::for_test(json!(["a", "b", "peek"].map(tool)));
    task["request"] = "Do it.".into();
    let task: Task =
        file::task_of(task, &surface.tool_names().collect()).map_err(|it| it.cause).unwrap();
    let matcher = Matcher::new(&surface, MatchRules::V2);
    let mut progress = Progress::new(&task, &matcher);
    let verdict = |(tool, given): &(&str, Value)| match given.as_object() {
        Some(given) => progress.call(tool, given),
        None => progress.stop(),
    };
    calls.iter().map(verdict).collect()
}

fn is_right(expected: &Value, given: &Value) -> bool {
    verdicts(json!({"expect": {"tool": "a", "arguments": expected}}), &[("a", given.clone())])
        == [Verdict::Done]
}

#[test]
fn each_matcher_takes_what_it_says_and_no_more() {
    // Null stands for a value that is left out.
    for (matcher, right, wrong) in [
        (
            json!({"$contains": "Bee"}),
            json!(["a beehive", ["wasp", "bee"]]),
            json!(["b e e", ["beehive"], 3, null]),
        ),
        (json!({"$regex": "^M-\\d+$"}), json!(["M-12"]), json!(["m-12", "M-12x", 12, null])),
        (json!({"$range": [1, 2.5]}), json!([1, 2.5, "2"]), json!([0.9, 3, "many", true, null])),
        (
            json!({"$range": [null, "2027-03-05"]}),
            json!(["2027-03-05T23:00:00Z", "2026-01-01"]),
            json!(["2027-03-06", "soon"]),
        ),
        (
            json!({"$range": ["2027-03-05T10:00:00Z", null]}),
            json!(["2027-03-05T09:30:00-01:00"]),
            json!(["2027-03-05T10:30:00+01:00"]),
        ),
        (
            json!({"$unordered": [1, {"$type": "number"}]}),
            json!([[2, 1], [1, 1]]),
            json!([[2, 3], [1], [1, 2, 3]]),
        ),
        (json!({"$type": "integer"}), json!([2, 2.0]), json!([2.5, "2", null])),
        (json!({"$present": true}), json!(["", 0]), json!([null])),
        (json!({"$present": false}), json!([null]), json!([false, 0])),
        (json!({"$not": {"$any": ["a", "b"]}}), json!(["c", null]), json!(["A", "b"])),
        (json!({"$ignore": true}), json!([1, {"a": 1}, null]), json!([])),
        (json!({"$type": "string", "$not": "no"}), json!(["yes"]), json!(["no", 1, null])),
        (
            json!({"$exactly": {"$regex": "a", "$any": [1]}}),
            json!([{"$regex": "a", "$any": [1]}]),
            json!(["a", {"$regex": "a", "$any": 1}]),
        ),
        (
            json!({"$$lt": {"$range": [1, 2]}}),
            json!([{"$lt": 2}]),
            json!([{"$lt": 3}, {"$$lt": 2}]),
        ),
        (json!([1, {"$ignore": true}]), json!([[1], [1, 5]]), json!([[], [2], [1, 2, 3]])),
    ] {
        let takes = |value: &Value| {
            is_right(
                &json!({"x": matcher}),
                &if value.is_null() { json!({}) } else { json!({"x": value}) },
            )
        };
        right
            .as_array()
            .unwrap()
            .iter()
            .for_each(|it| assert!(takes(it), "{matcher} refuses {it}"));
        wrong.as_array().unwrap().iter().for_each(|it| assert!(!takes(it), "{matcher} takes {it}"));
    }
    assert!(is_right(&json!({"size": {"$range": [5, 20]}}), &json!({})));
    assert!(!is_right(&json!({"size": {"$not": 10}}), &json!({})));
}

#[test]
fn unlisted_arguments_pass_only_where_the_task_says_so() {
    let run = |other: &str, given: Value| {
        verdicts(
            json!({"other_arguments": other, "expect": {"tool": "a", "arguments": {"x": 1}}}),
            &[("a", given)],
        ) == [Verdict::Done]
    };
    assert!(run("ignore", json!({"x": 1, "y": 2})) && !run("wrong", json!({"x": 1, "y": 2})));
    assert!(!run("ignore", json!({"x": 1, "undeclared": 2})) && !run("ignore", json!({"y": 2})));
}

#[test]
fn steps_come_in_order_unless_they_are_free_and_look_ups_cost_nothing() {
    let task = |any_order: bool| {
        let steps = json!([{"tool": "a", "result": {"id": 4}}, {"tool": "b", "arguments": {"x": 4}, "result": "ok"}]);
        json!({"allow": {"tool": "p*", "result": "seen"}, "expect": {"steps": steps, "any_order": any_order}})
    };
    let [a, b, peek] = [("a", json!({})), ("b", json!({"x": 4})), ("peek", json!({}))];
    let goes_on = |result: &str| Verdict::Continue(result.into());
    assert_eq!(
        verdicts(task(false), &[peek, a.clone(), b.clone()]),
        [goes_on("seen"), goes_on("{\"id\":4}"), Verdict::Done]
    );
    assert_eq!(verdicts(task(false), std::slice::from_ref(&b)), [Verdict::WrongTool]);
    assert_eq!(verdicts(task(true), &[b, a.clone()]), [goes_on("ok"), Verdict::Done]);
    assert_eq!(verdicts(task(false), &[a.clone(), ("", Value::Null)])[1], Verdict::Unfinished);
    assert!(matches!(
        verdicts(task(false), &[a, ("b", json!({"x": 5}))])[1],
        Verdict::WrongArguments(_)
    ));
}

#[test]
fn a_wrong_call_that_passes_as_a_look_up_is_still_wrong_in_the_end() {
    let task =
        json!({"allow": "*", "forbid": ["b", "a"], "expect": {"tool": "a", "arguments": {"x": 1}}});
    let ended = verdicts(task.clone(), &[("a", json!({"x": 2})), ("", Value::Null)]);
    assert!(matches!(ended[..], [Verdict::Continue(_), Verdict::WrongArguments(_)]));
    assert_eq!(verdicts(task, &[("b", json!({}))]), [Verdict::WrongTool]);
}
