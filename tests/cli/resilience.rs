//! Providers that fail, limit and stall.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::response::{IntoResponse, Response};
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::support::http::{Server, broken_off, ok, open_stream, status};
use crate::support::vendors::{
    ADAPTERS, Received, Say, answer, judge, pause, pauses, strict, with_jury,
};
use crate::support::{THERMOSTAT, eventually, strings};

fn imperfect(received: &Received) -> Say {
    let number: usize = received.user.parse().unwrap();
    if number.is_multiple_of(received.api as usize + 2) {
        Say::Text("No.")
    } else {
        pause(received)
    }
}

fn limited() -> Response {
    ([("retry-after-ms", "20")], status(429, "slow down")).into_response()
}

#[test]
fn with_three_requests_in_ten_failing_the_scores_are_the_clean_runs() {
    let attempts = Mutex::new(HashMap::<_, u64>::new());
    let faults = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&faults);
    let flaky = Server::start(move |request| {
        // Seeded by the request and its attempt, so that the faults do not depend on timing.
        let received = Received::of(request).unwrap();
        let identity =
            received.user.parse::<u64>().unwrap() * 100 + request.uri.path().len() as u64;
        let attempt = *attempts
            .lock()
            .unwrap()
            .entry(identity)
            .and_modify(|attempt| *attempt += 1)
            .or_default();
        let lot =
            rand::rngs::ChaCha8Rng::seed_from_u64(identity * 100 + attempt).random_range(0..20);
        counter.fetch_add(usize::from(lot < 6), SeqCst);
        match lot {
            0 => limited(),
            1 => status(529, "<html>overloaded"),
            2 => broken_off(),
            3 => open_stream("{".into()),
            4 => ok(json!({"error": {"message": "upstream failed"}})),
            5 if identity % 200 < 100 => status(200, ""),
            5 => answer(request, |_| Say::Text("")),
            _ => answer(request, imperfect),
        }
    });
    let scan = |server: &Server| {
        let judges = ADAPTERS.iter().enumerate().map(|(index, adapter)| {
            judge(&format!("j{index}"), server, &format!("{adapter}\ntimeout = 1\nconcurrency = 8"))
        });
        with_jury(&judges.collect::<String>(), pauses(30)).scan_suite(&[THERMOSTAT]).exits(0).json()
            ["score"]
            .take()
    };
    let clean = scan(&strict(imperfect));
    assert_eq!(scan(&flaky), clean);
    assert!(clean["value"].as_f64() < Some(95.0));
    assert!(faults.load(SeqCst) * 4 > flaky.requests().len(), "{faults:?} faults");
}

/// Answers after a moment, refuses what is past `room` requests at once, and keeps the most that it has seen.
fn counting(room: usize) -> (Server, Arc<AtomicUsize>) {
    let (in_flight, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let peak = Arc::clone(&most);
    let server = Server::start(move |request| {
        let now = in_flight.fetch_add(1, SeqCst) + 1;
        peak.fetch_max(now, SeqCst);
        std::thread::sleep(Duration::from_millis(if now > room { 0 } else { 40 }));
        in_flight.fetch_sub(1, SeqCst);
        if now > room { limited() } else { answer(request, pause) }
    });
    (server, most)
}

#[test]
fn concurrency_is_capped_for_a_judge_and_for_a_provider() {
    let (server, most) = counting(usize::MAX);
    with_jury(&judge("a", &server, "provider = 'groq'\nconcurrency = 3"), pauses(30))
        .scan_suite(&[THERMOSTAT])
        .exits(0);
    assert_eq!(most.swap(0, SeqCst), 3);
    let judges = ["a", "b"].map(|id| judge(id, &server, "provider = 'groq'")).concat()
        + "[providers.groq]\nconcurrency = 4";
    with_jury(&judges, pauses(20)).scan_suite(&[THERMOSTAT, "--no-cache"]).exits(0);
    assert_eq!(most.load(SeqCst), 4);
}

#[test]
fn concurrency_backs_off_under_rate_limits() {
    let (server, _) = counting(2);
    with_jury(&judge("a", &server, "provider = 'groq'\nconcurrency = 32"), pauses(60))
        .scan_suite(&[THERMOSTAT])
        .exits(0);
    assert!(server.requests().len() < 180, "{} requests", server.requests().len());
}

#[test]
fn a_bad_key_or_a_spent_quota_stops_its_judge_after_one_request() {
    let (good, spent) = (
        strict(pause),
        Server::start(|_| status(429, json!({"error": {"code": "insufficient_quota"}}))),
    );
    let refusing = Server::start(|request| status(401, format!("{:?}", request.headers)));
    let servers = [("a", &good), ("b", &good), ("c", &good), ("d", &spent), ("e", &refusing)];
    let sandbox = with_jury(
        &servers.map(|(id, server)| judge(id, server, "provider = 'gemini'")).concat(),
        pauses(20),
    );
    let run = sandbox.scan_suite(&[THERMOSTAT]);
    let score =
        &run.exits(3).says("quota or credit is spent").says("check its key").json()["score"];
    assert_eq!(
        (&score["value"], &strings(&score["judges"], "standing")[3..]),
        (&json!(100.0), &["absent".into(), "absent".into()][..])
    );
    assert_eq!((spent.requests().len(), refusing.requests().len()), (1, 1));
    assert!(!format!("{run:?}{}", sandbox.contents_besides(&[])).contains("marker"));
}

#[test]
fn a_stalled_provider_does_not_hold_up_the_others() {
    let quick = Arc::new(strict(pause));
    let watched = Arc::clone(&quick);
    let slow = Server::start(move |request| {
        eventually(|| watched.requests().len() == 40);
        answer(request, pause)
    });
    let judges =
        judge("slow", &slow, "provider = 'groq'") + &judge("quick", &quick, "provider = 'groq'");
    assert_eq!(
        with_jury(&judges, pauses(40)).scan_suite(&[THERMOSTAT]).exits(0).json()["jury"]["spent"]["requests"],
        80
    );
}

#[test]
fn a_dead_provider_is_given_up_long_before_its_last_task() {
    let dead = Server::start(|_| ([("retry-after", "0")], status(503, "down")).into_response());
    with_jury(&judge("a", &dead, "provider = 'groq'\nconcurrency = 2"), pauses(200))
        .scan_suite(&[THERMOSTAT])
        .exits(3)
        .says("200 ballots missing: HTTP 503");
    assert!(dead.requests().len() < 50);
}
