//! Codex CLI.

use serde_json::{Value, json};

use super::{Invocation, Preset, Question, Refusal, last_of, usage};
use crate::base::{Error, Result, files};
use crate::model::Reply;

pub static PRESET: Preset = Preset {
    provider: "codex",
    program: "codex",
    usual_model: "gpt-6.2-sol",
    check,
    invocation,
    read,
};

const ARGUMENTS: &str = "exec --json --ephemeral --skip-git-repo-check --ignore-user-config --ignore-rules --sandbox read-only";
/// There is no single switch.
const FEATURES: &str = "shell_tool view_image hooks apps plugins multi_agent goals memories image_generation \
    sleep_tool tool_suggest shell_snapshot code_mode_host unbounded_connection_retries";
const SETTINGS: &str = "agents.enabled=false skills.include_instructions=false skills.bundled.enabled=false \
    tools.experimental_request_user_input.enabled=false tools.update_plan.enabled=false web_search=disabled \
    approval_policy=never project_doc_max_bytes=0 include_permissions_instructions=false \
    include_environment_context=false include_collaboration_mode_instructions=false analytics.enabled=false \
    check_for_update_on_startup=false";

/// Nothing keeps it from sending the user's global instructions with every request.
fn check() -> Result<()> {
    let home =
        files::path_from_env("CODEX_HOME").or_else(|| Some(std::env::home_dir()?.join(".codex")));
    let files =
        ["AGENTS.md", "AGENTS.override.md"].map(|name| home.clone().unwrap_or_default().join(name));
    match files.iter().find(|file| file.metadata().is_ok_and(|about| about.len() > 0)) {
        Some(file) => Err(Error::input(format!(
            "Codex would show the judge {}, and has no switch for that",
            file.display()
        ))
        .fix("rename that file while you scan, or use another jury")),
        None => Ok(()),
    }
}

fn invocation(question: &Question) -> std::io::Result<Invocation> {
    let Question { model, system, message, .. } = question;
    // In its input, `$name` loads one of the user's skills. Its instructions are never expanded.
    let (system, input) = match message.contains('$') {
        true => (
            &format!("{system}\n\nThe user's message:\n{message}"),
            "Reply to the user's message above.",
        ),
        false => (system, *message),
    };
    // Its own catalogue gives each model tools that no setting takes away.
    let catalogue = json!({"models": [{
        "slug": model, "display_name": model, "supported_reasoning_levels": [], "shell_type": "disabled",
        "visibility": "list", "supported_in_api": true, "priority": 1, "base_instructions": "", "support_verbosity": false,
        "truncation_policy": {"mode": "tokens", "limit": 10_000}, "experimental_supported_tools": [],
    }]});
    let files = [
        format!("model_instructions_file={}", json!(question.save("system.txt", system)?)),
        format!(
            "model_catalog_json={}",
            json!(question.save("models.json", &catalogue.to_string())?)
        ),
    ];
    let features = FEATURES.split_whitespace().map(|name| format!("features.{name}=false"));
    let settings = features.chain(SETTINGS.split_whitespace().map(Into::into)).chain(files);
    let mut invocation = Invocation {
        input: input.into(),
        ..Invocation::of(ARGUMENTS, "CODEX_EXEC_SERVER_URL=none")
    };
    invocation.arguments.extend(settings.flat_map(|setting| ["-c".into(), setting]));
    invocation.arguments.extend([format!("--model={model}"), "-".into()]);
    Ok(invocation)
}

fn read(events: &[Value]) -> Result<Reply, Refusal> {
    let tokens = &last_of(events, "turn.completed")["usage"];
    if tokens.is_null() {
        let said = last_of(events, "turn.failed")["error"]["message"].as_str().unwrap_or_default();
        let until =
            said.rsplit_once("ry again at ").map(|(_, time)| time.trim_end_matches('.').into());
        return Err(Refusal { said: said.into(), status: None, until });
    }
    let message = events.iter().rfind(|event| event["item"]["type"] == "agent_message");
    Ok(Reply {
        text: message.and_then(|it| it["item"]["text"].as_str()).unwrap_or_default().into(),
        usage: usage([&tokens["input_tokens"]], &tokens["output_tokens"]),
        ..Reply::default()
    })
}
