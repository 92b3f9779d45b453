//! `init` and `judges check`.

use serde_json::json;

use crate::support::http::{Server, ok, status};
use crate::support::vendors::{Say, judge, strict, with_jury};
use crate::support::{Sandbox, strings};

fn without_agents() -> Sandbox {
    Sandbox::new().with_variable("PATH", "")
}

fn ollama(models: &'static [&str]) -> Server {
    Server::start(move |request| match request.uri.path() {
        "/api/tags" => {
            ok(json!({"models": Vec::from_iter(models.iter().map(|name| json!({"name": name})))}))
        }
        _ => ok(
            json!({"message": {"tool_calls": [{"function": {"name": "set_temperature", "arguments": {}}}]}}),
        ),
    })
}

#[test]
fn init_picks_one_judge_for_each_family_and_writes_no_key() {
    let local = ollama(&["qwen3:8b", "qwen3:14b", "gemma3:4b", "nomic-embed-text"]);
    let sandbox = without_agents()
        .with_variable("ANTHROPIC_API_KEY", "marker-1")
        .with_variable("OPENROUTER_API_KEY", "marker-2");
    sandbox.run(&["init", "--local", &local.url]).exits(0);
    let written: toml::Table = sandbox.read("judges.toml").parse().unwrap();
    let picked = json!([
        "claude",
        "openrouter-gpt",
        "openrouter-gemini",
        "openrouter-mistral",
        "openrouter-deepseek",
        "qwen3_8b"
    ]);
    assert_eq!(json!(written["juries"]["mine"]["judges"]), picked);
    assert!(!sandbox.read("judges.toml").contains("marker"));
    sandbox.run(&["init", "--local", &local.url]).fails(2, "--force");
}

#[test]
fn what_init_wrote_is_trusted_until_it_changes() {
    let (local, sandbox) = (ollama(&["qwen3:8b"]), without_agents());
    sandbox.run(&["init", "--local", &local.url]).exits(0);
    assert!(sandbox.run(&["judges", "check"]).exits(0).stdout.starts_with("ok"));
    sandbox
        .write("judges.toml", sandbox.read("judges.toml") + "# edited")
        .run(&["judges", "check"])
        .fails(2, "have not confirmed");
}

#[test]
fn init_says_so_when_it_finds_nothing() {
    without_agents()
        .run(&["init", "--local", &ollama(&[]).url])
        .fails(2, "found no provider's key");
}

#[test]
fn check_tries_each_judge_once_and_says_what_is_wrong() {
    let good = strict(|_| Say::Call("set_temperature".into(), json!({})));
    let chatty = strict(|_| Say::Text("Gladly!"));
    let lost = Server::start(|_| status(404, json!({"error": "model 'm' not found"})));
    let busy = Server::start(|_| status(503, "busy"));
    let servers = [("good", &good), ("chatty", &chatty), ("lost", &lost), ("busy", &busy)];
    let judges = servers.map(|(id, server)| judge(id, server, "provider = 'anthropic'")).concat();
    let keyless = judge("keyless", &good, "provider = 'groq'").replace("JUDGE_KEY", "UNSET_KEY");
    let run = with_jury(&(judges + &keyless), []).run(&[
        "judges",
        "check",
        "--judges",
        "jury.toml",
        "--json",
    ]);
    let details = strings(&run.exits(1).json()["judges"], "detail");
    let expected = [
        "calls tools over anthropic-messages",
        "did not call the tool: \"Gladly!\"",
        "check its model",
        "HTTP 503: busy",
        "UNSET_KEY is not set",
    ];
    for (detail, words) in details.iter().zip(expected) {
        assert!(detail.contains(words), "{detail}");
    }
    assert_eq!(servers.map(|(_, server)| server.requests().len()), [1; 4]);
}

#[cfg(unix)]
#[test]
fn init_lists_coding_agents_and_starts_none() {
    let sandbox = Sandbox::new();
    for program in ["claude", "codex", "llm"] {
        sandbox.program(
            &format!("bin/{program}"),
            &format!(": > {}", sandbox.path("started").display()),
        );
    }
    let path = sandbox.path("bin").display().to_string();
    let sandbox = sandbox.with_variable("PATH", &path).with_variable("ANTHROPIC_API_KEY", "marker");
    sandbox
        .run(&["init", "--local", &ollama(&["qwen3:8b"]).url])
        .exits(0)
        .says("--jury llm:MODEL")
        .says("count against the account");
    let written: toml::Table = sandbox.read("judges.toml").parse().unwrap();
    assert_eq!(json!(written["juries"]["mine"]["judges"]), json!(["claude", "codex", "qwen3_8b"]));
    assert!(!sandbox.path("started").exists());
}
