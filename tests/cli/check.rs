//! A scan with no language model gives a check, and no grade.

use serde_json::{Value, json};

use crate::support::{LIBRARY, REQUESTS, Sandbox, assert_conforms, strings};

/// Any download would fail in it.
fn offline() -> Sandbox {
    Sandbox::new().with_variable("HF_HUB_OFFLINE", "1").with_variable("HF_HUB_CACHE", "models")
}

fn refund(amount: Option<&str>) -> Value {
    let amount = amount.map(|text| ("amount", json!({"type": "integer", "description": text})));
    json!([{"name": "refund_order", "description": "Pays the customer back on their card.",
        "inputSchema": {"type": "object", "properties": Value::from_iter(amount)}}])
}

#[test]
fn a_check_has_the_declaration_value_and_shows_no_letter() {
    let sandbox = offline();
    insta::assert_snapshot!(sandbox.run(&["scan", LIBRARY, "--out", "r.json"]).exits(0).stdout);
    let (report, lint) = (sandbox.json("r.json"), sandbox.run(&["lint", LIBRARY, "--json"]).json());
    assert_conforms(&report);
    let score = &report["score"];
    assert_eq!(score["value"], lint["score"]["categories"]["declaration"]["value"]);
    assert!(score["screening"] == true && score["grade"].is_string());
    assert_eq!((&report["ballots"], &report["defects"]), (&json!([]), &lint["defects"]));

    let letter = regex::Regex::new(r"\b[A-F](</\w+>|<[^>]+>|\W){1,8}\d+\.\d").unwrap();
    for format in ["html", "markdown", "badge", "text"] {
        let shown = sandbox.run(&["render", "r.json", "--format", format]);
        assert!(shown.exits(0).stdout.contains("not a grade"), "{format}");
        assert_eq!(letter.find(&shown.stdout), None, "{format}");
    }
    sandbox.run(&["verify", "r.json", "--explain"]).exits(0);
    sandbox.run(&["rerun", "r.json", "--out", "again.json"]).exits(0);
    assert_eq!(sandbox.json("again.json")["score"], *score);
}

#[test]
fn between_two_checks_a_new_warning_is_a_regression_and_lost_parameters_are_named() {
    let sandbox = offline();
    let against = |baseline: &str, amount| {
        sandbox.write("tools.json", refund(amount));
        let line = "scan tools.json --fail-on-regression --out new.json --baseline";
        sandbox.run(&Vec::from_iter(line.split(' ').chain([baseline])))
    };
    sandbox.write("tools.json", refund(Some("The sum, in cents.")));
    sandbox.run(&["scan", "tools.json", "--out", "good.json"]).exits(0);
    against("good.json", Some("The sum to pay back, in euros.")).exits(0);
    assert!(against("good.json", None).exits(0).stdout.contains("refund_order.amount"));

    let worse = against("good.json", Some("How much of the price to pay back."));
    assert!(worse.exits(1).says("a warning or error").stdout.contains("unit-missing"));
    against("new.json", Some("How much of the price to pay back.")).exits(0);
}

#[test]
fn typed_requests_show_whether_a_search_finds_the_tool() {
    let sandbox = offline();
    let run =
        sandbox.run(&["scan", LIBRARY, "--suite", REQUESTS, "--jury", "lexical", "-o", "r.json"]);
    insta::assert_snapshot!(run.exits(0).stdout);
    let mut report = sandbox.json("r.json");
    let (score, tasks) = (&report["score"], report["suite"]["tasks"].as_array().unwrap());
    let places = report["ballots"].as_array().unwrap().iter().filter_map(|ballot| {
        let wanted = &tasks.iter().find(|task| task["id"] == ballot["task"])?["expect"]["tool"];
        let ranked = ballot["ranked"].as_array().unwrap();
        wanted.is_string().then(|| ranked.iter().position(|tool| tool == wanted))
    });
    let places = Vec::from_iter(places);
    let within =
        |most| 100.0 * places.iter().flatten().filter(|at| **at < most).count() as f64 / 40.0;
    assert_eq!(score["search"], json!({"tasks": 20, "first": within(1), "within_five": within(5)}));
    assert_eq!(score["value"], score["categories"]["declaration"]["value"]);
    assert!(!strings(&report["defects"], "basis").contains(&"observed".into()));

    sandbox.run(&["verify", "r.json"]).exits(0);
    report["ballots"][0]["ranked"].as_array_mut().unwrap().push("get_info".into());
    sandbox.write("forged.json", report).run(&["verify", "forged.json"]).exits(1);
}

#[test]
fn checks_are_ranked_by_their_value_in_a_table_of_their_own() {
    let sandbox = offline();
    sandbox.write("clear.json", refund(Some("The sum, in cents.")));
    sandbox.write("bare.json", refund(Some("The amount.")));
    sandbox.run(&["scan", "--each", "bare.json", "clear.json", "--rank", "site"]).exits(0);
    let rows = sandbox.read("site/ranking.csv");
    assert!(rows.find("clear.json").unwrap() < rows.find("bare.json").unwrap(), "{rows}");
    let page = sandbox.read("site/index.html");
    assert!(page.contains(">Checks<") && !page.contains(">Grade<"));
}

#[test]
fn rubric_1_still_polls_its_jury() {
    offline().run(&["scan", LIBRARY, "--rubric", "1.0"]).fails(3, "--jury lexical");
    let line = ["scan", LIBRARY, "--rubric", "1.0", "--jury", "lexical", "--json"];
    let score = offline().run(&line).exits(0).json()["score"].take();
    assert!(
        score["screening"].is_null()
            && score["value"] != score["categories"]["declaration"]["value"]
    );
}
