//! Servers that run as child processes, sloppy and broken ones above all.

use serde_json::{Value, json};

use crate::support::stdio::{error, page, result, script};
use crate::support::{Run, Sandbox, eventually, strings};

const SCAN: [&str; 4] = ["scan", "--jury", "lexical", "--json"];

fn list(prelude: &str, rules: &[(&str, &str)]) -> Run {
    Sandbox::new().run_with_server(&["surface"], &script(prelude, rules))
}

#[test]
fn every_page_is_read_and_nothing_else_is_asked() {
    let sandbox = Sandbox::new();
    let pages = [page(&["c"], Value::Null), page(&["b"], json!("")), page(&["a"], json!("p2"))];
    let server =
        script("", &[(r#""cursor":"""#, &pages[0]), ("p2", &pages[1]), ("tools/list", &pages[2])]);
    let report = sandbox.run_with_server(&SCAN, &server).exits(0).json();
    assert_eq!(strings(&report["surface"]["tools"], "name"), ["a", "b", "c"]);
    let source = json!({"name": "scripted", "kind": "mcp-stdio", "version": "1.0", "revision": "2025-06-18"});
    assert_eq!(report["surface"]["sources"], json!([source]));
    let received: Vec<Value> =
        sandbox.read("received").lines().map(|line| line.parse().unwrap()).collect();
    let mut methods = strings(&received.into(), "method");
    methods.dedup();
    assert_eq!(
        methods,
        ["server/discover", "initialize", "notifications/initialized", "tools/list"]
    );
}

#[test]
fn a_failed_or_endless_later_page_is_an_error_not_a_smaller_surface() {
    let first = page(&["a"], json!("p2"));
    list("", &[("p2", &error(-32603, "lost")), ("tools/list", &first)])
        .fails(3, "broke off after 1 of its tools");
    list("", &[("p2", "exit 0"), ("tools/list", &first)]).fails(3, "broke off");
    list("", &[("tools/list", &first)]).fails(3, "the same cursor twice");
}

#[test]
fn an_empty_cursor_that_means_the_end_is_a_finding() {
    let run = list("", &[("tools/list", &page(&["a", "b"], json!("")))]);
    assert_eq!(run.says("empty `nextCursor`").tool_names(), ["a", "b"]);
}

#[test]
fn banners_notifications_and_pings_do_not_lose_the_listing() {
    let chatter = r#"echo '{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}'
        echo '{"jsonrpc":"2.0","id":"s1","method":"ping"}'; read -r pong; printf 'loading...'"#;
    let answer = format!("{chatter}; {}", page(&["a"], Value::Null));
    let server = script(r#"echo 'ready v2'; echo '{"level":"info"}'"#, &[("tools/list", &answer)]);
    let report = Sandbox::new()
        .run_with_server(&SCAN, &server)
        .exits(0)
        .says("3 lines to standard output")
        .json();
    assert_eq!(strings(&report["defects"], "rule")[0], "protocol-fault");
}

#[test]
fn one_bad_tool_is_a_finding_and_the_rest_are_kept_whole() {
    let odd = json!({"name": "b", "description": "B.", "inputSchema": {"type": "object"},
        "outputSchema": {"description": "anything"}, "execution": {"taskSupport": "optional"}});
    let listing = result(json!({"tools": [7, odd]}));
    let report = Sandbox::new()
        .run_with_server(&SCAN, &script("", &[("tools/list", &listing)]))
        .exits(0)
        .json();
    assert_eq!(report["surface"]["tools"], json!([odd]));
    let rules = strings(&report["defects"], "rule");
    assert!(rules[0] == "entry-unreadable" && rules.contains(&"output-schema-invalid".into()));
}

#[test]
fn older_servers_may_ignore_or_crash_on_discovery() {
    for reaction in [
        ":",
        "exit 1",
        r#"echo '{"jsonrpc":"2.0","id":null,"error":{"code":-32600}}'"#,
        &result(json!({})),
    ] {
        assert_eq!(
            list("", &[("server/discover", reaction), ("tools/list", &page(&["a"], Value::Null))])
                .tool_names(),
            ["a"]
        );
    }
}

#[test]
fn a_server_that_takes_only_the_oldest_revision_is_read() {
    let rules = [
        ("2024-11-05", &*result(json!({"protocolVersion": "2024-11-05"}))),
        ("\"initialize\"", &*error(-32602, "Unsupported protocol version")),
        ("tools/list", &*page(&["a"], Value::Null)),
    ];
    assert_eq!(list("", &rules).tool_names(), ["a"]);
}

#[test]
fn a_stateless_server_is_read_even_when_it_starts_slowly() {
    let rules = [
        ("server/discover", &*result(json!({"supportedVersions": ["2026-07-28"]}))),
        ("modelcontextprotocol/protocolVersion", &*page(&["a"], Value::Null)),
        ("\"initialize\"", &*error(-32601, "Method not found")),
    ];
    for prelude in ["", "sleep 2.5"] {
        assert_eq!(list(prelude, &rules).tool_names(), ["a"]);
    }
}

#[test]
fn a_server_that_cannot_list_says_why() {
    list("echo 'DATABASE_URL is not set' >&2; exit 4", &[])
        .fails(3, "exit status: 4")
        .says("DATABASE_URL is not set");
    list("", &[]).fails(2, "declares no tools");
    list("", &[("tools/list", &page(&[], Value::Null))]).fails(2, "declares no tools");
    list("yes", &[]).fails(3, "that is not MCP");
    Sandbox::new().run(&["scan", "--", "no-such-program-anywhere"]).fails(2, "no such program");
}

/// Starts a helper that ignores the polite signal, as the server then does.
const STUBBORN: &str = "trap '' TERM; sleep 600 & echo $! > helper; echo $$ > server";

#[test]
fn nothing_is_left_running_after_a_listing_a_silence_or_a_crash() {
    let cases = [
        ("", 0, "Read 1 tool"),
        ("exec sleep 600", 3, "did not answer `initialize` within 2 s"),
        ("exit 1", 3, "exited"),
    ];
    for (then, code, words) in cases {
        let sandbox = Sandbox::new();
        let server =
            script(&format!("{STUBBORN}; {then}"), &[("tools/list", &page(&["a"], Value::Null))]);
        sandbox
            .run_with_server(&["surface", "--timeout", if code == 0 { "60" } else { "2" }], &server)
            .exits(code)
            .says(words);
        eventually(|| !sandbox.is_running("helper") && !sandbox.is_running("server"));
    }
}

#[test]
fn nothing_is_left_running_after_ctrl_c() {
    let sandbox = Sandbox::new();
    let script = format!("{STUBBORN}; touch started; exec sleep 600");
    let mut scan = sandbox.command(&["surface", "-q", "--", "sh", "-c", &script]).spawn().unwrap();
    eventually(|| sandbox.path("started").exists());
    Run::of(std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", scan.id())]))
        .exits(0);
    assert_eq!(scan.wait().unwrap().code(), Some(130));
    eventually(|| !sandbox.is_running("helper") && !sandbox.is_running("server"));
}
