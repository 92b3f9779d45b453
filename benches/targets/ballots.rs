//! Language-model juries, against a server on this machine.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Bytes;
use serde_json::{Value, json};

use crate::measure::Folder;
use crate::surfaces::listing;

const JUDGES: usize = 5;
const CONCURRENCY: usize = 8;
const SCAN: &str = "scan tools.json --judges jury.toml --suite suite.json --out report.json";

/// Writes the files of `SCAN`, and serves until the runtime is dropped.
fn serve(
    folder: &Folder,
    tasks: usize,
    latency: Duration,
    observe: impl Fn(&[u8]) + Clone + Send + Sync + 'static,
) -> tokio::runtime::Runtime {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    let answer = move |body: Bytes| async move {
        observe(&body);
        if !latency.is_zero() {
            tokio::time::sleep(latency).await;
        }
        let text = String::from_utf8_lossy(&body);
        let call = match text.contains("search_tools") && !text.contains("tool_call_id") {
            true => {
                json!({"function": {"name": "search_tools", "arguments": "{\"query\": \"read the contents of a text file\"}"}})
            }
            false => {
                json!({"function": {"name": "read_text_file", "arguments": "{\"path\": \"notes/7.txt\"}"}})
            }
        };
        let usage = json!({"prompt_tokens": body.len() / 4, "completion_tokens": 20});
        axum::Json(json!({"choices": [{"message": {"tool_calls": [call]}}], "usage": usage}))
    };
    runtime.spawn(async move { axum::serve(listener, axum::Router::new().fallback(answer)).await });

    let judge = |n| {
        format!(
            "[judges.j{n}]\nprovider = 'vllm'\nmodel = 'm{n}'\nbase_url = 'http://{address}'\nconcurrency = {CONCURRENCY}\n"
        )
    };
    let task = |n| {
        let expect =
            json!({"tool": "read_text_file", "arguments": {"path": format!("notes/{n}.txt")}});
        json!({"request": format!("Could you show me what I wrote down in notes/{n}.txt the other day?"), "expect": expect})
    };
    folder.write("tools.json", listing(14));
    folder.write("jury.toml", String::from_iter((0..JUDGES).map(judge)));
    folder.write("suite.json", Value::from_iter((0..tasks).map(task)));
    runtime
}

pub fn latency(folder: &Folder) {
    let (tasks, latency) = (400, Duration::from_millis(200));
    let _server = serve(folder, tasks, latency, |_| ());
    let (cost, floor) =
        (folder.tooljury(1, SCAN), latency.as_secs_f64() * (tasks / CONCURRENCY) as f64);
    println!(
        "  {} ballots: {cost}, {:.2} times what latency and concurrency need",
        JUDGES * tasks,
        cost.wall / floor
    );
}

/// The same with five programs, each of which sleeps for its latency.
pub fn commands(folder: &Folder) {
    let (tasks, concurrency, latency) = (200, 4, 0.2);
    drop(serve(folder, tasks, Duration::ZERO, |_| ()));
    let command = json!(["sh", "-c", format!(r#"sleep {latency}; echo '{{"tool": null}}'"#)]);
    let judge = |n| {
        format!(
            "[judges.j{n}]\nprovider = 'command'\nmodel = 'm{n}'\ncommand = {command}\nconcurrency = {concurrency}\n"
        )
    };
    folder.write("jury.toml", String::from_iter((0..JUDGES).map(judge)));
    let cost = folder.tooljury(1, SCAN);
    let ratio = cost.wall / (latency * (tasks / concurrency) as f64);
    println!(
        "  {} ballots: {cost}, {ratio:.2} times what latency and concurrency need",
        JUDGES * tasks
    );
}

/// A model reads the tools, then the instructions, then the request. Bytes stand for tokens.
pub fn prefix(folder: &Folder) {
    let tally = Arc::new(Mutex::new((HashSet::new(), 0, 0)));
    let received = tally.clone();
    let _server = serve(folder, 60, Duration::ZERO, move |body| {
        let body: Value = serde_json::from_slice(body).unwrap();
        let prefix = format!("{}{}", body["tools"], body["messages"][0]);
        let (seen, repeated, all) = &mut *received.lock().unwrap();
        *all += prefix.len() + body["messages"][1].to_string().len();
        *repeated +=
            if seen.insert((body["model"].to_string(), prefix.clone())) { 0 } else { prefix.len() };
    });
    folder.tooljury(1, SCAN);
    let (_, repeated, all) = &*tally.lock().unwrap();
    println!(
        "  14 tools, 60 tasks: {:.1}% of the input had been sent to that judge before",
        100.0 * *repeated as f64 / *all as f64
    );
}

/// What one more query costs is taken from `verify`, which runs each search again and sends nothing.
pub fn search(folder: &Folder) {
    let most = Arc::new(Mutex::new(0));
    let [few, many] = [100, 2_100].map(|tasks| {
        let most = most.clone();
        let _server = serve(folder, tasks, Duration::ZERO, move |body| {
            let body: Value = serde_json::from_slice(body).unwrap();
            let mut most = most.lock().unwrap();
            *most = body["tools"].as_array().map_or(0, Vec::len).max(*most);
        });
        folder.write("others.json", listing(2_000));
        let scan = folder.tooljury(1, &format!("{SCAN} --client tool-search --beside others.json"));
        [scan.cpu, folder.tooljury(3, "verify report.json").cpu]
    });
    let each = |at: usize| 1_000.0 * (many[at] - few[at]) / (2_000 * JUDGES) as f64;
    println!(
        "  2,000 tools beside 14: {:.2} ms of CPU for a query, and {:.2} for a whole ballot of two turns",
        each(1),
        each(0)
    );
    println!("  the largest request had {} tools", most.lock().unwrap());
}

/// The writer's replies are no tasks, so each tool is asked about twice, and nothing is checked.
pub fn growth(folder: &Folder) {
    let _server = serve(folder, 0, Duration::ZERO, |_| ());
    let writing = "tasks tools.json --judges jury.toml --no-cache";
    for command in
        ["tasks tools.json --jury lexical", "scan tools.json --judges jury.toml --dry-run", writing]
    {
        let [small, large] = [2_000, 20_000].map(|tools| {
            folder.write("tools.json", listing(tools));
            if command == writing {
                folder.incomplete(command)
            } else {
                folder.tooljury(1, command)
            }
        });
        let (time, memory) =
            (large.wall / small.wall, large.mebibytes as f64 / small.mebibytes as f64);
        println!(
            "  {command}: {small}, then {large}: {time:.1} times the time and {memory:.1} times the memory"
        );
    }
}

pub fn many(folder: &Folder) {
    let _server = serve(folder, 100_000 / JUDGES, Duration::ZERO, |_| ());
    println!("  100,000 ballots: {}", folder.tooljury(1, SCAN));
    println!("  the report has {} MiB", folder.path("report.json").metadata().unwrap().len() >> 20);
    println!("  verify: {}", folder.tooljury(3, "verify report.json"));
}
