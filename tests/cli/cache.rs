//! No vote is paid for twice.

use std::collections::HashSet;
use std::process::Stdio;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::support::vendors::{Received, SCAN_SUITE, judge, pause, pauses, strict, with_jury};
use crate::support::{Run, THERMOSTAT, eventually};

const GROQ: &str = "provider = 'groq'";

#[test]
fn repeats_are_asked_once_each_and_never_again() {
    let server = strict(pause);
    let sandbox = with_jury(&judge("a", &server, GROQ), pauses(1));
    let scan = |more: &[&str]| {
        sandbox.scan_suite(&[&[THERMOSTAT, "--repeats", "3"], more].concat()).exits(0).json()
    };
    let (cold, warm) = (scan(&[]), scan(&[]));
    assert_eq!(server.requests().len(), 3);
    assert_eq!(
        (
            &cold["ballots"][2]["repeat"],
            &cold["ballots"][2]["cached"],
            &warm["ballots"][2]["cached"]
        ),
        (&json!(2), &json!(false), &json!(true))
    );
    assert_eq!((&cold["score"], &warm["jury"]["spent"]["requests"]), (&warm["score"], &json!(0)));
    scan(&["--no-cache"]);
    assert_eq!(server.requests().len(), 6);
}

#[test]
fn the_key_covers_the_endpoint_and_the_whole_request_but_no_credential() {
    let servers = [strict(pause), strict(pause)];
    let sandbox = with_jury("", pauses(1)).with_variable("OTHER_KEY", "another");
    let sent = |judge: String, seed: &str| {
        sandbox.write("jury.toml", judge).scan_suite(&[THERMOSTAT, "--seed", seed]).exits(0).json()
            ["jury"]["spent"]["requests"]
            .take()
    };
    assert_eq!(sent(judge("a", &servers[0], GROQ), "0"), 1);
    assert_eq!(sent(judge("a", &servers[0], &format!("{GROQ}\nreasoning = 'high'")), "0"), 1);
    assert_eq!(sent(judge("a", &servers[1], GROQ), "0"), 1);
    assert_eq!(
        sent(judge("a", &servers[0], GROQ), "1"),
        1,
        "another seed gives another order of the tools"
    );
    assert_eq!(sent(judge("renamed", &servers[0], GROQ).replace("JUDGE_KEY", "OTHER_KEY"), "0"), 0);
}

#[cfg(unix)]
#[test]
fn after_ctrl_c_or_a_kill_only_what_was_in_flight_is_asked_again() {
    const CONCURRENCY: usize = 4;
    let server = strict(|received| {
        std::thread::sleep(Duration::from_millis(10));
        pause(received)
    });
    let sandbox = with_jury(
        &judge("a", &server, &format!("{GROQ}\nconcurrency = {CONCURRENCY}")),
        pauses(1000),
    );
    let mut rng = rand::rngs::ChaCha8Rng::seed_from_u64(4);
    let repeated = || {
        let asked: Vec<_> = server
            .requests()
            .iter()
            .map(|request| Received::of(request).unwrap().user.to_owned())
            .collect();
        asked.len() - asked.iter().collect::<HashSet<_>>().len()
    };
    for signal in ["INT"].into_iter().chain(["KILL"; 20]) {
        let (moment, before) =
            (server.requests().len() + rng.random_range(CONCURRENCY + 1..20), repeated());
        let mut scan = sandbox
            .command(&SCAN_SUITE)
            .arg(THERMOSTAT)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        eventually(|| server.requests().len() >= moment);
        std::thread::sleep(Duration::from_micros(rng.random_range(0..10_000)));
        Run::of(
            std::process::Command::new("sh").args(["-c", &format!("kill -{signal} {}", scan.id())]),
        )
        .exits(0);
        assert_eq!(scan.wait().unwrap().code(), (signal == "INT").then_some(130));
        assert!(repeated() - before <= CONCURRENCY);
    }
    let before = repeated();
    assert_eq!(sandbox.scan_suite(&[THERMOSTAT]).exits(0).json()["score"]["value"], 100.0);
    assert!(repeated() - before <= CONCURRENCY);
    assert_eq!(sandbox.scan_suite(&[THERMOSTAT]).exits(0).json()["jury"]["spent"]["requests"], 0);
}

#[test]
fn parallel_scans_share_one_new_cache() {
    let server = strict(pause);
    let sandbox = with_jury(&judge("a", &server, GROQ), pauses(50));
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                assert!(!sandbox.scan_suite(&[THERMOSTAT]).exits(0).stderr.contains("warning"))
            });
        }
    });
    assert_eq!(sandbox.run(&["cache", "--json"]).json()["models"][0]["replies"], 50);
}

#[test]
fn the_cache_can_be_inspected_cleared_and_replaced_when_damaged() {
    let server = strict(pause);
    let sandbox = with_jury(&judge("a", &server, GROQ), pauses(2));
    sandbox.scan_suite(&[THERMOSTAT]).exits(0);
    assert!(sandbox.run(&["cache"]).exits(0).stdout.contains("replies-v1.sqlite"));
    sandbox.run(&["cache", "clear", "--older-than", "1"]).says("Deleted 0");
    sandbox.run(&["cache", "clear", "--model", "other"]).says("Deleted 0");
    sandbox.run(&["cache", "clear"]).says("Deleted 2");

    sandbox.write("home/cache/replies-v1.sqlite", "not a database ".repeat(100));
    sandbox.scan_suite(&[THERMOSTAT]).fails(2, "tooljury cache clear");
    sandbox.run(&["cache", "clear"]).exits(0);
    sandbox.scan_suite(&[THERMOSTAT]).exits(0);
}

#[test]
#[ignore = "downloads the embedded models"]
fn embeddings_are_kept_and_change_no_ballot() {
    let sandbox = crate::support::Sandbox::new();
    let scan = || {
        sandbox.run(&["scan", THERMOSTAT, "--jury=embedded", "--json"]).exits(0).json()["ballots_hash"].take()
    };
    let held = || sandbox.run(&["cache", "--json"]).json()["models"].take();
    let (first, after_first) = (scan(), held());
    assert_eq!(after_first.as_array().unwrap().len(), 3);
    assert_eq!((scan(), held()), (first, after_first));
    sandbox.run(&["cache", "clear"]).exits(0);
    assert_eq!(held(), serde_json::json!([]));
}
