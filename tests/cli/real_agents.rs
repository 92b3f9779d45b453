//! `probe` against agents on the official packages. `.ci/run` installs them.

use serde_json::{Value, json};

use crate::probe::{THRIVING, card, figures, signal};
use crate::support::Sandbox;
use crate::support::running::Running;

#[test]
#[ignore = "needs the packages of tests/requirements.txt"]
fn agents_on_the_official_packages_get_their_tiers() {
    let sandbox = Sandbox::new();
    let agents = Running::python(&sandbox, "tests/servers/agents.py");
    sandbox.write("community.json", THRIVING);
    let probe = |services: &[(&str, &str)], more: &[&str]| -> Value {
        sandbox.write("card.json", card(&agents.url, services));
        sandbox
            .run(&[&["probe", "card.json", "--json", "--allow-private"], more].concat())
            .exits(0)
            .json()
    };
    // The first answer of a Python server is a slow one.
    let everything = [
        ("MCP", "/tides/mcp"),
        ("A2A", "/a2a/rpc/1.0"),
        ("x402", "/shop/year"),
        ("API", "/api/harbours"),
    ];
    probe(&everything, &[]);
    let best = probe(&everything, &["--community", "community.json"]);
    assert_eq!(figures(&best), (25, 50, 25, "S+"));
    assert_eq!(
        best["flags"],
        json!({"tool_call_ok": true, "a2a_functional": true, "x402_verified": true, "api_ok": true})
    );
    assert_eq!(figures(&probe(&everything, &[])), (25, 50, 0, "A"));

    let alone = [
        ("MCP", "/tides/mcp", "mcp", 15, "B"),
        ("MCP", "/broken/mcp", "mcp", 7, "C"),
        ("MCP", "/wrecker/mcp", "mcp", 7, "C"),
        ("MCP", "/nowhere", "mcp", 0, "C"),
        ("A2A", "/a2a/rpc/1.0/.well-known/agent-card.json", "a2a", 15, "B"),
        ("A2A", "/a2a/rpc/0.3", "a2a", 15, "B"),
        ("A2A", "/a2a/rest/1.0", "a2a", 15, "B"),
        ("A2A", "/a2a/rest/0.3", "a2a", 15, "B"),
        ("x402", "/shop/year", "x402", 15, "B"),
        ("OpenAPI", "/api", "openapi", 15, "B"),
    ];
    for (name, path, id, points, tier) in alone {
        let report = probe(&[(name, path)], &[]);
        assert_eq!(
            (signal(&report, id).0, figures(&report).3),
            (points, tier),
            "{path}: {}",
            report["evidence"]
        );
    }
    assert_eq!(figures(&probe(&[("MCP", "/slow/tides/mcp")], &[])), (21, 35, 0, "B"));
    assert!(!sandbox.path("called").exists());

    let bare = sandbox
        .run(&["probe", &format!("{}/tides/mcp", agents.url), "--json", "--allow-private"])
        .exits(0)
        .json();
    assert_eq!(
        (&bare["agent"]["name"], &bare["flags"]["tool_call_ok"]),
        (&json!("tides"), &json!(true))
    );

    let rpc = format!("{}/chain", agents.url);
    let on_chain = |source: &str, more: &[&str]| {
        sandbox
            .run(&[&["probe", source, "--rpc", &rpc, "--json", "--allow-private"], more].concat())
    };
    let report = on_chain("base/7", &[]).exits(0).json();
    assert_eq!(report["agent"], json!({"name": "Tide tables", "chain_id": 8453, "agent_id": 7}));
    assert_eq!(
        signal(&report, "feedback-quality"),
        (2, "a mean of 90 from 2 reviewers, in the reputation registry")
    );
    assert_eq!(report["evidence"]["community"]["feedback_count"], 6);
    let trusting = on_chain("8453/7", &["--reviewer", &format!("0x{}", "33".repeat(20))]).json();
    assert_eq!(trusting["evidence"]["community"]["feedback_mean"], 80.0);
    on_chain("base/8", &[]).fails(2, "no such agent");
    on_chain("ethereum/7", &[]).fails(2, "serves chain 8453, not 1");
}
