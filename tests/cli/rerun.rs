//! A report's tools and tasks before the user's own jury.

use serde_json::json;

use crate::support::bench::Bench;
use crate::support::{LIBRARY, Sandbox};

const RERUN: [&str; 6] = ["rerun", "a.json", "--judges", "jury.toml", "--out", "b.json"];

#[test]
fn each_rerun_asks_afresh_and_an_unfinished_one_resumes() {
    let bench = Bench::new();
    bench.set_jury(&["a"], "price = { input = 1.0, output = 1.0 }\nconcurrency = 1");
    let first = bench.scan("a.json", &["--seed", "7"]);
    std::fs::remove_file(bench.sandbox.path("tools.json")).unwrap();
    let asked = || bench.server.requests().len();

    assert!(bench.run(&RERUN).exits(0).stdout.contains("The jury is the same"));
    let second = bench.sandbox.json("b.json");
    assert_eq!(
        (asked(), &first["score"], &first["suite"]),
        (64, &second["score"], &second["suite"])
    );
    assert_eq!(first["jury"]["layouts"], second["jury"]["layouts"]);

    bench.run(&[&RERUN[..], &["--max-cost", "0.05"]].concat()).exits(3);
    assert!((65..96).contains(&asked()));
    bench.run(&RERUN).exits(0);
    assert_eq!(asked(), 96);
    bench.run(&["verify", "b.json"]).exits(0);
    bench.run(&["rerun", "a.json", "--out", "a.json"]).fails(2, "would be lost");
}

#[test]
fn the_reports_jury_sits_if_the_user_has_it_and_differences_are_named() {
    let bench = Bench::new();
    bench.set_jury(&["a", "b"], "");
    bench.scan("a.json", &[]);
    let config =
        bench.sandbox.read("jury.toml").replace("version = 1", "version = 1\ndefault = 'small'");
    bench.sandbox.write("jury.toml", config + "[juries.small]\njudges = ['b']\ntrim = 0.0");
    bench.run(&RERUN).exits(0);
    assert_eq!(bench.sandbox.json("b.json")["jury"]["name"], "scripted");
    let said = bench.run(&[&RERUN[..], &["--jury", "small"]].concat()).exits(0).stdout.clone();
    let rows = "trim 0.2 0.0 configured judge a openai-compatible a none configured";
    assert!(Vec::from_iter(said.split_whitespace()).join(" ").contains(rows), "{said}");
}

#[test]
fn an_embedded_report_is_reproduced_exactly() {
    let sandbox = Sandbox::new();
    let first =
        sandbox.run(&["scan", LIBRARY, "--jury", "lexical", "--json", "--out", "a.json"]).json();
    let mut second = sandbox.run(&["rerun", "a.json", "--json"]).exits(0).json();
    second["created_at"] = json!(first["created_at"]);
    assert_eq!(first, second);
}
