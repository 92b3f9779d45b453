//! How close 2,000 ballots come to what latency and concurrency alone need, and their CPU time.
//! Run it with `cargo bench --bench ballots`.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const JUDGES: usize = 5;
const TASKS: usize = 400;
const CONCURRENCY: usize = 8;
const LATENCY: Duration = Duration::from_millis(200);

fn main() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    let answer = async |_: axum::body::Bytes| {
        tokio::time::sleep(LATENCY).await;
        let call = json!({"function": {"name": "renew_loan", "arguments": "{\"loan_id\": 7}"}});
        axum::Json(json!({"choices": [{"message": {"tool_calls": [call]}}]}))
    };
    runtime.spawn(async move { axum::serve(listener, axum::Router::new().fallback(answer)).await });

    let folder = tempfile::tempdir().unwrap();
    let judge = |n| {
        format!(
            "[judges.j{n}]\nprovider = 'vllm'\nmodel = 'm{n}'\nbase_url = 'http://{address}'\nconcurrency = {CONCURRENCY}\n"
        )
    };
    let task = |n| json!({"request": format!("Renew loan {n}."), "expect": {"tool": "renew_loan", "arguments": {"loan_id": n}}});
    std::fs::write(folder.path().join("jury.toml"), (0..JUDGES).map(judge).collect::<String>())
        .unwrap();
    std::fs::write(
        folder.path().join("suite.json"),
        Value::from_iter((0..TASKS).map(task)).to_string(),
    )
    .unwrap();

    let started = Instant::now();
    let output = Command::new("sh")
        .args(["-c", r#""$0" scan "$1" --judges jury.toml --suite suite.json >/dev/null && times"#])
        .args([
            env!("CARGO_BIN_EXE_tooljury"),
            concat!(env!("CARGO_MANIFEST_DIR"), "/tasks/library/tools.json"),
        ])
        .env("TOOLJURY_CACHE_DIR", folder.path())
        .current_dir(folder.path())
        .output()
        .unwrap();
    let wall = started.elapsed().as_secs_f64();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    // `times` prints user and system time, as in "0m0.31s", for the shell and then for its children.
    let seconds = |time: &str| {
        time.trim_end_matches('s')
            .split('m')
            .fold(0.0, |sum, part| 60.0 * sum + part.parse::<f64>().unwrap())
    };
    let cpu: f64 =
        String::from_utf8_lossy(&output.stdout).split_whitespace().skip(2).map(seconds).sum();
    let (ballots, floor) =
        (JUDGES * TASKS, LATENCY.as_secs_f64() * TASKS.div_ceil(CONCURRENCY) as f64);
    println!(
        "{ballots} ballots in {wall:.2} s, {:.3} times the {floor:.1} s that latency and concurrency need",
        wall / floor
    );
    println!("{:.3} ms of CPU for each ballot", 1e3 * cpu / ballots as f64);
}
