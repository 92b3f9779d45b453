//! What a page promises: its report, its steps, and its figures.

use serde_json::{Value, json};

use crate::support::bench::{Bench, FIVE};
use crate::support::http::Server;
use crate::support::judges::{calls, config, last_message, says};
use crate::support::{Sandbox, THERMOSTAT, strings};

fn run_lines(sandbox: &Sandbox, text: &str) -> usize {
    let command = regex::Regex::new(r"(?m)(?:^|<pre>)tooljury ([^<#\n]+)").unwrap();
    let run = |found: regex::Captures| {
        drop(sandbox.run(&Vec::from_iter(found[1].split_whitespace())).exits(0).stdout.clone())
    };
    command.captures_iter(text).map(run).count()
}

#[test]
fn a_page_stands_for_its_report_and_its_steps_work_in_an_empty_folder() {
    let bench = Bench::new();
    let report = bench.scan("report.json", &[]);
    bench.run(&["render", "report.json", "--out", "page.html"]).exits(0);
    let said = &bench.run(&["verify", "page.html"]).exits(0).stdout.clone();
    assert!(
        said.contains(&format!("score {}", report["score"]["value"]))
            && said.contains("visible text"),
        "{said}"
    );
    bench.run(&["rerun", "page.html", "--judges", "jury.toml", "--out", "again.json"]).exits(0);
    assert_eq!(
        bench.run(&["compare", "page.html", "again.json", "--json"]).json()["comparable"],
        true
    );
    bench
        .sandbox
        .write("other.html", "<p>href=\"data:application/json;base64,e30=\"")
        .run(&["verify", "other.html"])
        .fails(2, "carries no report");

    // The reader's own judges stand in their config folder.
    let empty = Sandbox::new()
        .with_variable("XDG_CONFIG_HOME", bench.sandbox.path("own").to_str().unwrap());
    bench.sandbox.write("own/tooljury/judges.toml", bench.sandbox.read("jury.toml"));
    assert_eq!(run_lines(empty.write("report.json", &report), &bench.sandbox.read("page.html")), 3);
    assert_eq!(run_lines(empty.write("contested.json", &report), &empty.read("issue.md")), 3);
}

/// Six tasks for each of three tools. `errs` says what a judge sends instead of the right call.
fn scan(sandbox: &Sandbox, out: &str, errs: fn(&str, &str) -> Option<Option<Value>>) -> Value {
    let right = |tool: &str| match tool {
        "pause_heating" => json!({"days": 2}),
        "read_temperature" => json!({"room": "office"}),
        _ => json!({"room": "office", "degrees": 20}),
    };
    let server = Server::start(move |request| {
        let tool = last_message(request).split(' ').next().unwrap();
        let arguments =
            errs(request.json["model"].as_str().unwrap(), tool).unwrap_or(Some(right(tool)));
        arguments.map_or(says("I cannot."), |it| calls(tool, it))
    });
    let tools =
        ["pause_heating", "read_temperature", "set_temperature"].repeat(6).into_iter().enumerate();
    let tasks = tools.map(|(n, tool)| json!({"request": format!("{tool} {n}"), "expect": {"tool": tool, "arguments": right(tool)}}));
    sandbox
        .write("suite.json", Value::from_iter(tasks))
        .write("jury.toml", config(&server, &FIVE, ""));
    sandbox.scan_suite(&[THERMOSTAT, "--out", out]).exits(0).json()
}

#[test]
fn the_promised_gain_is_what_that_fix_gives_and_its_flips_are_listed() {
    let sandbox = Sandbox::new();
    let before = scan(&sandbox, "before.json", |judge, tool| match (judge, tool) {
        (_, "pause_heating") => Some(Some(json!({"days": 14}))),
        ("a" | "b", "read_temperature") => Some(None),
        _ => None,
    });
    let after = scan(&sandbox, "after.json", |judge, tool| {
        (judge < "c" && tool == "read_temperature").then_some(None)
    });
    let gain =
        after["score"]["value"].as_f64().unwrap() - before["score"]["value"].as_f64().unwrap();
    let page = sandbox.run(&["render", "before.json", "--format", "markdown"]).stdout;
    assert!(
        page.contains(&format!("up to +{gain:.1} `pause_heating` got a wrong `days`")),
        "{gain} {page}"
    );
    let paired =
        sandbox.run(&["compare", "after.json", "before.json", "--json"]).json()["paired"].take();
    assert_eq!(strings(&paired["flipped"], "expected"), ["pause_heating"; 6]);
}

#[test]
fn a_tool_with_the_same_ballots_does_not_move_when_other_judges_would_be_trimmed() {
    let sandbox = Sandbox::new();
    scan(&sandbox, "before.json", |judge, tool| {
        ((judge, tool) == ("a", "pause_heating")).then_some(None)
    });
    scan(&sandbox, "after.json", |judge, tool| {
        matches!(
            (judge, tool),
            ("a", "pause_heating") | ("b", "read_temperature" | "set_temperature")
        )
        .then_some(None)
    });
    let paired =
        sandbox.run(&["compare", "before.json", "after.json", "--json"]).json()["paired"].take();
    let same = paired["tools"].as_array().unwrap().iter().find(|it| it["tool"] == "pause_heating");
    assert_eq!(same.unwrap()["change"], 0.0);
}

#[test]
fn a_plain_mcp_server_is_not_advised_to_take_payments_or_messages() {
    let server = Server::start(|request| {
        crate::support::mcp::answer(request, "Finds a note by its title. It returns the text.")
    });
    let sandbox = Sandbox::new();
    sandbox.write("card.json", crate::probe::card(&server.url, &[("MCP", "/mcp")]));
    let advice = sandbox.run(&["probe", "card.json", "--allow-private", "--json"]).exits(0).json()
        ["recommendations"]
        .to_string();
    assert!(
        advice.contains("Serve MCP") && !advice.contains("A2A") && !advice.contains("402"),
        "{advice}"
    );
}

#[test]
fn a_gate_without_the_baselines_jury_names_it_before_any_download() {
    let bench = Bench::new();
    bench.scan("report.json", &[]);
    let run = bench.run(&["scan", "tools.json", "--baseline", "report.json", "--max-drop", "10"]);
    run.fails(2, "of language models").says("(`scripted`)");
}
