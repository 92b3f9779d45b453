//! An old scan as the starting point of new work.

use serde_json::json;

use super::{assert_prints, assert_same_scan, json_of, run, samples};
use crate::support::http::Server;
use crate::support::judges::{calls, config};
use crate::support::strings;

#[test]
fn old_scans_are_compared_contested_and_studied() {
    let sandbox = samples();
    let two_juries = "scan-models.json scan-suggestions.json";
    let found = json_of(&sandbox, &format!("compare {two_juries}"));
    assert_eq!(
        json!([found["finding"], found["a"]["value"], found["b"]["value"]]),
        json!(["judge-sensitivity", 76.0, 80.166667])
    );
    let found = json_of(&sandbox, "compare scan-incomplete.json scan-suggestions.json");
    assert_eq!(json!([found["finding"], found["comparable"]]), json!(["undecided", true]));
    assert_prints(&sandbox, &format!("contest {two_juries}"), "`B 80.2 (54.7 to 91.5)`");
    let study = &json_of(&sandbox, "study scan-models.json")["cases"][0]["summary"];
    assert_eq!(json!([study["judges"], study["alpha_choice"]]), json!([8, 0.767156]));
}

#[test]
fn a_rerun_by_the_same_embedded_judges_gives_the_same_ballots() {
    let sandbox = samples();
    for (given, plain) in
        [("scan-embedded.json", "scan-embedded.json"), ("scan-typed.dsse.json", "scan-typed.json")]
    {
        assert_same_scan(&json_of(&sandbox, &format!("rerun {given}")), &sandbox.json(plain));
    }
}

#[test]
fn a_rerun_puts_the_old_tasks_to_a_new_language_model() {
    let server = Server::start(|_| calls("read_temperature", json!({"room": "kitchen"})));
    let sandbox = samples();
    sandbox.write("new.toml", config(&server, &["a"], ""));
    let new = json_of(&sandbox, "rerun scan-models.json --judges new.toml");
    assert_eq!(new["suite"], sandbox.json("scan-models.json")["suite"]);
    assert_eq!(server.requests().len(), 11);
    assert_eq!(new["score"]["categories"]["selection"]["value"], 33.333333);
}

#[test]
fn as_a_baseline_it_passes_the_same_tools_and_fails_worse_ones() {
    let sandbox = samples();
    let gate = "scan inputs/tools.json --jury lexical --baseline scan-embedded.json \
        --fail-on-regression --out new.json";
    run(&sandbox, gate).exits(0).says("Kept 22 of the baseline's 22 tasks");
    let found = json_of(&sandbox, "compare scan-embedded.json new.json");
    assert_eq!(
        json!([found["finding"], found["b"]["value"]]),
        json!(["no-real-change", 72.857143])
    );

    let mut listing = sandbox.json("inputs/tools.json");
    for tool in listing["tools"].as_array_mut().unwrap() {
        tool["description"] = "Does things.".into();
    }
    run(sandbox.write("inputs/tools.json", listing), gate).exits(1).says("a real drop");
}

#[test]
fn storing_new_suggestions_keeps_the_old_trial() {
    let sandbox = samples();
    let old = sandbox.json("scan-suggestions.json")["suggestions"].take();
    run(&sandbox, "suggest scan-suggestions.json --jury lexical --store").exits(0);
    let new = sandbox.json("scan-suggestions.json")["suggestions"].take();
    assert_eq!(strings(&new, "kind"), ["rewrite", "structural"]);
    assert_eq!(new, json!([old[1], old[0]]));
    run(&sandbox, "verify scan-suggestions.json").exits(0);
}
