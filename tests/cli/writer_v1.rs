//! Suites that a scripted language model writes under rubric 1.0.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::response::Response;
use serde_json::{Value, json};

use crate::support::http::{Server, status};
use crate::support::judges::{completion, config, last_message, says};
use crate::support::{LIBRARY, Run, Sandbox, THERMOSTAT, strings};

fn write(server: &Server) -> Run {
    Sandbox::new().write("jury.toml", config(server, &["w"], "")).run(&[
        "tasks",
        THERMOSTAT,
        "--judges",
        "jury.toml",
        "--rubric",
        "1.0",
    ])
}

/// A writer that drafts by `draft`, rewords nothing, and knows no near miss.
fn drafting(draft: impl Fn(&Value) -> Response + Send + Sync + 'static) -> Server {
    Server::start(move |request| {
        let brief: Value = serde_json::from_str(last_message(request)).unwrap();
        if brief["tool"].is_string() { draft(&brief) } else { says("NONE") }
    })
}

fn wish(brief: &Value) -> String {
    let values = brief["arguments"].as_object().unwrap().values();
    let values = Vec::from_iter(values.map(|value| value.to_string().replace('"', "")));
    format!("As {}, I want {}", brief["style"].as_str().unwrap(), values.join(" and "))
}

#[test]
fn requests_that_name_their_tool_are_dropped_and_the_tool_is_listed() {
    let server = drafting(|brief| match brief["tool"].as_str().unwrap() {
        "pause_heating" => says(&format!("Use pause_heating. {}", wish(brief))),
        _ => says(&format!("<think>hm</think>{}", wish(brief))),
    });
    let run = write(&server);
    let suite = run.exits(0).says("fall short for").json();
    assert_eq!(suite["recipe"]["writer"], "w");
    let gap = suite["gaps"].as_array().unwrap().last().unwrap();
    assert_eq!(
        (gap["tool"].as_str(), gap["reason"].as_str()),
        (Some("pause_heating"), Some("16 of 16 tasks dropped: the request named a tool"))
    );
    let tools = strings(
        &Value::from_iter(
            suite["tasks"].as_array().unwrap().iter().map(|task| task["expect"].clone()),
        ),
        "tool",
    );
    assert_eq!(tools.iter().filter(|tool| *tool == "set_temperature").count(), 16);
    assert_eq!(tools.len(), 60, "no-call tasks make up for the dropped ones");
}

#[test]
fn every_kind_is_written_and_reworded_by_a_call_that_sees_no_tool() {
    let server = Server::start(|request| {
        let brief: Value = serde_json::from_str(last_message(request)).unwrap();
        says(&match (&brief["message"], &brief["near"]) {
            (Value::String(draft), _) => {
                assert!(!request.json.to_string().contains("_loan"));
                draft.replace("I want", "give me")
            }
            (_, Value::String(_)) => {
                format!("As {}, I want the boiler serviced", brief["style"].as_str().unwrap())
            }
            _ => wish(&brief),
        })
    });
    let sandbox = Sandbox::new();
    sandbox.write("jury.toml", config(&server, &["w"], ""));
    let tasks = sandbox
        .run(&["tasks", LIBRARY, "--rubric", "1.0", "--judges", "jury.toml"])
        .exits(0)
        .json()["tasks"]
        .take();
    let kinds = BTreeSet::from_iter(strings(&tasks, "kind"));
    assert_eq!(
        Vec::from_iter(kinds),
        ["missing-value", "neighbour", "no-tool", "optional", "plain"]
    );
    for task in tasks.as_array().unwrap() {
        assert_eq!(task["reworded"] == true, task["request"].as_str().unwrap().contains("give me"));
        if task["kind"] == "missing-value" {
            assert!(
                task["expect"]["tool"].is_null()
                    && task["omits"].is_string()
                    && task["reworded"] == true
            );
        }
    }
}

#[test]
fn one_reply_that_is_cut_off_costs_its_attempt_and_not_the_suite() {
    let server = drafting(|brief| match brief["style"] == "in a hurry" {
        true => completion(json!({"content": "I"}), "length"),
        false => says(&wish(brief)),
    });
    assert_eq!(write(&server).exits(0).json()["tasks"].as_array().unwrap().len(), 60);
}

#[test]
fn a_writer_that_never_repeats_itself_gives_the_same_suite_from_the_cache() {
    let replies = AtomicUsize::new(0);
    let server = drafting(move |brief| {
        says(&format!(
            "{}{}",
            wish(brief),
            " please".repeat(replies.fetch_add(1, Ordering::SeqCst))
        ))
    });
    let sandbox = Sandbox::new();
    sandbox.write("jury.toml", config(&server, &["w"], ""));
    let [first, second] = [(); 2].map(|()| {
        let suite = sandbox
            .run(&["tasks", THERMOSTAT, "--rubric", "1.0", "--judges", "jury.toml"])
            .exits(0)
            .json();
        (suite, server.requests().len())
    });
    assert_eq!(first, second);
}

#[test]
fn a_useless_or_unreachable_writer_gives_no_suite() {
    write(&Server::start(|_| says("Do it."))).fails(3, "dropped: the request left out");
    write(&Server::start(|_| status(404, "no such model"))).fails(3, "no such model");
}

#[test]
fn templates_are_not_put_before_a_language_model() {
    let server = Server::start(|_| says("No."));
    let sandbox = Sandbox::new();
    sandbox
        .write("jury.toml", config(&server, &["a"], ""))
        .run(&["tasks", THERMOSTAT, "--out", "suite.json"])
        .exits(0);
    sandbox
        .run(&["scan", THERMOSTAT, "--judges", "jury.toml", "--suite", "suite.json"])
        .fails(2, "embedded judges only");
}
