//! opencode.

use serde_json::{Value, json};

use super::{Invocation, Preset, Question, Refusal, last_of, usage};
use crate::model::Reply;

pub static PRESET: Preset = Preset {
    provider: "opencode",
    program: "opencode",
    usual_model: "",
    check: || Ok(()),
    invocation,
    read,
};

const ARGUMENTS: &str = "run --pure --format json --agent judge --title judge";
const VARIABLES: &str = "OPENCODE_DB=:memory: OPENCODE_DISABLE_PROJECT_CONFIG=1 OPENCODE_DISABLE_CLAUDE_CODE=1 \
    OPENCODE_DISABLE_EXTERNAL_SKILLS=1 OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1 \
    OPENCODE_DISABLE_AUTOCOMPACT=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1";

fn invocation(question: &Question) -> std::io::Result<Invocation> {
    let prompt = format!("{{file:{}}}", question.save("system.txt", &question.system)?);
    let judge = json!({"mode": "primary", "prompt": prompt, "permission": {"*": "deny"}});
    let config = json!({"share": "disabled", "snapshot": false, "agent": {"judge": judge}});
    let mut invocation =
        Invocation { input: question.message.into(), ..Invocation::of(ARGUMENTS, VARIABLES) };
    invocation.arguments.push(format!("--model={}", question.model));
    // The user's servers, plugins and instructions are in these folders. The login is in another.
    let elsewhere = ["XDG_CONFIG_HOME", "OPENCODE_CONFIG_DIR", "OPENCODE_TEST_HOME"];
    let elsewhere = elsewhere.map(|name| (name.into(), question.folder.display().to_string()));
    invocation.variables.extend(elsewhere);
    invocation.variables.push(("OPENCODE_CONFIG_CONTENT".into(), config.to_string()));
    Ok(invocation)
}

fn read(events: &[Value]) -> Result<Reply, Refusal> {
    let (error, tokens) =
        (&last_of(events, "error")["error"], &last_of(events, "step_finish")["part"]["tokens"]);
    if !error.is_null() || tokens.is_null() {
        let said = error["data"]["message"].as_str().unwrap_or_default().into();
        return Err(Refusal { said, status: error["data"]["statusCode"].as_u64(), until: None });
    }
    let input = [&tokens["input"], &tokens["cache"]["write"], &tokens["cache"]["read"]];
    Ok(Reply {
        text: last_of(events, "text")["part"]["text"].as_str().unwrap_or_default().into(),
        usage: usage(input, &tokens["output"]),
        ..Reply::default()
    })
}
