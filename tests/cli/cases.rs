//! The two versions of a typed suite.

use serde_json::{Value, json};

use crate::support::{LIBRARY, Run, Sandbox, repository};

fn scan(suite: &str) -> Run {
    let line = ["scan", LIBRARY, "--suite", "suite.yaml", "--jury", "lexical", "--json"];
    Sandbox::new().write("suite.yaml", suite).run(&line)
}

fn one_task(version: &str, rest: &str) -> Run {
    scan(&format!("{version}\ntasks:\n  - request: Renew loan 7\n    {rest}\n"))
}

const RENEW: &str = "expect: {tool: renew_loan}";

fn expecting(weeks: &str) -> String {
    format!("expect: {{tool: renew_loan, arguments: {{weeks: {weeks}}}}}")
}

#[test]
fn version_2_refuses_what_it_does_not_know_and_names_the_nearest() {
    for (rest, cause, fix) in [
        (format!("{RENEW}\n    forbids: [a]"), "line 5: unknown key `forbids`", "`forbid`"),
        (
            "expect: {steps: [{tool: renew_loan, reslt: 1}]}".into(),
            "unknown key `reslt`",
            "`result`",
        ),
        (expecting("{$contain: a}"), "unknown matcher `$contain`", "`$contains`"),
        (expecting("{$range: [3, 1]}"), "`$range` that cannot be used", "[low, high]"),
        (expecting("{$regex: '('}"), "`$regex` that cannot be used", "regular expression"),
        (format!("{RENEW}\n    now: Friday"), "line 5", "2027-03-05"),
        (
            format!("{RENEW}\n    messages: [{{role: tool, content: a}}]"),
            "follows no call",
            "chat-completions",
        ),
        ("expect: {arguments: {}}".into(), "needs a `tool`", "null"),
    ] {
        one_task("version: 2", &rest).fails(2, cause).says(fix);
    }
    scan("version: 2\nsytem: Hi\ntasks: []").fails(2, "did you mean `system`");
}

#[test]
fn an_earlier_suite_keeps_its_meaning_and_is_told_what_looks_meant() {
    let task = |run: &Run| run.exits(0).json()["suite"]["tasks"][0].take();
    let plain = task(&one_task("", RENEW));
    assert_eq!(
        task(one_task("", &format!("{RENEW}\n    must_pass: true")).says("`version: 2`")),
        plain
    );
    assert_eq!(task(&one_task("", &format!("{RENEW}\n    note: 3\n    system: [a]"))), plain);
    assert_eq!(
        task(one_task("", &format!("{RENEW}\n    forbid: pay_*")).says("will be used"))["forbid"],
        json!(["pay_*"])
    );
    assert!(task(one_task("", &expecting("{$regex: a}")).says("`$regex` will have no"))["expect"]["matchers"].is_null());
    assert_eq!(
        task(&one_task("version: 2", &expecting("{$regex: a}")))["expect"]["matchers"],
        true
    );
    one_task("", "expect: {steps: []}").fails(2, "needs version 2");
}

#[test]
fn a_slip_that_no_judge_could_meet_gets_a_warning() {
    one_task("", &expecting("9")).exits(0).says("a `weeks` that the schema does not allow");
    one_task("version: 2", &format!("{RENEW}\n    forbid: pay_fines"))
        .exits(0)
        .says("did you mean `pay_fine`");
    assert!(!one_task("", &expecting("'2'")).stderr.contains("warning"));
}

#[test]
fn the_manuals_suites_fit_the_published_schema_and_are_read_back_as_saved() {
    let schema: Value = Sandbox::new().run(&["schema", "agent-tool-suite"]).json();
    let page = std::fs::read_to_string(repository("docs/cases.md")).unwrap();
    let suites =
        Vec::from_iter(page.split("```yaml\n").skip(1).map(|it| it.split("```").next().unwrap()));
    assert!(suites.len() > 1);
    for suite in suites {
        let sandbox = Sandbox::new();
        sandbox
            .write("a.yaml", suite)
            .run(&["tasks", LIBRARY, "--import", "a.yaml", "-o", "b.json"])
            .exits(0);
        let again = sandbox.run(&["tasks", LIBRARY, "--import", "b.json"]);
        assert!(
            again.json() == sandbox.json("b.json") && !again.stderr.contains("warning"),
            "{}",
            again.stderr
        );
        jsonschema::validate(&schema, &again.json()).unwrap();
    }
    assert!(!jsonschema::is_valid(
        &schema,
        &json!({"tasks": [{"request": "a", "expect": {"tool": null}, "forbids": []}]})
    ));
}
