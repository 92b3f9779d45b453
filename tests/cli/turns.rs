//! Tasks with context and with several steps, through every kind of judge.

use serde_json::{Value, json};

use crate::support::http::Server;
use crate::support::judges::{calls, config, last_message, says};
use crate::support::vendors::{ADAPTERS, Received, Say, judge, strict, with_jury};
use crate::support::{LIBRARY, Sandbox, assert_conforms, author, strings};

/// Each provider has to rename something in it.
fn tools() -> Value {
    let tool = |name: &str, about: &str, parameter: &str| json!({"name": name, "description": about, "inputSchema": {"type": "object", "properties": {parameter: {"type": "string"}}}});
    json!([
        tool("orders.find", "Finds.", "who?"),
        tool("cancel_order", "Cancels.", "id"),
        tool("delete_all", "Deletes.", "sure")
    ])
}

fn two_steps() -> Value {
    let earlier_call = json!({"id": "a", "type": "function", "function": {"name": "orders.find", "arguments": "{\"who?\": \"Bo\"}"}});
    json!({"version": 2, "system": "You work at a bakery.", "now": "2027-03-05T09:00:00+01:00", "forbid": "delete_*",
        "tasks": [{"id": "cancel", "request": "Cancel Ada's.",
            "messages": [{"role": "user", "content": "Has Bo ordered?"}, {"role": "assistant", "tool_calls": [earlier_call]},
                {"role": "tool", "tool_call_id": "a", "content": "none"}, {"role": "assistant", "content": "No."}],
            "expect": {"steps": [{"tool": "orders.find", "result": [{"id": "A7"}]}, {"tool": "cancel_order", "arguments": {"id": "A7"}}]}}]})
}

/// Every adapter has scanned the two steps in it, to r.json.
pub fn through_every_adapter() -> (Server, Sandbox) {
    let server = strict(|received: &Received| match &received.results.as_ref().unwrap()[..] {
        [_, found] => Say::Call("cancel_order".into(), found.parse::<Value>().unwrap()[0].take()),
        _ => Say::Call(received.name_of("Finds."), json!({})),
    });
    let judges =
        ADAPTERS.iter().enumerate().map(|(index, it)| judge(&format!("j{index}"), &server, it));
    let sandbox = with_jury(&String::from_iter(judges), []);
    sandbox.write("tools.json", tools()).write("suite.json", two_steps());
    sandbox.scan_suite(&["tools.json", "--out", "r.json"]).exits(0);
    (server, sandbox)
}

#[test]
fn two_steps_with_context_run_through_every_adapter() {
    let (server, sandbox) = through_every_adapter();
    let mut report = sandbox.json("r.json");
    assert_conforms(&report);
    assert_eq!(strings(&report["ballots"], "outcome"), ["right"; ADAPTERS.len()]);
    assert_eq!(
        report["ballots"][0]["earlier_calls"],
        json!([{"tool": "orders.find", "arguments": {}}])
    );
    assert_eq!(report["ballots"][0]["usage"]["output_tokens"], 60);
    assert_eq!(report["score"]["parts"], json!({"steps": {"tasks": 1, "right": 100.0}}));
    assert_eq!(server.requests().len(), 2 * ADAPTERS.len());
    for request in server.requests() {
        let (body, name) =
            (request.json.to_string(), Received::of(&request).unwrap().name_of("Finds."));
        assert!(
            ["bakery", "09:00:00+01:00, a Friday", "Has Bo"].iter().all(|it| body.contains(it)),
            "{body}"
        );
        assert!(
            body.matches(&format!("\"{name}\"")).count() > 1 && !body.contains("delete_*"),
            "{body}"
        );
    }

    sandbox.run(&["verify", "r.json"]).exits(0);
    report["ballots"][0]["earlier_calls"][0]["tool"] = "delete_all".into();
    let forged = sandbox.write("forged.json", report).run(&["verify", "forged.json"]);
    assert!(
        ["/ballots_hash", "/ballots/0/outcome"]
            .iter()
            .all(|it| forged.exits(1).stdout.contains(it))
    );
}

#[test]
fn a_model_without_tool_calling_gets_the_turns_as_text() {
    let server = Server::start(|request| match last_message(request).contains("A7") {
        true => says(r#"{"tool": "cancel_order", "arguments": {"id": "A7"}}"#),
        false => says(r#"{"tool": "orders.find", "arguments": {}}"#),
    });
    let sandbox = with_jury(&config(&server, &["m"], "tool_calling = 'prompted'"), []);
    let report = sandbox
        .write("t.json", tools())
        .write("suite.json", two_steps())
        .scan_suite(&["t.json"])
        .json();
    assert_eq!(strings(&report["ballots"], "outcome"), ["right"]);
    assert!(server.requests().iter().all(|it| !it.json.to_string().contains("tool_calls")));
}

#[test]
fn files_takes_a_round_for_each_turn() {
    let sandbox = with_jury("[judges.f]\nprovider = 'files'\nmodel = 'm'\npath = 'x'", []);
    sandbox.write("t.json", tools()).write("suite.json", two_steps());
    let mut replies = String::new();
    for (tool, arguments) in [("orders.find", json!({})), ("cancel_order", json!({"id": "A7"}))] {
        sandbox.scan_suite(&["t.json"]).exits(3);
        assert_eq!(sandbox.read("x/requests.md").contains("A7"), tool == "cancel_order");
        let id = sandbox.json("x/requests.jsonl")["custom_id"].take();
        replies += &format!("{}\n", json!({"custom_id": id, "tool": tool, "arguments": arguments}));
        sandbox.write("x/replies.jsonl", &replies);
    }
    assert_eq!(sandbox.scan_suite(&["t.json"]).exits(0).json()["ballots"][0]["outcome"], "right");
}

#[test]
fn a_judge_that_only_ever_looks_up_is_stopped() {
    let server = Server::start(|_| calls("orders_find", json!({})));
    let sandbox = with_jury(&config(&server, &["m"], ""), []);
    let task =
        json!({"request": "Cancel it.", "allow": "orders.*", "expect": {"tool": "cancel_order"}});
    sandbox.write("t.json", tools()).write("suite.json", json!({"version": 2, "tasks": [task]}));
    assert_eq!(
        sandbox.scan_suite(&["t.json"]).exits(0).json()["ballots"][0]["outcome"],
        "declined"
    );
    assert_eq!(server.requests().len(), 9);
}

#[test]
fn the_writer_makes_tasks_of_two_steps_that_stand_beside_the_score() {
    let server = Server::start(|request| match last_message(request).parse::<Value>() {
        Ok(brief) if brief.get("find").is_some() => {
            assert_eq!(
                [&brief["find"]["name"], &brief["act"]["name"]],
                ["list_loans", "renew_loan"]
            );
            says(&json!({"request": "Give M-1 longer with Emma.", "find": {"member": "M-1"},
                "result": [{"id": 3, "title": "Dune"}, {"id": 44, "title": "Emma"}], "act": {"loan_id": 44}}).to_string())
        }
        _ => author::respond(&request.json),
    });
    let sandbox = with_jury(&config(&server, &["m"], ""), []);
    let line =
        ["scan", LIBRARY, "--include=*_loan*", "--judges=jury.toml", "--min-tasks=1", "-o=r.json"];
    assert!(sandbox.run(&line).exits(0).stdout.contains("no part of the score"));
    let report = sandbox.json("r.json");
    let steps = &report["suite"]["tasks"].as_array().unwrap().last().unwrap()["expect"]["steps"];
    assert_eq!(strings(steps, "tool"), ["list_loans", "renew_loan"]);
    assert_eq!(report["score"]["parts"]["steps"], json!({"tasks": 1, "right": 0.0}));
    assert_eq!(report["score"]["categories"]["selection"]["value"], 100.0);
    sandbox.run(&["verify", "r.json"]).exits(0);
}
