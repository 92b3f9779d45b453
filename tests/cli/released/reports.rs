//! Reports of every kind verify, render and rank.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{assert_prints, json_of, run, samples};
use crate::support::strings;

#[test]
fn scans_are_recomputed_to_the_same_scores() {
    let sandbox = samples();
    for (report, score, counts) in [
        ("scan-embedded.json", "score 72.857143", "44 ballots, 5 findings"),
        ("scan-models.json", "score 76", "88 ballots, 7 findings"),
        ("scan-suggestions.json", "score 80.166667", "22 ballots, 6 findings"),
        ("scan-incomplete.json", "no score, incomplete", "22 ballots, 6 findings"),
        ("scan-typed.dsse.json", "score 94.285714", "8 ballots, 4 findings"),
    ] {
        let verdict = format!("{report}: {score}. Recomputed the hashes, {counts}");
        assert_prints(&sandbox, &format!("verify {report} --explain"), &verdict);
    }
}

#[test]
fn each_kind_verifies_until_a_figure_is_changed() {
    let sandbox = samples();
    for (file, place, figure) in [
        ("scan-models.json", "/score/value", json!(76.0)),
        ("scan-suggestions.json", "/suggestions/1/trial/gain/before", json!(45.0)),
        ("probe.json", "/scores/quality_score", json!(75)),
        ("scorecard.json", "/badge/score_pct", json!(51)),
        ("fingerprint.json", "/score", json!(900)),
    ] {
        assert_eq!(json_of(&sandbox, &format!("verify {file}"))["verified"], true);
        let mut report = sandbox.json(file);
        assert_eq!(std::mem::replace(report.pointer_mut(place).unwrap(), json!(1)), figure);
        let found = run(sandbox.write(file, report), &format!("verify {file} --json"));
        assert_eq!(strings(&found.exits(1).json()["reports"][0]["mismatches"], "pointer"), [place]);
    }
}

#[test]
fn every_report_renders_in_every_format() {
    let sandbox = samples();
    // What a reader sees, then how many SARIF results, JUnit cases and CSV rows there are.
    for (report, shown, counts) in [
        ("scan-embedded.json", "72.9", [5, 27, 3]),
        ("scan-models.json", "76.0", [7, 18, 3]),
        ("scan-suggestions.json", "80.2", [6, 17, 3]),
        ("scan-incomplete.json", "no score", [6, 17, 3]),
        ("scan-typed.dsse.json", "94.3", [4, 8, 3]),
        ("lint.json", "73.3", [4, 4, 4]),
        ("probe.json", "a 75", [9, 24, 24]),
        ("scorecard.json", "51%", [17, 43, 43]),
        ("fingerprint.json", "unrated 900", [1, 12, 12]),
    ] {
        let render = |format: &str| {
            let run = run(&sandbox, &format!("render {report} --format {format}"));
            assert_eq!(run.exits(0).stderr, "", "{report} draws a warning");
            run.stdout
        };
        for format in ["html", "markdown", "text", "badge"] {
            assert!(words(&render(format)).contains(shown), "{report} as {format}");
        }
        let sarif: Value = render("sarif").parse().unwrap();
        let found = [
            sarif["runs"][0]["results"].as_array().unwrap().len(),
            render("junit").matches("<testcase ").count(),
            csv::Reader::from_reader(render("csv").as_bytes()).records().count(),
        ];
        assert_eq!(found, counts, "{report}");
    }
}

/// Without markup, in lower case, and with single spaces.
fn words(rendered: &str) -> String {
    let markup = regex::Regex::new(r"(?:<style[^<]*|<[^>]*>|[*`:·\s])+").unwrap();
    markup.replace_all(rendered, " ").to_lowercase()
}

#[test]
fn stored_suggestions_and_ballots_are_shown() {
    let sandbox = samples();
    let rewrite = "Use it when someone wants to heating pause.";
    assert_prints(&sandbox, "render scan-suggestions.json --format html", rewrite);
    let table = run(&sandbox, "render scan-models.json --table ballots");
    assert_eq!(table.exits(0).stdout.lines().count(), 1 + 88);
}

#[test]
fn every_kind_is_ranked_and_an_incomplete_scan_is_not() {
    let reports = "scan-embedded.json scan-models.json scan-suggestions.json scan-incomplete.json \
        scan-typed.dsse.json probe.json scorecard.json fingerprint.json";
    let ranking = json_of(&samples(), &format!("rank {reports}"));
    let groups = ranking["groups"].as_array().unwrap().iter();
    let entries = groups.flat_map(|group| group["entries"].as_array().unwrap());
    assert_eq!(
        BTreeSet::from_iter(entries.map(|entry| entry["value"].to_string())),
        ["51.0", "72.857143", "75.0", "76.0", "80.166667", "90.0", "94.285714"]
            .map(String::from)
            .into()
    );
    assert_eq!(strings(&ranking["unranked"], "reason"), ["it is incomplete"]);
}
