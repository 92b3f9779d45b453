use serde_json::json;

use super::*;

/// Whether `given` is right where `expect` is expected, for a tool of this name and these parameters.
fn is_right(name: &str, parameters: Value, expect: Value, given: Value) -> bool {
    let surface =
        Surface::for_test(json!([{"name": name, "inputSchema": {"properties": parameters}}]));
    let mut expect: Expectation = serde_json::from_value(expect).unwrap();
    expect.tool = Some(name.into());
    Matcher::new(&surface, MatchRules::V2)
        .fault(&expect, name, given.as_object().unwrap())
        .is_none()
}

fn same(name: &str, schema: &Value, expected: impl Into<Value>, given: impl Into<Value>) -> bool {
    let (expected, given) = (expected.into(), given.into());
    is_right(
        "act",
        json!({name: schema}),
        json!({"arguments": {name: expected}}),
        json!({name: given}),
    )
}

#[track_caller]
fn assert_strings(schema: Value, is_same: bool, cases: &[(&str, &str, &str)]) {
    for (name, expected, given) in cases {
        assert_eq!(same(name, &schema, *expected, *given), is_same, "{name}: {expected} | {given}");
    }
}

#[test]
fn code_keeps_every_operator_and_word() {
    assert_strings(
        json!({}),
        false,
        &[
            ("value", "12 / 4", "12 * 4"),
            ("expression", "12 - 4", "12 4"),
            ("expression", "(1 + 2) * 3", "1 + 2 * 3"),
            ("rule", "age >= 18 and city is Oslo", "age >= 18 or city is Oslo"),
            ("query", "select name from the users table", "delete name from the users table"),
            ("sql", "select 1 where a = 'Open'", "select 1 where a = 'open'"),
            ("path", "docs/a.md", "/docs/a.md"),
            ("target", "docs/README.md", "docs/readme.md"),
            ("file", "a_b.txt", "ab.txt"),
            ("pattern", r"\d+", r"\D+"),
            ("command", "rm -r /tmp/x", "rm -r / tmp/x"),
            ("order", "AB-0042", "AB0042"),
            ("day", "2031-03-01", "2031/03/01"),
        ],
    );
    assert_strings(
        json!({}),
        true,
        &[
            ("expression", "12 / 4", "12/4"),
            ("sql", "SELECT a FROM t WHERE b = 'x y'", "select a\nfrom t where b=\"x y\""),
            ("filter", "colour = red", "colour = 'red'"),
            ("command", "grep  'a' b", "grep \"a\" b"),
            ("query", "Tide Tables", "tide tables"),
            ("city", "New York, NY", "new york NY"),
            ("order", "AB-0042", "ab-0042"),
        ],
    );
    let described = json!({"description": "A SQL statement."});
    assert!(!same("text", &described, "drop the old rows now", "keep the old rows now"));
}

#[test]
fn prose_may_be_reworded_but_not_across_a_negation_or_a_number() {
    assert_strings(
        json!({}),
        true,
        &[
            ("text", "leave it by the back door", "Leave it at the back door, please."),
            ("text", "Do not ring the bell after 9", "Please don't ring the bell after 9"),
            ("text", "bring two chairs to the big hall", "bring 2 chairs to the big hall"),
        ],
    );
    assert_strings(
        json!({}),
        false,
        &[
            ("text", "please leave it by the back door", "please never leave it by the back door"),
            ("text", "we can ship the order today", "we can't ship the order today"),
            ("text", "do not ring, do knock on the door", "do ring, do not knock on the door"),
            ("text", "bring two chairs to the big hall", "bring six chairs to the big hall"),
            ("text", "move it from bay 3 to bay 5", "move it from bay 5 to bay 3"),
            ("text", "set the offset to 1.5 for now", "set the offset to -1.5 for now"),
            ("text", "please lock the back door tonight", "please unlock the back door tonight"),
            ("text", "bitte die Ware heute nicht senden", "bitte die Ware heute senden"),
        ],
    );
}

#[test]
fn dates_and_times_are_instants() {
    let moment = json!({"format": "date-time"});
    assert_strings(
        moment.clone(),
        true,
        &[
            ("at", "2031-05-04T06:30:00Z", "2031-05-04T08:30:00.000+02:00"),
            ("at", "2031-05-04T06:30", "2031-05-04 06:30:00"),
        ],
    );
    assert_strings(
        moment,
        false,
        &[
            ("at", "2031-05-04T06:30:00Z", "2031-05-04T06:30:00+02:00"),
            ("at", "2031-05-04T06:30:00Z", "2031-05-04T06:30:00"),
            ("at", "2031-05-04T00:00:00Z", "2031-05-04"),
        ],
    );
    assert!(same("at", &json!({"format": "time"}), "06:30", "06:30:00"));
    assert!(same("price", &json!({"format": "decimal"}), "4.5", "4.50"));
    assert!(!same("version", &json!({}), "1.1", "1.10"));
}

#[test]
fn only_a_set_may_come_in_another_order() {
    let set = json!({"uniqueItems": true});
    assert!(same("tags", &set, json!(["a", "b", "c"]), json!(["c", "a", "b"])));
    assert!(same("tags", &set, json!([{"$any": ["a", "b"]}, "a"]), json!(["a", "b"])));
    assert!(!same("tags", &set, json!(["a", "b"]), json!(["a", "A"])));
    assert!(!same("stops", &json!({}), json!(["a", "b"]), json!(["b", "a"])));
}

#[test]
fn an_unasked_argument_is_wrong_only_if_it_changes_the_call() {
    let text = |about: &str| json!({"type": "string", "description": about});
    let typed = |kind: &str, about: &str| json!({"type": kind, "description": about});
    for (tool, name, schema, value, is_harmless) in [
        ("pay", "limit", typed("integer", "How many (default: 20)."), json!(20), true),
        ("pay", "limit", typed("integer", "Defaults to 20."), json!(50), false),
        (
            "pay",
            "sort",
            json!({"enum": ["asc", "desc"], "description": "desc (default) or asc"}),
            json!("desc"),
            true,
        ),
        ("pay", "branch", text("The default is 'main'."), json!("main"), true),
        ("pay", "notify", typed("boolean", "True by default."), json!(true), true),
        ("pay", "notify", typed("boolean", "True by default."), json!(false), false),
        ("pay", "force", typed("boolean", "Skips the checks."), json!(true), false),
        ("pay", "note", text("Kept in the log."), json!("As asked"), true),
        ("pay", "reason", json!({"enum": ["fraud"]}), json!("fraud"), false),
        ("update_issue", "description", text("The new text."), json!("x"), false),
        ("list_issues", "label", text("Only those with it."), json!("x"), false),
        ("list_issues", "explanation", text("Why."), json!("x"), true),
        ("update_issue", "tag", text("It has no effect on the update."), json!("x"), true),
    ] {
        let verdict =
            is_right(tool, json!({name: schema}), json!({"arguments": {}}), json!({name: value}));
        assert_eq!(verdict, is_harmless, "{tool} {name} {value}");
    }
}

#[test]
fn a_free_value_is_not_compared_but_has_to_be_there_if_it_is_listed() {
    let parameters = json!({"page": {}, "rows": {"items": {"properties": {"id": {}, "text": {}}}}});
    let expect =
        json!({"arguments": {"rows": [{"id": 1, "text": "a"}]}, "free": ["page", "rows[].text"]});
    let accepts = |given| is_right("act", parameters.clone(), expect.clone(), given);
    assert!(accepts(json!({"page": 9, "rows": [{"id": 1, "text": "z"}]})));
    for row in [json!({"id": 2, "text": "a"}), json!({"id": 1}), json!({"id": 1, "text": ""})] {
        assert!(!accepts(json!({"rows": [row]})));
    }
}
