//! Judges whose replies are supplied in a folder.

use serde_json::{Value, json};

use crate::support::gallery::HOSTILE;
use crate::support::http::Server;
use crate::support::judges::{config, says};
use crate::support::vendors::{pauses, with_jury};
use crate::support::{Sandbox, THERMOSTAT, assert_conforms, author, strings};

const JUDGE: &str = "[judges.a]\nprovider = 'files'\nmodel = 'a'\npath = 'exchange'\n";
const REPLIES: &str = "exchange/replies.jsonl";

fn requests(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.read("exchange/requests.jsonl").lines().map(|line| line.parse().unwrap()).collect()
}

fn short(request: &Value) -> String {
    format!(
        "{}\n",
        json!({"custom_id": request["custom_id"], "tool": "pause_heating", "arguments": {"days": 2}})
    )
}

fn batch_output(request: &Value, message: Value) -> String {
    let response = json!({"status_code": 200, "body": {"choices": [{"message": message}]}});
    format!("{}\n", json!({"custom_id": request["custom_id"], "response": response, "error": null}))
}

/// A writer and checker, and a judge that declines.
fn scripted(body: &Value) -> String {
    author::written(body).unwrap_or("No.".into())
}

#[test]
fn a_whole_scan_takes_few_rounds_and_gives_the_suite_of_the_same_model_over_http() {
    let (server, sandbox) =
        (Server::start(|request| says(&scripted(&request.json))), Sandbox::new());
    sandbox.write("files.toml", JUDGE).write("http.toml", config(&server, &["a"], ""));
    let scan = |jury| sandbox.run(&["scan", THERMOSTAT, "--judges", jury, "--out", "report.json"]);
    let mut rounds = 0;
    while scan("files.toml").code == Some(3) {
        rounds += 1;
        assert!(rounds <= 5 && !sandbox.path("report.json").exists());
        let answer = |it: &Value| batch_output(it, json!({"content": scripted(&it["body"])}));
        // A batch runner writes its output anew each time.
        sandbox.write(REPLIES, String::from_iter(requests(&sandbox).iter().map(answer)));
    }
    let by_files = sandbox.json("report.json");
    assert_conforms(&by_files);
    sandbox.run(&["verify", "report.json"]).exits(0);
    assert!(requests(&sandbox).is_empty() && rounds == 3);
    assert_eq!(by_files["jury"]["judges"][0]["supplied"], "one-by-one");
    scan("http.toml").exits(0);
    for field in ["suite", "ballots_hash"] {
        assert_eq!(by_files[field], sandbox.json("report.json")[field]);
    }
}

#[test]
fn a_reply_in_json_needs_no_escapes() {
    let sandbox = Sandbox::new();
    let write =
        || sandbox.write("files.toml", JUDGE).run(&["tasks", THERMOSTAT, "--judges", "files.toml"]);
    for round in ["writer", "checker"] {
        write().exits(3);
        assert!(!sandbox.read("exchange/requests.md").contains("\\\""), "{round}");
        let answer = |it: &Value| {
            let text: Value = scripted(&it["body"]).trim_matches('`')[4..].parse().unwrap();
            format!("{}\n", json!({"custom_id": it["custom_id"], "text": text}))
        };
        sandbox.write(REPLIES, String::from_iter(requests(&sandbox).iter().map(answer)));
    }
    assert_eq!(write().exits(0).json()["check"]["checkers"][0]["controls_right"], 6);
}

#[test]
fn replies_may_come_in_parts_twice_and_damaged_and_only_those_are_lost() {
    let sandbox = with_jury(JUDGE, pauses(8));
    sandbox.scan_suite(&[THERMOSTAT]).fails(
        3,
        "exchange/requests.jsonl holds 8 requests for a."
            .replace('/', std::path::MAIN_SEPARATOR_STR)
            .as_str(),
    );
    let asked = requests(&sandbox);
    assert_eq!(
        (&asked[0]["method"], &asked[0]["url"]),
        (&json!("POST"), &json!("/v1/chat/completions"))
    );
    let failed = json!({"custom_id": asked[3]["custom_id"], "response": {"status_code": 500, "body": null}, "error": "out of memory"});
    let lines = [
        short(&asked[7]),
        short(&asked[0]),
        short(&asked[1])[..30].to_owned() + "\n",
        short(&json!({"custom_id": "nobody"})),
        short(&asked[0]),
        format!("{failed}\n"),
        format!("{}\n", json!({"custom_id": asked[4]["custom_id"], "text": "For how long?"})),
    ];
    let run = sandbox.write(REPLIES, lines.concat()).scan_suite(&[THERMOSTAT]);
    run.exits(3)
        .says("line 3: it is cut off")
        .says("line 4: no request has the id `nobody`")
        .says("out of memory");
    assert_eq!(run.json()["score"]["judges"][0]["missing"], 5);
    assert_eq!(requests(&sandbox), [1, 2, 3, 5, 6].map(|at| asked[at].clone()));

    let rest = String::from_iter(requests(&sandbox).iter().map(short)).replace('\n', "\r\n");
    let utf16 = Vec::from_iter(format!("\u{feff}{rest}").encode_utf16().flat_map(u16::to_le_bytes));
    std::fs::write(sandbox.path("exchange/replies-2.jsonl"), utf16).unwrap();
    let run = sandbox.scan_suite(&[THERMOSTAT]);
    let report = run.exits(0).says("were answered in batches").json();
    assert_eq!(
        strings(&report["ballots"], "outcome").iter().filter(|it| *it == "right").count(),
        7
    );
    assert_eq!(
        (&report["schema_version"], &report["jury"]["judges"][0]["supplied"]),
        (&json!("1.2"), &json!("in-batches"))
    );
}

#[test]
fn a_changed_reply_counts_in_place_of_the_cached_one_in_either_mode() {
    for mode in ["native", "prompted"] {
        let sandbox = with_jury(&format!("{JUDGE}tool_calling = '{mode}'"), pauses(1));
        sandbox.scan_suite(&[THERMOSTAT]).exits(3);
        let request = requests(&sandbox).remove(0);
        assert_eq!(request["body"].get("tools").is_some(), mode == "native");
        let decline = json!({"custom_id": request["custom_id"], "tool": null}).to_string();
        for (reply, outcome) in
            [(short(&request), "right"), (decline, "declined"), (String::new(), "declined")]
        {
            let report = sandbox.write(REPLIES, reply).scan_suite(&[THERMOSTAT]).exits(0).json();
            assert_eq!(report["ballots"][0]["outcome"], outcome);
        }
    }
}

#[test]
fn requests_give_no_answer_away_and_their_compact_form_has_the_tools_once() {
    let files = |tasks: Vec<(String, Value)>| {
        let sandbox = with_jury(JUDGE, tasks);
        sandbox.write("tools.json", json!([{"name": "only", "description": HOSTILE}]));
        sandbox.scan_suite(&["tools.json"]).exits(3);
        ["requests.jsonl", "requests.md"].map(|name| sandbox.read(&format!("exchange/{name}")))
    };
    let task = |n: usize, is_call: bool| {
        (format!("{n} {HOSTILE}"), json!({"tool": is_call.then_some("only")}))
    };
    let written = files((0..20).map(|n| task(n, n < 10)).collect());
    assert_eq!(written, files((0..20).rev().map(|n| task(n, n % 2 == 0)).collect()));
    let foreign = Vec::from_iter(written[1].lines().filter(|line| line.contains("onerror")));
    assert!(foreign.len() == 21 && foreign.iter().all(|line| line.starts_with("    {")));
}

#[test]
fn the_preset_needs_only_the_models_name_and_a_dry_run_writes_nothing() {
    let sandbox = with_jury("", pauses(40));
    let scan = |jury, more: &[&str]| {
        sandbox
            .run(&[&["scan", THERMOSTAT, "--suite", "suite.json", "--jury", jury], more].concat())
    };
    scan("files", &[]).fails(2, "--jury files:MODEL");
    scan("files:a,files:b", &[]).fails(2, "give each a `path`");
    assert_eq!(scan("files:qwen3:8b", &["--dry-run", "--json"]).exits(0).json()["requests"], 40);
    assert!(!sandbox.path("tooljury-exchange").exists());
    scan("files:qwen3:8b", &[]).fails(3, "40 requests for qwen3:8b");
    assert_eq!(
        sandbox.read("tooljury-exchange/requests.md").matches("\"name\":\"pause_heating\"").count(),
        1
    );
    assert!(sandbox.read("tooljury-exchange/INSTRUCTIONS.md").contains("new conversation"));
}
