//! Suites, snapshots and configuration still mean what they meant.

use serde_json::{Value, json};

use super::{assert_same_scan, json_of, run, samples};
use crate::support::strings;

#[test]
fn a_snapshot_and_a_saved_suite_give_the_same_scan() {
    let sandbox = samples();
    for (suite, old) in
        [("suite-template.json", "scan-embedded.json"), ("suite-typed.yaml", "scan-typed.json")]
    {
        let new = json_of(
            &sandbox,
            &format!("scan surface.json --rubric 1.0 --jury lexical --suite {suite}"),
        );
        assert_same_scan(&new, &sandbox.json(old));
    }
}

#[test]
fn the_same_seed_writes_the_same_templates() {
    let sandbox = samples();
    let new = run(&sandbox, "tasks inputs/tools.json --jury lexical --min-tasks 20");
    assert_eq!(new.exits(0).json(), sandbox.json("suite-template.json"));
}

#[test]
fn waivers_waive_the_same_findings() {
    let sandbox = samples();
    let new = json_of(&sandbox, "lint inputs/tools.json --rubric 1.0 --waivers waivers.toml");
    assert_eq!(new["defects"], sandbox.json("lint.json")["defects"]);
    let mut reasons = strings(&new["defects"], "waived");
    reasons.retain(|reason| reason != "null");
    assert_eq!(reasons, ["An old client reads it.", "The name says it."]);

    let gate = "lint inputs/tools.json --include set_* --fail-on warning";
    run(&sandbox, gate).exits(1);
    run(&sandbox, &format!("{gate} --waivers waivers.toml")).exits(0);
}

#[test]
fn a_manifest_names_the_same_scans() {
    let sandbox = samples();
    let scans =
        json_of(&sandbox, "scan --manifest manifest.toml --rubric 1.0 --jury lexical")["scans"]
            .take();
    let scores = scans.as_array().unwrap().iter().map(|it| json!([it["name"], it["score"]]));
    assert_eq!(
        Value::from_iter(scores),
        json!([["temperatures", 97.857143], ["tools", 72.857143], ["unread", 59.285714]])
    );
    assert_same_scan(&sandbox.json("reports/tools.json"), &sandbox.json("scan-embedded.json"));
}

/// The settings of the language models are in the cache's keys, and tested there.
#[test]
fn an_embedded_judges_own_thresholds_apply() {
    let scan = "scan inputs/tools.json --rubric 1.0 --judges judges.toml --jury strict --suite suite-typed.yaml";
    let report = json_of(&samples(), scan);
    assert_eq!(strings(&report["ballots"], "tool"), ["null"; 4]);
    assert_eq!(report["score"]["value"], 51.428571);
}
