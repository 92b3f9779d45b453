//! How much of a score is the judge. references.rs holds the figures to other programs.

use crate::support::bench::{Bench, FIVE};
use crate::support::strings;

#[test]
fn judges_that_were_run_apart_are_studied_together() {
    let bench = Bench::new();
    let together = bench.scan("all.json", &["--repeats", "2"]);
    for (name, judges) in [("first.json", &FIVE[..2]), ("second.json", &FIVE[2..])] {
        bench.set_jury(judges, "");
        bench.scan(name, &["--repeats", "2"]);
    }
    let study = |more: &[&str]| bench.run(&[&["study", "--json"], more].concat()).exits(0).json();
    let pooled = study(&["first.json", "second.json", "--out-dir", "out"]);
    assert_eq!(pooled, study(&["all.json"]));
    assert_eq!(pooled["cases"][0]["summary"]["score"], together["score"]["value"]);
    assert_eq!(pooled["cases"][0]["trims"][0]["score"], together["score"]["untrimmed"]);
    assert_eq!(pooled["cases"][0]["judges"][0]["score_without"], {
        bench.set_jury(&FIVE[1..], "");
        bench.scan("without.json", &["--repeats", "2"])["score"]["value"].clone()
    });
    assert_eq!(bench.sandbox.read("out/ballots.csv").lines().count(), 1 + 5 * 32 * 2);
    assert!(bench.sandbox.read("out/pairs-1.svg").contains("a and b"));
    assert_eq!(
        strings(&study(&["first.json", "first.json"])["cases"][0]["judges"], "judge"),
        ["a", "b"]
    );
    insta::assert_snapshot!(bench.run(&["study", "all.json"]).stdout);
}
