//! Replies that were paid for are still found. A key covers the endpoint and every byte of the
//! request, so these fail when a prompt, a dialect or a protocol's request changes.

use serde_json::{Value, json};

use super::{assert_same_scan, json_of, run, samples};
use crate::support::{Sandbox, strings};

/// Every judge has a price, so with no budget nothing can be sent.
const SCAN: &str = "scan inputs/tools.json --judges judges.toml --tasks-per-tool 2 --max-cost 0";
const AS_RELEASED: &str = "--min-tasks 9 --rubric 1.0";

fn with_cache() -> Sandbox {
    let (sandbox, file) = (samples(), "replies-v1.sqlite");
    std::fs::create_dir_all(sandbox.path("home/cache")).unwrap();
    std::fs::rename(sandbox.path(file), sandbox.path("home/cache").join(file)).unwrap();
    sandbox
}

#[test]
fn the_writer_and_a_judge_of_each_protocol_answer_from_the_cache_alone() {
    let sandbox = with_cache();
    let new = json_of(&sandbox, &format!("{SCAN} {AS_RELEASED}"));
    assert_eq!(new["jury"]["spent"]["requests"], 0);
    assert_eq!(new["score"]["value"], 76.0);
    assert_same_scan(&new, &sandbox.json("scan-models.json"));
}

#[test]
fn one_models_replies_are_listed_and_cleared_and_then_missed() {
    let sandbox = with_cache();
    // `clear` spares replies from the future, so their age must not depend on the clock.
    let cache = rusqlite::Connection::open(sandbox.path("home/cache/replies-v1.sqlite")).unwrap();
    cache.execute("UPDATE replies SET stored_at = 0", []).unwrap();
    drop(cache);

    let models = json_of(&sandbox, "cache")["models"].take();
    let replies =
        Value::from_iter(models.as_array().unwrap().iter().map(|it| it["replies"].clone()));
    assert_eq!(replies, json!([29, 11, 11, 11, 11, 11, 11, 11]));
    assert_eq!(
        json!([models[0]["model"], models[0]["cost"]]),
        json!(["scripted-anthropic", 0.020609])
    );

    run(&sandbox, "cache clear --model scripted-gemini").exits(0).says("Deleted 11");
    let again = run(&sandbox, &format!("{SCAN} {AS_RELEASED} --json"));
    again.exits(3).says("judge `gemini` left 11 ballots missing");
    assert_eq!(again.json()["jury"]["spent"]["requests"], 0);
}

#[test]
fn a_language_model_scan_passes_the_gate_as_a_baseline() {
    let sandbox = with_cache();
    let gate = format!("{SCAN} --baseline scan-models.json --fail-on-regression --out new.json");
    run(&sandbox, &gate).exits(0).says("Kept 11 of the baseline's 11 tasks, and wrote 0 new");
    let found = json_of(&sandbox, "compare scan-models.json new.json");
    assert_eq!(json!([found["finding"], found["b"]["value"]]), json!(["no-real-change", 76.0]));
}

#[test]
fn a_run_of_many_skips_a_complete_report_and_finishes_an_incomplete_one() {
    let sandbox = with_cache();
    for (old, status) in
        [("scan-suggestions.json", "unchanged"), ("scan-incomplete.json", "scanned")]
    {
        sandbox.write("reports/tools.json", sandbox.read(old));
        let summary = json_of(&sandbox, &format!("{SCAN} {AS_RELEASED} --jury pair --each"));
        assert_eq!(strings(&summary["scans"], "status"), [status]);
        assert_same_scan(
            &sandbox.json("reports/tools.json"),
            &sandbox.json("scan-suggestions.json"),
        );
    }
}

#[test]
fn a_saved_model_written_suite_gives_the_same_scan() {
    let sandbox = with_cache();
    let scan = "scan inputs/tools.json --judges judges.toml --suite suite-model.json --max-cost 0";
    let old = sandbox.json("scan-models.json");
    assert_same_scan(&json_of(&sandbox, &format!("{scan} --rubric 1.0")), &old);
    let new = json_of(&sandbox, scan);
    assert_eq!(new["ballots_hash"], old["ballots_hash"]);
    assert!(
        new["score"]["provisional_reasons"].to_string().contains("11 generated tasks not checked")
    );
}
