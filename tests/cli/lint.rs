//! Findings, their explanations, and waiving them.

use serde_json::json;

use crate::support::{LIBRARY, Sandbox, assert_conforms, strings};

fn with_one_error() -> Sandbox {
    let sandbox = Sandbox::new();
    let tool = |name: &str, description: &str| json!({"name": name, "description": description, "inputSchema": {"type": "object"}});
    sandbox.write(
        "tools.json",
        json!([tool("list_loans", ""), tool("list_holds", "Shows the reserved books.")]),
    );
    sandbox
}

#[test]
fn the_findings_say_where_and_what_to_change() {
    let sandbox = Sandbox::new();
    sandbox.write("tools.json", include_str!("../../tasks/library/tools.json"));
    insta::assert_snapshot!(sandbox.run(&["lint", "tools.json"]).exits(0).stdout);
}

#[test]
fn every_listed_rule_is_explained() {
    let sandbox = Sandbox::new();
    let listed = sandbox.run(&["explain"]).stdout;
    assert!(listed.lines().count() > 40);
    for id in listed.lines().map(|line| line.split(' ').next().unwrap()) {
        assert!(sandbox.run(&["explain", id]).exits(0).stdout.contains("Fix: "), "{id}");
    }
    insta::assert_snapshot!(sandbox.run(&["explain", "Description_Circular"]).stdout);
    sandbox.run(&["explain", "descripton-filler"]).fails(2, "did you mean `description-filler`?");
}

#[test]
fn a_waiver_opens_the_gate_shows_in_the_report_and_leaves_the_score() {
    let sandbox = with_one_error();
    for command in [&["lint"][..], &["scan", "--jury", "lexical"]] {
        let run = |more: &[&str]| {
            sandbox.run(&[command, &["tools.json", "--json", "--fail-on", "ERROR"], more].concat())
        };
        let plain = run(&[]).exits(1).says("without a waiver").json();
        sandbox.write("w.toml", "[[waive]]\nrule = 'description-missing'\ntool = 'list_*'\nreason = 'Generated.'\n[[waive]]\nrule = 'never-chosen'\nreason = 'The same.'");
        let waived = run(&["--waivers", "w.toml"]).exits(0).json();
        assert_eq!(plain["score"], waived["score"]);
        assert_eq!(strings(&waived["defects"], "waived")[0], "Generated.");
        run(&["--waivers", "w.toml", "--fail-under", "99"]).exits(1);
    }
}

#[test]
fn a_faulty_or_idle_waiver_is_named() {
    let sandbox = with_one_error();
    let lint = |waiver: &str| {
        sandbox
            .write("tooljury-waivers.toml", format!("version = 1\n[[waive]]\n{waiver}"))
            .run(&["lint", "tools.json"])
    };
    lint("rule = 'description-mising'\nreason = 'x'")
        .fails(2, "line 3: there is no rule")
        .says("description-missing");
    lint("rule = 'description-missing'\nreason = ' '").fails(2, "line 4: the reason is empty");
    lint("rule = 'description-missing'").fails(2, "missing field `reason`");
    lint("rule = 'description-missing'\ntools = 'a'\nreason = 'x'")
        .fails(2, "unknown field `tools`");
    lint("rule = 'description-missing'\ntool = 'list_holds'\nreason = 'x'")
        .exits(0)
        .says("matches no finding");
}

#[test]
fn typed_tasks_join_generated_ones_and_may_accept_several_tools() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "more.yaml",
        "- id: mine\n  request: Pay the fine\n  expect: {tool: [renew_loan, pay_fine]}",
    );
    let scan = |more: &[&str]| {
        sandbox
            .run(&[&["scan", LIBRARY, "--jury", "lexical", "--json"], more].concat())
            .exits(0)
            .json()
    };
    let (plain, report) = (scan(&[]), scan(&["--add-tasks", "more.yaml"]));
    assert_conforms(&report);
    assert_eq!(
        strings(&report["suite"]["tasks"], "id"),
        [strings(&plain["suite"]["tasks"], "id"), vec!["mine".into()]].concat()
    );
    assert_ne!(report["suite"]["protocol"], plain["suite"]["protocol"]);
    let ballot = report["ballots"].as_array().unwrap().last().unwrap();
    assert_eq!((&ballot["tool"], &ballot["outcome"]), (&json!("pay_fine"), &json!("right")));

    let typed = scan(&["--suite", "more.yaml"]);
    assert_eq!(typed["score"]["untested"].as_array().unwrap().len(), 9);
    assert_eq!(typed["score"]["baselines"], json!({"word_overlap": 100.0, "names_only": 100.0}));
}
