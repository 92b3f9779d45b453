//! `--batch`: half the price, and nothing submitted twice.

use std::process::Stdio;

use serde_json::Value;

use crate::support::vendors::batches::Batches;
use crate::support::vendors::{SCAN_SUITE, judge, pauses, with_jury};
use crate::support::{Run, Sandbox, THERMOSTAT, eventually};

const PROVIDERS: [&str; 3] =
    ["provider = 'openai'", "provider = 'openai'\napi = 'chat'", "provider = 'anthropic'"];

fn each_provider(test: impl Fn(&Batches, &Sandbox)) {
    for provider in PROVIDERS {
        let batches = Batches::start();
        let settings =
            format!("{provider}\nprice = {{ input = 10, output = 10 }}\nmax_output_tokens = 100");
        test(&batches, &with_jury(&judge("j", &batches.server, &settings), pauses(12)));
    }
}

fn scan(sandbox: &Sandbox, more: &[&str]) -> Run {
    sandbox.scan_suite(&[&[THERMOSTAT, "--batch"], more].concat())
}

fn cost(report: &Value) -> f64 {
    report["jury"]["spent"]["cost"].as_f64().unwrap()
}

#[test]
fn a_batch_gives_the_same_ballots_for_half_the_price_and_leaves_no_upload() {
    each_provider(|batches, sandbox| {
        let forecast = |more: &[&str]| {
            sandbox.scan_suite(&[&[THERMOSTAT, "--dry-run"], more].concat()).json()["cost"]
                .as_f64()
                .unwrap()
        };
        assert!((forecast(&[]) - 2.0 * forecast(&["--batch"])).abs() < 1e-8);
        let batched = scan(sandbox, &[]).exits(0).json();
        let direct = sandbox.scan_suite(&[THERMOSTAT, "--no-cache"]).exits(0).json();
        assert_eq!(
            (&batched["ballots_hash"], &batched["jury"]["fingerprint"]),
            (&direct["ballots_hash"], &direct["jury"]["fingerprint"])
        );
        assert!((cost(&direct) - 2.0 * cost(&batched)).abs() < 1e-8);
        assert_eq!(scan(sandbox, &[]).json()["jury"]["spent"]["requests"], 0);
        assert_eq!(batches.sizes(), [12]);
        assert!(batches.state().files.iter().all(Option::is_none));
    });
}

#[test]
fn a_killed_or_impatient_scan_leaves_its_batch_to_the_next() {
    each_provider(|batches, sandbox| {
        batches.state().is_held = true;
        let start = || {
            sandbox
                .command(&[&SCAN_SUITE[..], &[THERMOSTAT, "--batch"]].concat())
                .stderr(Stdio::null())
                .spawn()
                .unwrap()
        };
        let rivals = [start(), start()];
        eventually(|| !batches.sizes().is_empty());
        for mut scan in rivals {
            scan.kill().and_then(|()| scan.wait()).unwrap();
        }
        scan(sandbox, &["--batch-wait", "0"]).exits(3).says("its batch is still running");
        sandbox.run(&["cache", "clear"]).exits(0);
        batches.state().is_held = false;
        scan(sandbox, &[]).exits(0);
        assert_eq!(batches.sizes(), [12]);
    });
}

#[test]
fn after_a_lost_answer_the_batch_is_looked_for_before_it_is_sent_again() {
    each_provider(|batches, sandbox| {
        batches.state().loses_a_batch = true;
        batches.state().loses_an_answer = true;
        scan(sandbox, &[]).exits(0);
        assert_eq!(batches.sizes(), [12]);
    });
}

#[test]
fn only_what_failed_goes_out_again_and_a_refused_setting_is_given_up() {
    each_provider(|batches, sandbox| {
        batches.state().refuses_temperature = true;
        batches.state().failures = 2;
        let report = scan(sandbox, &[]).exits(0).json();
        assert_eq!(batches.sizes(), [12, 12, 2]);
        assert_eq!(report["jury"]["judges"][0]["settings"].get("temperature"), None);

        batches.state().failures = usize::MAX;
        batches.state().refuses_temperature = false;
        scan(sandbox, &["--repeats", "2"]).exits(3).says("try again");
        assert_eq!(batches.sizes()[3..], [12, 12, 12]);
    });
}

#[test]
fn a_tight_budget_sends_several_batches_and_is_never_passed() {
    each_provider(|batches, sandbox| {
        let report = scan(sandbox, &["--max-cost", "0.015"]).exits(3).says("--max-cost").json();
        let sizes = batches.sizes();
        assert!(
            sizes.len() > 1 && sizes.iter().sum::<usize>() < 12 && cost(&report) <= 0.015,
            "{sizes:?}"
        );
        scan(sandbox, &["--max-cost", "1"]).exits(0);
        assert_eq!(batches.sizes().iter().sum::<usize>(), 12);
    });
}

#[test]
fn a_jury_without_a_batch_api_is_refused() {
    Sandbox::new()
        .run(&["scan", THERMOSTAT, "--jury", "lexical", "--batch"])
        .fails(2, "openai or anthropic");
}

#[test]
fn a_large_scan_learns_of_a_refused_setting_before_its_batch() {
    each_provider(|batches, sandbox| {
        batches.state().refuses_temperature = true;
        scan(sandbox, &["--repeats", "2"]).exits(0);
        assert_eq!(batches.sizes(), [23]);
    });
}

#[test]
fn a_batch_that_overfills_the_queue_is_halved_until_it_fits() {
    each_provider(|batches, sandbox| {
        batches.state().queue = Some(4);
        scan(sandbox, &[]).exits(0);
        assert_eq!(batches.sizes(), [12, 6, 3, 3, 3, 3]);
    });
}
