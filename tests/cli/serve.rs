//! The MCP server, and the limits on its caller.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::bench::{Bench, FIVE};
use crate::support::http::{Server, status};
use crate::support::{LIBRARY, Sandbox, binary};

struct Session {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Session {
    fn start(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        let mut command = sandbox.command(&[&["serve", "--quiet"], arguments].concat());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut session =
            Self { replies: BufReader::new(server.stdout.take().unwrap()).lines(), server };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        session.ask("initialize", hello);
        session.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        session
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        serde_json::from_str::<Value>(&self.replies.next().unwrap().unwrap()).unwrap()["result"]
            .take()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    #[track_caller]
    fn refuses(&mut self, tool: &str, arguments: Value, words: &str) {
        let result = self.call(tool, arguments);
        assert!(
            result["isError"] == true
                && result["content"][0]["text"].as_str().unwrap().contains(words),
            "{result}"
        );
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        assert!(self.server.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn lint_finds_nothing_in_our_own_tools() {
    for own_source in [&[][..], &[LIBRARY]] {
        let command = [&["lint", "--json", "--", binary(), "serve"], own_source].concat();
        let lint = Sandbox::new().run(&command).exits(0).json();
        assert_eq!((&lint["surface"]["tool_count"], &lint["defects"]), (&json!(4), &json!([])));
    }
}

#[test]
fn a_caller_reaches_no_file_outside_the_root_no_host_and_no_command() {
    let (sandbox, trap) = (Sandbox::new(), Server::start(|_| status(200, "{}")));
    let library = std::fs::read_to_string(LIBRARY).unwrap();
    let referring = |target: &str| json!({"openapi": "3.1.0", "paths": {"/a": {"$ref": target}}});
    sandbox
        .write(".git/HEAD", "")
        .write("outside.json", &library)
        .write("root/tools.json", &library);
    sandbox
        .write("root/up.json", referring("../outside.json"))
        .write("root/far.json", referring(&trap.url));
    sandbox.write(
        "root/mcp.json",
        json!({"mcpServers": {"x": {"command": "touch", "args": ["ran"]}}}),
    );
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside.json", sandbox.path("root/link.json")).unwrap();

    let mut session = Session::start(
        &sandbox,
        &["--root", "root", "--jury", "lexical", "--yes", "--allow-external-refs"],
    );
    for path in [
        "../outside.json",
        sandbox.path("outside.json").to_str().unwrap(),
        "link.json",
        &trap.url,
        "-",
        ".",
    ] {
        session.refuses(
            "lint_tools",
            json!({"path": path}),
            "is not a file under the project's root",
        );
        session.refuses(
            "compare_reports",
            json!({"before": path, "after": path}),
            "is not a file under",
        );
    }
    session.refuses("scan_tools", json!({"path": "up.json"}), "outside the root");
    session.refuses("scan_tools", json!({"path": "far.json"}), "on another host");
    session.refuses("scan_tools", json!({"path": "mcp.json"}), "no command in it is started");
    session.refuses("scan_tools", json!({"command": "touch ran"}), "unknown field `command`");
    session.refuses("scan_tools", json!({}), "there is no `path`");
    session.refuses("explain_rule", json!({"rule": "name-vage"}), "did you mean `name-vague`?");
    assert_eq!(
        session.call("lint_tools", json!({"path": "tools.json"}))["structuredContent"]["defect_count"],
        8
    );
    assert!(
        trap.requests().is_empty()
            && !sandbox.path("ran").exists()
            && !sandbox.path("root/ran").exists()
    );
}

#[test]
fn the_source_given_at_the_start_is_read_afresh_for_each_call() {
    let bench = Bench::new();
    let mut session = Session::start(&bench.sandbox, &["tools.json"]);
    let mut count = || {
        session.call("lint_tools", json!({}))["structuredContent"]["defect_count"].as_u64().unwrap()
    };
    let before = count();
    bench.edit_tools(|tools| tools[0]["description"] = "".into());
    assert_eq!(count(), before + 1);
}

#[test]
fn all_calls_draw_on_one_budget_which_is_nothing_unless_it_is_set() {
    let bench = Bench::new();
    bench.set_jury(&FIVE, "price = { input = 1, output = 0 }");
    let scan = json!({"path": "tools.json"});
    Session::start(&bench.sandbox, &["--judges", "jury.toml"]).refuses(
        "scan_tools",
        scan.clone(),
        "--max-cost",
    );
    assert!(bench.server.requests().is_empty());

    // Each reply costs half a cent.
    let mut session = Session::start(
        &bench.sandbox,
        &["--judges", "jury.toml", "--max-cost", "1", "--no-cache", "--min-tasks", "9"],
    );
    let complete = Vec::from_iter((0..6).map(|_| {
        session.call("scan_tools", scan.clone())["structuredContent"]["complete"] == true
    }));
    assert!(complete[0] && !complete[5], "{complete:?}");
    assert!(
        (150..=210).contains(&bench.server.requests().len()),
        "{}",
        bench.server.requests().len()
    );
}
