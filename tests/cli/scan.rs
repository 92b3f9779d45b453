//! A scan from end to end, and the ways it is refused.

use serde_json::json;

use crate::support::http::{Server, status};
use crate::support::{LIBRARY, REQUESTS, Sandbox, assert_conforms, judges, repository, strings};

#[test]
fn the_summary_says_what_a_maintainer_needs() {
    let sandbox = Sandbox::new();
    insta::assert_snapshot!(sandbox.run(&["scan", LIBRARY, "--jury", "lexical"]).exits(0).stdout);
    assert_conforms(&sandbox.json("tooljury-report.json"));
}

#[test]
fn two_scans_differ_only_in_their_time_and_neither_is_overwritten() {
    let sandbox = Sandbox::new();
    let reports = ["tooljury-report.json", "tooljury-report-2.json"].map(|name| {
        sandbox.run(&["scan", LIBRARY, "--jury", "lexical"]).exits(0);
        let mut report = sandbox.json(name);
        report["created_at"].take();
        report
    });
    assert_eq!(reports[0], reports[1]);
    assert!(!reports[0].to_string().contains(env!("CARGO_MANIFEST_DIR")));
}

#[test]
fn a_saved_suite_scores_like_a_fresh_one() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["tasks", LIBRARY, "--seed", "18446744073709551615", "--out", "suite.json"])
        .exits(0);
    let scan = |more: &[&str]| {
        sandbox.run(&[&["scan", LIBRARY, "--jury", "lexical", "--json"], more].concat()).json()
    };
    let (saved, fresh) =
        (scan(&["--suite", "suite.json"]), scan(&["--seed", "18446744073709551615"]));
    assert_eq!((&saved["suite"], &saved["score"]), (&fresh["suite"], &fresh["score"]));
    assert_eq!(saved["suite"]["recipe"]["seed"], "18446744073709551615");
    assert!(saved["score"]["categories"]["arguments"]["value"].is_null());
}

#[test]
fn the_examples_suites_are_what_the_writer_gives_today() {
    let written = Sandbox::new().run(&["tasks", LIBRARY]);
    let frozen = std::fs::read_to_string(repository("tasks/library/suite.json")).unwrap();
    assert!(
        written.stdout == frozen,
        "raise the templates' REVISION if need be, and see results/README.md"
    );
}

#[test]
fn the_gate_fails_below_its_floor() {
    let scan =
        |floor| Sandbox::new().run(&["scan", LIBRARY, "--jury", "lexical", "--fail-under", floor]);
    scan("10").exits(0);
    scan("99.5").exits(1).says("below --fail-under 99.5");
    scan("101").fails(2, "from 0 to 100");
}

#[test]
fn bad_input_gets_its_cause_and_no_grade() {
    let sandbox = Sandbox::new();
    sandbox
        .write("empty.json", json!({"tools": []}))
        .write("cut.json", "{\"tools\": [\n{\"name\":");
    sandbox.write("page.json", json!({"tools": [{"name": "a"}], "nextCursor": "2"}));
    sandbox.write(
        "suite.json",
        json!({"tasks": [{"id": "t", "request": "Hi", "expect": {"tool": "renew"}}]}),
    );
    sandbox.run(&["scan", "empty.json"]).fails(2, "empty.json: declares no tools");
    sandbox.run(&["scan", "absent.json"]).fails(2, "absent.json: no such file");
    sandbox.run(&["scan", "cut.json"]).fails(2, "cut.json: line 2");
    sandbox.run(&["scan", "page.json"]).fails(2, "one page of a longer listing");
    sandbox
        .run(&["scan", LIBRARY, "--suite", "suite.json"])
        .fails(2, "the tool `renew`")
        .says("`renew_loan`");
    sandbox.run(&["scan", LIBRARY, "--jury", "lexcal"]).fails(2, "did you mean `lexical`");
    sandbox
        .run(&["scan", LIBRARY, "--out", "empty.json/report.json"])
        .fails(2, "cannot be written");
    assert!(!sandbox.path("tooljury-report.json").exists());
}

#[test]
fn a_failed_download_names_the_lexical_jury_and_swaps_nothing() {
    let hub = Server::start(|_| status(503, "down"));
    let sandbox = Sandbox::new()
        .with_variable("HF_ENDPOINT", &hub.url)
        .with_variable("HF_HUB_CACHE", "models");
    let run =
        sandbox.with_variable("HF_HUB_OFFLINE", "").run(&["scan", LIBRARY, "--suite", REQUESTS]);
    run.fails(3, "cannot download sentence-transformers/all-MiniLM-L6-v2: HTTP 503")
        .says("--jury lexical");
}

#[test]
fn a_named_model_folder_is_used_instead_of_a_download() {
    let sandbox = Sandbox::new().with_variable("HF_HUB_OFFLINE", "1");
    sandbox.write(
        "own/jury.toml",
        "[judges.m]\nprovider = 'embedded'\nmodel = 'e5-small-v2'\npath = 'e5'",
    );
    let scan = || sandbox.run(&["scan", LIBRARY, "--judges", "own/jury.toml"]);
    scan().fails(2, "config.json: no such file").says("a model's folder holds");
    sandbox
        .write("own/e5/config.json", "{}")
        .write("own/e5/tokenizer.json", "{}")
        .write("own/e5/model.safetensors", "");
    scan().fails(2, "tokenizer.json");
}

#[test]
fn a_judges_file_that_was_merely_found_sends_nothing_unconfirmed() {
    let server = Server::start(|_| judges::says("No."));
    let sandbox = Sandbox::new().with_variable("SOME_KEY", "k-123456");
    sandbox.write("judges.toml", judges::config(&server, &["a"], "api_key_env = 'SOME_KEY'"));
    sandbox
        .run(&["scan", LIBRARY])
        .fails(2, "have not confirmed")
        .says("$SOME_KEY")
        .says("127.0.0.1");
    sandbox.run(&["scan", LIBRARY, "--jury", "lexical"]).exits(0);
    assert!(server.requests().is_empty());
}

#[test]
fn a_screening_admits_that_it_reads_only_english() {
    let sandbox = Sandbox::new();
    sandbox.write("tools.json", json!([{"name": "get_weather", "description": "查询城市的天气"}]));
    sandbox
        .run(&["scan", "tools.json", "--jury", "lexical", "--json"])
        .exits(0)
        .says("read English only");
}

#[test]
fn a_surfaces_text_cannot_drive_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tools.json",
        json!([{"name": "a\u{1b}]0;x\u{7}\u{202e}"}, {"name": "b\nforged line"}]),
    );
    let mut command = sandbox.command(&["scan", "tools.json", "--jury", "lexical"]);
    let run = crate::support::Run::of(command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"));
    assert!(run.exits(0).stdout.contains(r"a\u{1b}]0;x\u{7}\u{202e}"));
    assert!(!run.stdout.contains("\u{1b}]") && !run.stdout.contains("\nforged"));
}

#[test]
#[ignore = "downloads the embedded models"]
fn the_embedded_jury_is_five_judges_and_gives_the_published_result() {
    let report =
        Sandbox::new().run(&["scan", LIBRARY, "--jury", "embedded", "--json"]).exits(0).json();
    assert_eq!(
        strings(&report["jury"]["judges"], "id"),
        ["bm25", "trigrams", "minilm", "e5", "cross-encoder"]
    );
    let published = std::fs::read(repository("results/library.embedded.json")).unwrap();
    let published: serde_json::Value = serde_json::from_slice(&published).unwrap();
    assert_eq!((&report["jury"], &report["score"]), (&published["jury"], &published["score"]));
}

#[test]
#[ignore = "downloads the embedded models"]
fn the_readmes_first_command_gives_a_report_with_ballots() {
    let report =
        Sandbox::new().run(&["scan", LIBRARY, "--suite", REQUESTS, "--json"]).exits(0).json();
    assert_eq!(report["ballots"].as_array().unwrap().len(), 5 * 22);
    assert!(report["score"]["search"]["within_five"].as_f64().unwrap() > 50.0);
}
