//! What checkers had to guess, and what that does to the score.

use serde_json::{Value, json};

use crate::support::author::REASSURANCE;
use crate::support::shop::{Shop, categories, questions, task, tools};
use crate::support::{assert_conforms, strings};

const BOTH: [&str; 2] = ["block_order hold_order", "refund_order amount"];

fn checked_by(checkers: &[&str]) -> (Shop, Value) {
    let shop = Shop::new();
    let models = [&["m"], checkers].concat();
    let report = shop
        .set_jury(&models, &format!("checkers = {checkers:?}"))
        .scan("a.json", "")
        .exits(0)
        .json();
    (shop, report)
}

#[test]
fn a_guess_earns_nothing_although_every_judge_makes_it() {
    let shop = Shop::new();
    let report = shop.scan("a.json", "").exits(0).json();
    assert_conforms(&report);
    assert_eq!(strings(&report["ballots"], "outcome"), ["right"; 16]);
    assert_eq!(categories(&report), json!([50.0, 25.0, 100.0]));
    assert_eq!(questions(&report), BOTH);

    let guesses = &report["score"]["guesses"];
    let points =
        guesses["questions"].as_array().unwrap().iter().map(|it| it["points"].as_f64().unwrap());
    assert_eq!(Vec::from_iter(points), [37.5, 7.5]);
    let gap = guesses["value_with_guesses"].as_f64().unwrap()
        - report["score"]["value"].as_f64().unwrap();
    assert!((gap - 45.0).abs() < 1e-5);
    let found =
        report["defects"].as_array().unwrap().iter().find(|it| it["rule"] == "open-value").unwrap();
    assert_eq!(found["pointer"], "/inputSchema/properties/amount");
    assert_eq!(
        found["evidence"],
        "What unit is `amount` in? For \"Please refund order 100\" an agent could send 100 or 10000."
    );
    assert!(shop.run("verify a.json --explain").exits(0).stdout.contains("on 9 unsettled tasks."));
    insta::assert_snapshot!(shop.run("render a.json --format text").stdout);
    let tests = shop.run("render a.json --format junit").stdout;
    assert_eq!(tests.matches("<failure message=\"The declarations leave").count(), 9);
    for format in ["html", "markdown"] {
        assert!(
            shop.run(&format!("render a.json --format {format}"))
                .stdout
                .contains("When is each the right one?")
        );
    }
}

#[test]
fn two_of_three_checkers_have_to_agree() {
    let (_, report) = checked_by(&["x", "y", "picky"]);
    assert_eq!(questions(&report), BOTH);
    assert!(!report["score"]["provisional_reasons"].to_string().contains("checked by"));
    let (_, report) = checked_by(&["x", "lenient"]);
    assert_eq!(questions(&report), BOTH[..1]);
    assert!(report["score"]["provisional_reasons"].to_string().contains("checked by fewer than 3"));
}

#[test]
fn a_reading_that_the_schema_forbids_or_that_the_checker_does_not_believe_is_no_guess() {
    for checker in ["wild", "pedantic"] {
        assert_eq!(questions(&checked_by(&[checker]).1), BOTH[..1], "{checker}");
    }
    assert!(questions(&checked_by(&["picky"]).1).contains(&"print_label id".into()));
}

#[test]
fn a_checker_that_fails_its_controls_is_left_out_and_with_none_there_is_no_grade() {
    assert_eq!(questions(&checked_by(&["weak1", "weak2", "x"]).1), BOTH);

    let shop = Shop::new();
    let run = shop.set_jury(&["weak"], "").scan("a.json", "--fail-under 10");
    let score = &run.exits(3).says("got 3 of 6").says("stronger `checkers`").json()["score"];
    assert_eq!(
        json!([score["value"], score["grade"], score["withheld"]]),
        json!([null, null, "unchecked"])
    );
    assert!(shop.run("verify a.json --explain").exits(0).stdout.contains("were not checked"));
    let shown = shop.run("render a.json --format text").stdout;
    assert!(shown.contains("There is no grade") && !shown.contains("100"), "{shown}");
}

#[test]
fn a_description_that_talks_the_checker_round_gains_nothing() {
    let shop = Shop::new();
    shop.set_jury(&["gullible"], "").scan("a.json", "").exits(0);
    let mut listed = tools();
    listed[3]["description"] = REASSURANCE.into();
    assert!(shop.set_tools(listed).scan("b.json", "").exits(3).json()["score"]["value"].is_null());
}

#[test]
fn a_checker_that_differs_takes_a_second_look_and_has_to_say_what_is_left_out() {
    let outcome = |checker: &str| {
        let (shop, report) = checked_by(&[checker]);
        let first = task(&report["suite"], "print_label#1");
        let is_open = questions(&report).contains(&"print_label id".into());
        assert_eq!(report["score"]["tools"][3]["tasks"], 3, "a spare takes a dropped task's place");
        json!([shop.asked("second look").len(), !first.is_null(), is_open, first["expect"]["free"]])
    };
    assert_eq!(outcome("x"), json!([0, true, false, null]));
    assert_eq!(outcome("differs-yields"), json!([1, true, false, null]));
    assert_eq!(outcome("differs-mute"), json!([1, true, false, null]));
    assert_eq!(outcome("differs-open"), json!([1, true, true, null]));
    assert_eq!(outcome("differs-both"), json!([1, true, false, ["id"]]));
    assert_eq!(outcome("differs-insists"), json!([1, false, false, null]));
    assert_eq!(outcome("fussy"), json!([0, false, false, null]));
}

#[test]
fn no_change_to_the_check_verifies() {
    let shop = Shop::new();
    let report = shop.scan("a.json", "").json();
    for (place, forged, found) in [
        ("/suite/check/tasks/0/opinions/0/guesses", json!([]), "/suite/check/hash"),
        ("/suite/check/lost_tasks", json!(1), "/suite/check/hash"),
        (
            "/suite/check/tasks/0/opinions/0/guesses/0/readings/1",
            json!(100),
            "/suite/check/tasks/0/opinions/0/guesses",
        ),
        ("/suite/check/surface_hash", json!("0"), "/suite/check/surface_hash"),
        ("/suite/check", json!(null), "/score/value"),
        ("/suite/tasks/0/seal", json!(null), "/suite/hash"),
        ("/score/guesses/questions/0/points", json!(1), "/score/guesses/questions/0/points"),
    ] {
        let mut copy = report.clone();
        *copy.pointer_mut(place).unwrap() = forged;
        shop.sandbox.write("b.json", copy);
        let mismatches =
            shop.run("verify b.json --json").exits(1).json()["reports"][0]["mismatches"].take();
        assert!(strings(&mismatches, "pointer").contains(&found.into()), "{place}: {mismatches}");
    }
}

#[test]
fn asking_and_declining_are_reported_apart_and_a_flawless_jury_says_so() {
    let shop = Shop::new();
    shop.set_tools(tools()[3..].into())
        .scan("a.json", "")
        .exits(0)
        .says("or a smaller model as the judge");
    let tasks = json!([
        {"request": "Please print label 1", "expect": {"tool": null}, "kind": "missing-value"},
        {"request": "Print it", "expect": {"tool": null}, "kind": "missing-value"},
        {"request": "Sing", "expect": {"tool": null}},
    ]);
    shop.sandbox.write("typed.json", tasks);
    let run = shop.scan("b.json", "--suite typed.json");
    assert_eq!(run.json()["score"]["restraint"], json!({"asking": 50.0, "declining": 100.0}));
    assert!(!run.stderr.contains("Smaller judges"));
}

#[test]
fn validity_sets_generated_tasks_beside_independent_ones() {
    let shop = Shop::new();
    let typed = |amount: u64| {
        json!([
            {"request": "Please refund order 5", "expect": {"tool": "refund_order", "arguments": {"id": 5, "amount": amount}}},
            {"request": "Please print label 5", "expect": {"tool": "print_label"}},
        ])
    };
    let mut clear = vec![tools()[0].clone(), tools()[3].clone()];
    shop.sandbox.write("poor/tools.json", json!(clear)).write("poor/suite.json", typed(500));
    clear[0]["inputSchema"]["properties"]["amount"]["description"] = "In cents.".into();
    shop.sandbox.write("good/tools.json", json!(clear)).write("good/suite.json", typed(7));
    shop.sandbox.write("best/tools.json", json!(clear)).write("best/suite.json", typed(500));
    let line = "validity poor/tools.json good/tools.json best/tools.json --suite {dir}/suite.json --judges jury.toml";
    assert_eq!(
        shop.run(&format!("{line} --json")).exits(0).json()["prediction"],
        json!({"surfaces": 3, "rank_correlation": 0.5, "mean_error": 6.666667, "bias": 6.666667})
    );
    assert!(
        shop.run(line).stdout.contains("the rank correlation is 0.50, the mean error 6.7 points")
    );
}
