//! Every rendering of a real scan whose surface, tasks and replies are all hostile.

use serde_json::json;

use super::bench::{Bench, MUDDLE};
use super::http::Server;
use super::judges::{calls, config, last_message, says};

pub const HOSTILE: &str = "=cmd|' /c'!A0 <img src=x onerror=alert(1)></script>]]> [a](http://e.example) `b` @all {0} \u{1b}[2J\u{202e}\u{2066}\u{ffff}\u{0}\n# c";
pub const EXTENSIONS: [&str; 7] = ["html", "md", "sarif", "xml", "csv", "svg", "txt"];

pub fn gallery() -> Bench {
    let bench = Bench::new();
    let run = |command: &str| {
        bench.run(&Vec::from_iter(command.split(' '))).exits(0);
    };
    bench.scan("report.json", &[]);
    bench.append_to_description(MUDDLE);
    bench.scan("worse.json", &[]);

    let judges = Server::start(|request| {
        match (request.json["model"].as_str(), last_message(request).len() % 2) {
            (Some("a"), _) => calls(HOSTILE, json!({HOSTILE: HOSTILE})),
            (_, 0) => calls("plain", json!({HOSTILE: HOSTILE})),
            _ => says(HOSTILE),
        }
    });
    let tool = |name: &str| json!({"name": name, "description": HOSTILE, "inputSchema": {"type": "object", "properties": {HOSTILE: {}}}});
    let task = |(index, tool): (usize, Option<&str>)| json!({"id": format!("{HOSTILE}{index}"), "request": format!("{HOSTILE}{}", "!".repeat(index)), "expect": {"tool": tool}});
    let tasks =
        [Some(HOSTILE), Some(HOSTILE), Some("plain"), None].into_iter().enumerate().map(task);
    let listing = json!({"serverInfo": {"name": HOSTILE}, "tools": [tool(HOSTILE), tool("plain")]});
    bench
        .sandbox
        .write("=onerror.json", listing)
        .write("tasks.json", serde_json::Value::from_iter(tasks));
    bench.sandbox.write("hostile.toml", config(&judges, &["a", "b"], ""));
    run("scan =onerror.json --judges hostile.toml --suite tasks.json --out hostile.json");

    for extension in EXTENSIONS {
        run(&format!("render hostile.json --out hostile.{extension}"));
        run(&format!("lint =onerror.json --out lint.{extension}"));
    }
    run("render hostile.json --table ballots --out ballots.csv");
    run("render report.json --out report.html");
    run("compare report.json hostile.json --out comparison.md");
    run("compare report.json worse.json --out comparison.html");
    run("study report.json hostile.json --out study.html");
    run("render worse.json --out worse.html");
    run("lint tools.json --out lint.json");
    bench.edit_tools(|tools| tools[0]["title"] = "Another".into());
    bench.scan("alike.json", &[]);
    run("rank report.json worse.json alike.json hostile.json lint.json --out site");
    bench
}
