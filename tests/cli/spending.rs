//! `--dry-run` and `--max-cost`.

use serde_json::json;

use crate::support::vendors::{judge, pause, pauses, strict, with_jury};
use crate::support::{LIBRARY, Sandbox, THERMOSTAT, strings};

const PRICED: &str =
    "provider = 'groq'\nmax_output_tokens = 50\nprice = { input = 10, output = 100 }";

#[test]
fn a_dry_run_sends_nothing_and_foretells_the_real_one() {
    let server = strict(pause);
    let sandbox = with_jury(&judge("a", &server, PRICED), pauses(20));
    let forecast =
        || sandbox.scan_suite(&[THERMOSTAT, "--dry-run", "--repeats", "2"]).exits(0).json();
    let before = forecast();
    assert!(server.requests().is_empty() && !sandbox.path("home").exists());
    assert_eq!((&before["requests"], &before["hosts"]), (&json!(40), &json!([&server.url[7..]])));

    let spent = &sandbox.scan_suite(&[THERMOSTAT]).exits(0).json()["jury"]["spent"];
    let ratio = before["input_tokens"].as_f64().unwrap() / spent["input_tokens"].as_f64().unwrap();
    assert!((1.95..2.05).contains(&ratio), "{ratio}");
    assert_eq!(
        (&forecast()["requests"], &forecast()["models"][0]["cached"]),
        (&json!(20), &json!(20))
    );
}

#[test]
fn a_dry_run_of_the_hosted_jury_needs_no_key() {
    insta::assert_snapshot!(
        Sandbox::new().run(&["scan", LIBRARY, "--jury", "hosted", "--dry-run"]).exits(0).stdout
    );
}

#[test]
fn a_budget_is_never_passed_and_what_it_bought_is_kept() {
    let server = strict(pause);
    let judges =
        judge("a", &server, PRICED) + &judge("b", &server, &format!("{PRICED}\ntemperature = 1"));
    let sandbox = with_jury(&judges, pauses(40));
    let report = sandbox
        .scan_suite(&[THERMOSTAT, "--max-cost", "0.2"])
        .exits(3)
        .says("--max-cost 0.2")
        .json();
    let billed: f64 = server
        .requests()
        .iter()
        .map(|request| ((request.size / 4) as f64 * 10.0 + 30.0 * 100.0) / 1e6)
        .sum();
    assert!((0.17..=0.2).contains(&billed), "{billed}");
    assert!((report["jury"]["spent"]["cost"].as_f64().unwrap() - billed).abs() < 1e-9);
    assert_eq!(
        strings(&report["ballots"], "status").iter().filter(|status| *status == "answered").count(),
        server.requests().len()
    );

    sandbox.scan_suite(&[THERMOSTAT]).exits(0);
    assert_eq!(server.requests().len(), 80);
}

#[test]
fn a_budget_needs_prices() {
    let server = strict(pause);
    with_jury(&judge("a", &server, "provider = 'groq'"), pauses(1))
        .scan_suite(&[THERMOSTAT, "--max-cost", "1"])
        .fails(2, "judge `a`: has no price");
}
