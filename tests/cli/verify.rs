//! Recomputing a report, and signing one.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::support::bench::Bench;
use crate::support::{Sandbox, published_reports, strings};

/// A report with findings of both kinds.
fn scanned() -> (Bench, Value) {
    let bench = Bench::new();
    bench.edit_tools(|tools| {
        tools[0]["inputSchema"]["properties"]["zone"] = json!({"type": "array", "default": 2.0});
        tools[0]["inputSchema"]["properties"]["floor"] = json!({"type": "array"});
    });
    bench.append_to_description(crate::support::bench::MUDDLE);
    let report = bench.scan("report.json", &[]);
    assert!(strings(&report["defects"], "basis").contains(&"observed".into()));
    (bench, report)
}

fn leaves(value: &Value, at: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| leaves(item, format!("{at}/{index}"), found)),
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| leaves(field, format!("{at}/{key}"), found))
        }
        _ => found.push(at),
    }
}

/// The values that a score rests on or consists of, by the part of the report and the field.
fn scored_values(report: &Value) -> Vec<Vec<String>> {
    const PARTS: [(&str, &str); 7] = [
        ("/score/", ""),
        ("/ballots_hash", ""),
        ("/surface/", "hash tools"),
        ("/suite/", ""),
        ("/ballots/", "judge task repeat status tool arguments outcome"),
        ("/defects/", "rule tool pointer basis severity confidence ballots"),
        (
            "/jury/",
            "fingerprint trim repeats window id model protocol prompt_hash configured fills_arguments",
        ),
    ];
    let mut all = Vec::new();
    leaves(report, String::new(), &mut all);
    let mut groups = std::collections::BTreeMap::<_, Vec<_>>::new();
    for pointer in all {
        let steps =
            Vec::from_iter(pointer.split('/').filter(|step| step.parse::<usize>().is_err()));
        let field = steps.iter().skip(2).find(|step| **step != "judges").unwrap_or(&"");
        let is_scored = |(part, fields): &(&str, &str)| {
            pointer.starts_with(part)
                && (fields.is_empty() || fields.split(' ').any(|it| it == *field))
        };
        if PARTS.iter().any(is_scored) {
            groups.entry(steps[..steps.len().min(4)].join("/")).or_default().push(pointer);
        }
    }
    groups.into_values().collect()
}

/// Another value that the schema would allow there, where there is one.
fn changed(value: &Value) -> Value {
    const SWAPS: [[&str; 2]; 6] = [
        ["right", "declined"],
        ["answered", "malformed"],
        ["warning", "note"],
        ["kept", "trimmed-low"],
        ["declared", "observed"],
        ["pause_heating", "read_temperature"],
    ];
    match value {
        Value::Null => "read_temperature".into(),
        Value::Bool(flag) => (!flag).into(),
        Value::Number(number) => number.as_u64().map_or_else(
            || (number.as_f64().unwrap() - 1e-4).abs().into(),
            |whole| (whole + 1).into(),
        ),
        other => {
            let swap = SWAPS
                .iter()
                .find_map(|[a, b]| (other == a).then_some(*b).or((other == b).then_some(*a)));
            swap.map_or_else(|| format!("{} ", other.as_str().unwrap()), String::from).into()
        }
    }
}

#[test]
fn changing_any_one_scored_value_fails() {
    let (bench, report) = scanned();
    let groups = scored_values(&report);
    assert!(groups.len() > 60);
    let picks = proptest::collection::vec(any::<prop::sample::Index>(), groups.len());
    let config = Config {
        cases: 3,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    // Each case changes one value of every kind, each in a copy of its own.
    let outcome = TestRunner::new(config).run(&picks, |picks| {
        let pointers =
            Vec::from_iter(picks.iter().zip(&groups).map(|(pick, group)| pick.get(group)));
        let files = Vec::from_iter((0..pointers.len()).map(|index| format!("{index}.json")));
        for (pointer, file) in pointers.iter().zip(&files) {
            let mut copy = report.clone();
            *copy.pointer_mut(pointer).unwrap() = changed(report.pointer(pointer).unwrap());
            bench.sandbox.write(file, copy);
        }
        let run = bench.run(&Vec::from_iter(
            ["verify", "--json"].into_iter().chain(files.iter().map(String::as_str)),
        ));
        for (checked, pointer) in
            run.exits(1).json()["reports"].as_array().unwrap().iter().zip(pointers)
        {
            prop_assert!(checked["verified"] == false, "{pointer}");
        }
        Ok(())
    });
    outcome.map_err(|failure| format!("{failure:.200}")).unwrap();
}

#[test]
fn another_spelling_of_the_same_json_verifies() {
    fn respelled(value: &Value) -> Value {
        match value {
            Value::Object(fields) => {
                fields.iter().rev().map(|(key, field)| (key.clone(), respelled(field))).collect()
            }
            Value::Array(items) => items.iter().map(respelled).collect(),
            _ => value
                .as_f64()
                .filter(|number| number.fract() == 0.0)
                .map_or(value.clone(), |whole| json!(whole as i64)),
        }
    }
    let (bench, report) = scanned();
    bench
        .sandbox
        .write("other.json", format!("\u{feff}{:#}", respelled(&report)).replace('\n', "\r\n"));
    bench.run(&["verify", "other.json"]).exits(0);
}

#[test]
fn the_first_difference_is_the_cause() {
    let (bench, mut report) = scanned();
    let wrong = strings(&report["ballots"], "outcome")
        .iter()
        .position(|outcome| outcome == "declined")
        .unwrap();
    report["ballots"][wrong]["outcome"] = "right".into();
    let run = bench.sandbox.write("report.json", report).run(&["verify", "report.json"]);
    let wanted = format!(
        "  /ballots/{wrong}/outcome\n    stated      \"right\"\n    recomputed  \"declined\""
    );
    assert!(run.exits(1).stdout.split_once('\n').unwrap().1.starts_with(&wanted), "{}", run.stdout);
    bench.run(&["verify", "tools.json"]).fails(2, "has no `kind`");
}

#[test]
fn another_scanners_report_verifies_as_far_as_it_can() {
    let (bench, mut report) = scanned();
    report["scanner"] = json!({"name": "other", "version": "9", "home": "unknown"});
    report["schema_version"] = "1.7".into();
    report["score"]["provisional_reasons"] = json!(["thin"]);
    report["defects"][0]["rule"] = "its-own-rule".into();
    for (owner, optional) in [
        ("", "ballots_hash"),
        ("", "circumstances_hash"),
        ("/score", "baselines"),
        ("/score", "untested"),
    ] {
        report.pointer_mut(owner).unwrap().as_object_mut().unwrap().remove(optional);
    }
    report["ballots"].as_array_mut().unwrap().reverse();
    let verify =
        |report: &Value| bench.sandbox.write("other.json", report).run(&["verify", "other.json"]);
    verify(&report).exits(1);
    report["rubric"]["ruleset"] = "other-1".into();
    let said = verify(&report).exits(0).stdout.clone();
    assert!(
        said.contains("that the ballots came from these models")
            && said.contains("ruleset other-1"),
        "{said}"
    );
    report["defects"].as_array_mut().unwrap().clear();
    verify(&report).exits(1);
    report["rubric"]["version"] = "3.0".into();
    verify(&report).fails(2, "upgrade tooljury");
}

#[test]
fn a_tool_as_deep_as_a_source_may_be_verifies_in_its_report() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tools.json",
        format!(r#"[{{"name": "a", "_meta": {}1{}}}]"#, "[".repeat(118), "]".repeat(118)),
    );
    sandbox.run(&["scan", "tools.json", "--jury", "lexical", "--out", "report.json"]).exits(0);
    sandbox.run(&["verify", "report.json"]).exits(0);
}

#[test]
fn the_published_reports_verify_and_explain_themselves() {
    let reports = published_reports();
    for report in &reports {
        Sandbox::new().run(&["verify", report]).exits(0);
    }
    let explained = Sandbox::new().run(&["verify", "--explain", &reports[0]]).stdout;
    insta::assert_snapshot!(explained.split_once("verified").unwrap().0);
}

#[test]
fn a_signature_holds_for_one_key_and_one_report() {
    let (bench, mut report) = scanned();
    for key in ["key.pem", "other.pem"] {
        bench.run(&["keygen", "--out", key]).exits(0);
    }
    bench.run(&["keygen", "--out", "key.pem"]).fails(2, "exists already");
    let verify = |file: &str, key: &str| bench.run(&["verify", file, "--key", key]);
    assert!(verify("report.json", "key.pub.pem").exits(1).stdout.contains("it is not signed"));
    bench
        .run(&["sign", "report.json", "--key", "key.pub.pem"])
        .fails(2, "not an unencrypted Ed25519 private key");
    bench
        .run(&["sign", "report.json", "--key", "key.pem", "--out", "key.pem"])
        .fails(2, "would be lost");
    bench.run(&["sign", "report.json", "--key", "key.pem"]).exits(0);
    for file in ["report.json", "report.dsse.json"] {
        verify(file, "key.pub.pem").exits(0);
        verify(file, "other.pub.pem").exits(1);
    }
    assert!(bench.run(&["verify", "report.dsse.json"]).exits(0).stdout.contains("who signed it"));
    assert_eq!(
        bench.run(&["compare", "report.json", "report.dsse.json", "--json"]).json()["comparable"],
        true
    );

    report["created_at"] = "2001-01-01T00:00:00Z".into();
    bench.sandbox.write("report.json", &report);
    assert!(
        verify("report.json", "key.pub.pem").exits(1).stdout.contains("it is not the report that")
    );
    report["score"]["value"] = 99.into();
    bench
        .sandbox
        .write("report.json", &report)
        .run(&["sign", "report.json", "--key", "key.pem"])
        .fails(1, "does not verify");
}
