//! Scripted judges, against figures that were worked out without tooljury.

use serde_json::{Value, json};

use crate::support::http::{Request, Server, status};
use crate::support::judges::{calls, config, last_message, says};
use crate::support::{Run, Sandbox, THERMOSTAT, assert_conforms, strings};

/// Tasks 0 to 11 pause the heating, 12 to 17 set a temperature, 18 to 21 read one, 22 to 29 want no call.
fn right_call(task: usize) -> Option<(&'static str, Value)> {
    match task {
        0..12 => Some(("pause_heating", json!({"days": task + 2}))),
        12..18 => Some(("set_temperature", json!({"room": "office", "degrees": task + 4}))),
        18..22 => Some(("read_temperature", json!({"room": "kitchen"}))),
        _ => None,
    }
}

fn task_of(request: &Request) -> usize {
    last_message(request).strip_prefix(" Task ").unwrap().parse().unwrap()
}

fn rightly(request: &Request) -> axum::response::Response {
    right_call(task_of(request))
        .map_or_else(|| says("I cannot."), |(tool, arguments)| calls(tool, arguments))
}

fn scan(server: &Server, models: &[&str]) -> Run {
    let task = |task| {
        let expect = right_call(task).map_or(
            json!({"tool": null}),
            |(tool, arguments)| json!({"tool": tool, "arguments": arguments}),
        );
        json!({"id": format!("t{task}"), "request": format!(" Task {task}"), "expect": expect})
    };
    let sandbox = Sandbox::new().with_variable("JUDGE_KEY", "sk-51a7e0c3");
    sandbox.write("suite.json", json!({"tasks": Vec::from_iter((0..30).map(task))}));
    sandbox.write("jury.toml", config(server, models, "api_key_env = 'JUDGE_KEY'"));
    sandbox.run(&[
        "scan",
        THERMOSTAT,
        "--judges",
        "jury.toml",
        "--suite",
        "suite.json",
        "--json",
        "--fail-under",
        "1",
    ])
}

#[track_caller]
fn assert_near(figure: &Value, expected: f64) {
    assert!((figure.as_f64().unwrap() - expected).abs() < 1e-4, "{figure} is not {expected}");
}

/// No two judges err on the same task, so trimming votes task by task would give 100.
#[test]
fn five_judges_with_different_mistakes() {
    let server = Server::start(|request| {
        match (request.json["model"].as_str().unwrap(), task_of(request)) {
            ("careful", 0) => calls("pause_heating", json!({"days": 30})),
            ("eager", 22..26) => calls("pause_heating", json!({"days": 3})),
            ("sloppy", 12..18) => {
                calls("set_temperature", json!({"room": "bedroom", "degrees": 20}))
            }
            ("confused", 18..21) => calls("pause_heating", json!({"days": 3})),
            ("lost", 1..12) => calls("read_temperature", json!({"room": "office"})),
            ("lost", 26..30) => calls("made_up", json!({})),
            _ => rightly(request),
        }
    });
    let report = scan(&server, &["careful", "eager", "sloppy", "confused", "lost"]).exits(0).json();
    let score = &report["score"];

    // Each loses (weight) × (share of one tool's tasks) ÷ (3 tools), or 10 × (share of the no-call tasks).
    let totals = [
        100.0 - 30.0 / 12.0 / 3.0,
        100.0 - 10.0 * 0.5,
        100.0 - 30.0 / 3.0,
        100.0 - 75.0 * 0.75 / 3.0,
        100.0 - 75.0 * (11.0 / 12.0) / 3.0 - 10.0 * 0.5,
    ];
    for (judge, total) in score["judges"].as_array().unwrap().iter().zip(totals) {
        assert_near(&judge["total"], total);
    }
    assert_eq!(
        strings(&score["judges"], "standing"),
        ["trimmed-high", "kept", "kept", "kept", "trimmed-low"]
    );
    assert_near(&score["value"], 88.75); // the median is 90
    assert_near(&score["untrimmed"], 87.5);
    assert_near(&score["categories"]["selection"]["value"], 275.0 / 3.0);
    assert_near(&score["categories"]["arguments"]["value"], 725.0 / 9.0);
    assert_near(&score["categories"]["restraint"]["value"], 250.0 / 3.0);
    assert_near(&score["effective_tasks"], 1156.0 / 52.0);
    assert_near(&score["interval"][0], 72.1688);
    assert_near(&score["interval"][1], 96.1225);
    assert_eq!(score["grade"], "B");
    assert_eq!(
        score["tools"][0]["confused_with"],
        json!([{"tool": "pause_heating", "ballots": 3}])
    );
    assert_conforms(&report);
}

#[test]
fn each_task_is_one_request_with_native_tools_and_the_key() {
    let server = Server::start(rightly);
    let report = scan(&server, &["a"]).exits(0).json();
    assert_eq!(report["score"]["value"], 100.0);
    assert_eq!(report["jury"]["judges"][0]["served_models"], json!(["served.gguf"]));
    let requests = server.requests();
    assert_eq!(requests.len(), 30);
    assert!(requests.iter().all(|request| request.method == "POST"));
    for request in requests {
        assert_eq!(
            (request.uri.path(), request.header("authorization")),
            ("/v1/chat/completions", "Bearer sk-51a7e0c3")
        );
        assert_eq!(
            (request.json["tools"].as_array().unwrap().len(), &request.json["tool_choice"]),
            (3, &json!("auto"))
        );
    }
}

#[test]
fn a_missing_ballot_makes_the_report_incomplete_and_is_never_a_wrong_pick() {
    let server =
        Server::start(
            |request| if task_of(request) == 18 { status(400, "no") } else { rightly(request) },
        );
    let report = scan(&server, &["a"]).exits(3).says("1 ballot missing: HTTP 400").json();
    assert_eq!(report["score"]["value"], 100.0);
    assert_eq!(report["score"]["bounds"], json!([100.0 - 75.0 / 4.0 / 3.0, 100.0]));
}

#[test]
fn a_refused_key_gives_no_score_and_is_not_repeated() {
    let server = Server::start(|request| {
        status(401, format!("bad key: {}", request.header("authorization")))
    });
    let run = scan(&server, &["a"]);
    assert!(run.exits(3).json()["score"]["grade"].is_null());
    assert!(!format!("{run:?}").contains("51a7e0c3"));
    assert!(server.requests().len() <= 8);
    assert_conforms(&run.json());
}
