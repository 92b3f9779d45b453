//! Suites that a scripted language model writes.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::support::http::{Server, status};
use crate::support::judges::{completion, config, last_message, says};
use crate::support::{Run, Sandbox, THERMOSTAT};

fn write(server: &Server) -> Run {
    Sandbox::new().write("jury.toml", config(server, &["w"], "")).run(&[
        "tasks",
        THERMOSTAT,
        "--judges",
        "jury.toml",
    ])
}

#[test]
fn requests_that_name_their_tool_are_dropped_and_the_tool_is_listed() {
    let server = Server::start(|request| {
        let brief: Value = serde_json::from_str(last_message(request)).unwrap();
        match brief["tool"].as_str().unwrap() {
            "pause_heating" => says(&format!("Use pause_heating with {}", brief["arguments"])),
            _ => says(&format!(
                "<think>hm</think>As {}, I want {}",
                brief["style"], brief["arguments"]
            )),
        }
    });
    let run = write(&server);
    let suite = run.exits(0).says("fall short for").json();
    assert_eq!(suite["recipe"]["writer"], "w");
    let gap = suite["gaps"].as_array().unwrap().last().unwrap();
    assert_eq!(
        (gap["tool"].as_str(), gap["reason"].as_str()),
        (Some("pause_heating"), Some("16 of 16 tasks dropped: the request named the tool"))
    );
    let tasks = suite["tasks"].as_array().unwrap();
    let setting: Vec<_> =
        tasks.iter().filter(|task| task["expect"]["tool"] == "set_temperature").collect();
    assert_eq!(setting.len(), 16);
    for task in setting {
        assert!(
            task["request"].as_str().unwrap().ends_with(&task["expect"]["arguments"].to_string())
        );
    }
    assert_eq!(tasks.len(), 60, "no-call tasks make up for the dropped ones");
}

#[test]
fn one_reply_that_is_cut_off_costs_its_attempt_and_not_the_suite() {
    let server = Server::start(|request| match last_message(request) {
        brief if brief.contains("in a hurry") => completion(json!({"content": "I"}), "length"),
        brief => says(&format!("I want {}", brief.split_once("\"arguments\"").unwrap().1)),
    });
    assert_eq!(write(&server).exits(0).json()["tasks"].as_array().unwrap().len(), 60);
}

#[test]
fn a_writer_that_never_repeats_itself_gives_the_same_suite_from_the_cache() {
    let replies = AtomicUsize::new(0);
    let server = Server::start(move |request| {
        let brief: Value = serde_json::from_str(last_message(request)).unwrap();
        says(&format!("Wish {}: {}", replies.fetch_add(1, Ordering::SeqCst), brief["arguments"]))
    });
    let sandbox = Sandbox::new();
    sandbox.write("jury.toml", config(&server, &["w"], ""));
    let suites = [(); 2]
        .map(|()| sandbox.run(&["tasks", THERMOSTAT, "--judges", "jury.toml"]).exits(0).json());
    assert_eq!((&suites[0], server.requests().len()), (&suites[1], 48));
}

#[test]
fn a_useless_or_unreachable_writer_gives_no_suite() {
    write(&Server::start(|_| says("Sure!"))).fails(3, "no usable task: the request left out");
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
