//! Two reports side by side, and the gate on their difference.

use serde_json::json;

use crate::support::bench::{Bench, FIVE, MUDDLE};
use crate::support::{Run, strings};

fn against_baseline(bench: &Bench) -> Run {
    bench.run(&[
        "scan",
        "tools.json",
        "--judges",
        "jury.toml",
        "--baseline",
        "a.json",
        "--fail-on-regression",
        "--out",
        "b.json",
    ])
}

#[test]
fn the_gate_passes_noise_and_fails_a_real_drop() {
    let bench = Bench::new();
    let baseline = bench.scan("a.json", &[]);
    bench.append_to_description("It is quick.");
    assert!(against_baseline(&bench).exits(0).stdout.contains("no change beyond chance"));
    assert_ne!(bench.sandbox.json("b.json")["score"]["value"], baseline["score"]["value"]);

    bench.append_to_description(MUDDLE);
    against_baseline(&bench).exits(1).says("a real drop");
    let found = bench.run(&["compare", "a.json", "b.json", "--json"]).exits(0).json();
    assert_eq!((&found["comparable"], &found["finding"]), (&json!(true), &json!("regressed")));
    let [a, b] = ["a", "b"].map(|side| found[side]["value"].as_f64().unwrap());
    assert_eq!(found["paired"]["scores"], json!([a, b]));
    assert!(found["paired"]["change"].as_f64() < Some(-20.0));
    assert_eq!(bench.run(&["compare", "b.json", "a.json", "--json"]).json()["finding"], "improved");
    insta::assert_snapshot!(bench.run(&["compare", "a.json", "b.json"]).stdout);
}

#[test]
fn a_baseline_keeps_the_tasks_that_still_hold_and_adds_the_rest() {
    let bench = Bench::new();
    bench.scan("a.json", &[]);
    bench.edit_tools(|tools| {
        let mut boost = tools.iter().find(|tool| tool["name"] == "pause_heating").unwrap().clone();
        boost["name"] = "boost_heating".into();
        tools.retain(|tool| tool["name"] != "set_temperature");
        let reading = tools.iter_mut().find(|tool| tool["name"] == "read_temperature").unwrap();
        *reading = reading.to_string().replace("\"room\"", "\"zone\"").parse().unwrap();
        tools.push(boost);
    });
    against_baseline(&bench).says("Kept 16 of the baseline's 32 tasks");
    let ids = strings(&bench.sandbox.json("b.json")["suite"]["tasks"], "id");
    assert_eq!(ids[..3], ["t0", "t3", "t4"]);
    assert!(
        ["boost_heating#1", "read_temperature#1"].iter().all(|id| ids.contains(&id.to_string())),
        "{ids:?}"
    );
    let found = bench.run(&["compare", "a.json", "b.json", "--json"]).json();
    assert_eq!(
        found["tools"],
        json!({"added": ["boost_heating"], "removed": ["set_temperature"], "changed": ["read_temperature"],
            "removed_parameters": {"read_temperature": ["room"]}})
    );
    assert_eq!(found["paired"]["tasks"], 16);
}

#[test]
fn another_jury_is_a_finding_about_judges_and_no_baseline() {
    let bench = Bench::new();
    bench.scan("a.json", &[]);
    bench.set_jury(&[&FIVE[..4], &["z"]].concat(), "temperature = 0.5");
    let asked = bench.server.requests().len();
    against_baseline(&bench)
        .fails(2, "made by another jury")
        .says("judge a: configured.temperature  0.0                  0.5 ");
    assert_eq!(bench.server.requests().len(), asked);

    bench.scan("b.json", &[]);
    let found = bench.run(&["compare", "a.json", "b.json", "--json"]).exits(0).json();
    assert_eq!(
        (&found["comparable"], &found["finding"]),
        (&json!(false), &json!("judge-sensitivity"))
    );
    assert_eq!(strings(&found["configuration"], "what")[4..], ["judge e", "judge z"]);
    let issue = bench.run(&["contest", "a.json", "b.json"]).stdout;
    insta::with_settings!({filters => [("[0-9a-f]{64}", "HASH")]}, { insta::assert_snapshot!(issue) });
}

#[test]
fn generated_suites_compare_by_their_protocol() {
    let bench = Bench::new();
    let scan = |out: &str, seed: &str| {
        bench
            .run(&["scan", "tools.json", "--jury", "lexical", "--seed", seed, "--out", out])
            .exits(0);
    };
    scan("a.json", "0");
    bench.edit_tools(|tools| drop(tools.pop()));
    for (seed, is_comparable) in [("0", true), ("1", false)] {
        scan("b.json", seed);
        assert_eq!(
            bench.run(&["compare", "a.json", "b.json", "--json"]).json()["comparable"],
            is_comparable
        );
    }
}
