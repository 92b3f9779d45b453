//! Being settled belongs to a task and a surface: baselines, frozen suites and reruns.

use serde_json::{Value, json};

use crate::support::author::NEEDS_A_CODE;
use crate::support::shop::{Shop, categories, questions, task, tools};
use crate::support::strings;

fn in_cents() -> Vec<Value> {
    let mut listed = tools();
    listed[0]["inputSchema"]["properties"]["amount"]["description"] = "In cents.".into();
    listed
}

#[test]
fn a_settled_question_is_a_gain_and_its_tasks_take_the_answer_that_holds() {
    let shop = Shop::new();
    let before = shop.scan("a.json", "--tasks-per-tool 8").json();
    let looks = shop.asked("first look").len();
    let after = shop
        .set_tools(in_cents())
        .scan("b.json", "--baseline a.json --fail-on-regression")
        .exits(0)
        .json();
    let amount = |report: &Value| {
        task(&report["suite"], "refund_order#1")["expect"]["arguments"]["amount"].clone()
    };
    assert_eq!([amount(&before), amount(&after)], [100, 10_000]);
    assert_eq!(categories(&after), json!([50.0, 50.0, 100.0]));
    let again = Value::from(&shop.asked("first look")[looks..]).to_string();
    assert!(again.contains("Please refund order") && !again.contains("Please print label"));

    let found = shop.run("compare a.json b.json --json").json();
    assert_eq!(
        json!([found["finding"], found["comparable"], found["paired"]["tasks"]]),
        json!(["improved", true, 36])
    );
    assert_eq!(strings(&found["questions"]["settled"], "parameter"), ["amount"]);
    assert!(shop.run("compare a.json b.json").stdout.contains("Questions settled (1)"));
    shop.run("verify b.json").exits(0);
}

#[test]
fn a_task_that_was_settled_keeps_its_answer_when_the_surface_gets_worse() {
    let shop = Shop::new();
    shop.set_tools(in_cents()).scan("a.json", "--tasks-per-tool 8").exits(0);
    let after = shop
        .set_tools(tools())
        .scan("b.json", "--baseline a.json --fail-on-regression")
        .exits(1)
        .json();
    assert_eq!(task(&after["suite"], "refund_order#1")["expect"]["arguments"]["amount"], 10_000);
    assert!(questions(&after).contains(&"refund_order amount".into()));
}

#[test]
fn an_answer_that_rested_on_a_doubt_or_that_the_schema_now_forbids_is_no_regression() {
    let shop = Shop::new();
    let (mut clear, mut bounded) = (in_cents(), in_cents());
    clear[0]["inputSchema"]["properties"]["id"]["description"] = "In cents too.".into();
    bounded[0]["inputSchema"]["properties"]["id"]["minimum"] = 7000.into();
    for (checker, listed, id) in [("pedantic", clear, 10_000), ("m", bounded, 7000)] {
        shop.set_jury(&[checker], "").set_tools(in_cents()).scan("a.json", "").exits(0);
        let after = shop.set_tools(listed).scan("b.json", "--baseline a.json").exits(0).json();
        assert_eq!(task(&after["suite"], "refund_order#1")["expect"]["arguments"]["id"], id);
        assert_eq!(after["score"]["tools"][0]["arguments"], 100.0);
    }
}

#[test]
fn requests_that_turn_out_to_lack_a_value_expect_no_call_and_the_tool_gets_new_ones() {
    let shop = Shop::new();
    shop.scan("a.json", "").exits(0);
    let mut listed = in_cents();
    listed[0]["inputSchema"]["properties"]["id"]["description"] = NEEDS_A_CODE.into();
    let after = shop.set_tools(listed).scan("b.json", "--baseline a.json").exits(0).json();
    assert_eq!(task(&after["suite"], "refund_order#1")["expect"], json!({"tool": null}));
    assert_eq!(task(&after["suite"], "refund_order#1+")["request"], "Please refund order 5000");
    assert_eq!(
        json!([after["score"]["tools"][0]["tasks"], after["suite"]["check"]["lost_tasks"]]),
        json!([3, 0])
    );
    shop.run("verify b.json").exits(0);
}

#[test]
fn a_frozen_suite_is_not_checked_twice_and_only_an_edited_task_becomes_a_persons() {
    let shop = Shop::new();
    shop.run("tasks tools.json --judges jury.toml --min-tasks 1 --out suite.json").exits(0);
    let mut suite = shop.sandbox.json("suite.json");
    let looks = shop.asked("first look").len();
    let report = shop.set_jury(&["other"], "").scan("a.json", "--suite suite.json").exits(0).json();
    assert_eq!(
        (&report["suite"]["hash"], &report["suite"]["check"]),
        (&suite["hash"], &suite["check"])
    );

    suite["tasks"][0]["expect"]["arguments"]["amount"] = 10_000.into();
    suite.as_object_mut().unwrap().remove("hash");
    shop.sandbox.write("suite.json", &suite);
    let edited = shop.scan("b.json", "--suite suite.json").exits(0).json();
    let unsettled = strings(&edited["score"]["guesses"]["unsettled"], "task");
    assert_eq!((unsettled.len(), &*unsettled[0]), (8, "refund_order#2"));
    assert_eq!(shop.asked("first look").len(), looks);

    suite["check"]["tasks"][1]["opinions"][0]["guesses"] = json!([]);
    shop.sandbox.write("suite.json", &suite);
    shop.scan("c.json", "--suite suite.json").fails(2, "delete `check`");
}

#[test]
fn a_rerun_contests_the_check_and_keeps_the_tasks() {
    let shop = Shop::new();
    let old = shop.scan("a.json", "").json();
    shop.set_jury(&["m", "lenient", "fussy"], "checkers = ['lenient', 'fussy']");
    let new = shop.run("rerun a.json --judges jury.toml --json --out b.json").exits(0).json();
    assert_eq!(new["suite"]["hash"], old["suite"]["hash"]);
    assert_eq!(questions(&new), ["block_order hold_order"]);
    assert_eq!(strings(&new["suite"]["check"]["checkers"], "model"), ["lenient", "fussy"]);
    assert!(shop.run("compare a.json b.json").stdout.contains("the checkers differ"));
}

#[test]
fn a_report_keeps_its_rubric_as_a_baseline_and_in_a_rerun() {
    let shop = Shop::new();
    shop.run("tasks tools.json --judges jury.toml --min-tasks 1 --out suite.json").exits(0);
    let old = shop.scan("a.json", "--suite suite.json --rubric 1.0").exits(0).json();
    assert_eq!(
        json!([old["schema_version"], categories(&old)]),
        json!(["1.0", [100.0, 100.0, 100.0]])
    );
    let rerun = shop.run("rerun a.json --judges jury.toml --json");
    for run in [shop.scan("b.json", "--baseline a.json --fail-on-regression"), rerun] {
        let new = run.exits(0).json();
        assert_eq!(
            (&new["rubric"], &new["score"]["value"]),
            (&old["rubric"], &old["score"]["value"])
        );
    }
    shop.scan("c.json", "--baseline a.json --rubric 2.0 --fail-on-regression")
        .fails(2, "another rubric");
    shop.scan("c.json", "--suite suite.json").exits(0);
    assert!(shop.run("compare a.json c.json").stdout.contains("the rubrics differ"));
    shop.scan("d.json", "--rubric 3").fails(2, "give 2.0 or 1.0");
}
