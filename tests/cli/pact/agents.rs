//! The ways to an agent.

use serde_json::{Value, json};

use super::{LEDGER, by_chat, chatting, dimension, terms};
use crate::support::http::{Server, ok};
use crate::support::running::Running;
use crate::support::{Sandbox, repository};

const TOKEN: &str = "agent-token-77f3c1";

fn reply(sandbox: &Sandbox, name: &str, more: Value) -> Value {
    sandbox.commit(terms(name, more)).pact("run pact.json --yes --json").exits(0).json()["replies"]
        [0]
    .take()
}

#[test]
fn credentials_reach_the_agent_and_never_the_ledger() {
    let agent = Server::start(|request| {
        ok(json!({"choices": [{"message": {"content": request.header("authorization")}}]}))
    });
    let sandbox = Sandbox::new().with_variable("AGENT_TOKEN", TOKEN);
    let via = json!({"chat": agent.url, "model": "m", "headers": ["Authorization: Bearer ${AGENT_TOKEN}"]});
    assert_eq!(reply(&sandbox, "echo", json!({"via": via}))["output"], "[redacted]");
    assert!(![TOKEN, "127.0.0.1"].iter().any(|it| sandbox.read(LEDGER).contains(it)));
}

#[test]
fn a_fault_in_the_set_up_does_not_count_against_the_agent() {
    let (gone, sandbox) = (by_chat(&chatting(|_| String::new())), Sandbox::new());
    let wanderer =
        Server::start(|_| ok(json!({"skills": [], "url": "https://elsewhere.invalid/a2a"})));
    for (via, flags, code, cause) in [
        (gone, "", 3, "cannot be reached"),
        (json!({"a2a": "${NO_SUCH_URL}"}), "", 2, "NO_SUCH_URL is not set"),
        (json!({"a2a": wanderer.url}), "", 2, "the card leads to another place"),
        (json!({"command": ["no-such-agent"]}), "", 2, "add --yes"),
        (json!({"command": ["no-such-agent"]}), " --yes", 2, "no such program"),
        (Value::Null, "", 2, "has no `via`"),
    ] {
        sandbox
            .commit(terms("set-up", json!({"via": via})))
            .pact(&format!("run pact.json{flags}"))
            .fails(code, cause);
    }
    assert_eq!(sandbox.fingerprint()["abandoned"], 0);
}

#[cfg(unix)]
#[test]
fn a_command_may_add_notes_and_is_bounded() {
    let sandbox = Sandbox::new().with_variable("OPENAI_API_KEY", TOKEN);
    let run = |script: &str| {
        reply(
            &sandbox,
            "script",
            json!({"via": {"command": ["sh", "-c", script]}, "limits": {"runtime": {"seconds": 2}}}),
        )
    };
    assert_eq!(run("cat; printenv OPENAI_API_KEY; true")["output"], "Say ok to script");
    let noted = run(r#"echo '{"output": "ok", "confidence": 0.8, "tools": ["ls"]}'"#);
    assert_eq!(
        json!([noted["output"], noted["confidence"], noted["tools"]]),
        json!(["ok", 0.8, ["ls"]])
    );
    assert_eq!(run("exit 4")["error"], "it exited with 4");
    assert_eq!(run("yes")["error"], "it wrote more than 1 MiB");
    assert_eq!(run("sleep 600 & echo $! >pid; wait")["error"], "it did not end in time");
    assert!(!sandbox.is_running("pid"));
}

#[test]
#[ignore = "needs the packages of tests/requirements.txt"]
fn agents_on_the_official_sdks_keep_a_pact() {
    let sandbox = Sandbox::new();
    let agents = Running::python(&sandbox, "tests/servers/agents.py");
    let desk = json!({"mcp": format!("{}/desk/mcp", agents.url), "tool": "acknowledge"});
    for path in ["rpc/1.0", "rpc/0.3", "rest/1.0", "rest/0.3/.well-known/agent-card.json"] {
        let routes =
            json!({"via": {"a2a": format!("{}/a2a/{path}", agents.url)}, "also_via": desk});
        assert_eq!(reply(&sandbox, path, routes)["output"], "ok");
    }
    let fingerprint = sandbox.fingerprint();
    assert_eq!(dimension(&fingerprint, "harness-stability"), 1.0);
    assert_eq!(fingerprint["claims"][0]["claimed"], "Greets.");
    let broken = json!({"via": {"mcp": format!("{}/broken/mcp", agents.url), "tool": "last_tide"}, "cases": [{"input": {}, "criteria": [{"equals": "ok"}]}]});
    assert!(
        reply(&sandbox, "broken", broken)["error"]
            .as_str()
            .unwrap()
            .starts_with("the tool reported an error")
    );
}

#[test]
#[ignore = "needs the packages of tests/requirements.txt"]
fn the_example_agent_keeps_an_example_pact() {
    let agent = Running::python(&Sandbox::new(), "tasks/converter/agent.py");
    let (sandbox, pact) = (
        Sandbox::new().with_variable("CONVERTER_URL", &agent.url),
        repository("tasks/converter/pacts/01-lengths.yaml"),
    );
    sandbox
        .write("pact.yaml", std::fs::read_to_string(pact).unwrap())
        .pact("commit pact.yaml")
        .exits(0);
    sandbox.pact("run pact.yaml --fail-on-forfeit").exits(0);
}
