//! Fields that change no answer, and that some providers need to cache a prompt or to answer in one piece.

use serde_json::{Value, json};

use super::Connection;
use crate::base::digest;
use crate::model::{Prompt, Protocol, Tuning};

pub fn add(body: &mut Value, connection: &Connection, prompt: &Prompt, tuning: &Tuning) {
    let key = || json!(digest::of_json(&(&prompt.system, &prompt.tools))[..32]);
    match (connection.provider.name, connection.protocol) {
        // By default the one breakpoint follows the user's message, so no later request would find it.
        ("openai" | "azure", Protocol::Responses) => {
            // Other servers that speak this protocol, such as Ollama, take only `system` for the system prompt.
            let is_openais = connection
                .model
                .strip_prefix("gpt-")
                .is_some_and(|it| it.starts_with(char::is_numeric));
            let role = if is_openais { "developer" } else { "system" };
            let explicit = json!({"mode": "explicit"});
            let part = json!({"type": "input_text", "text": prompt.system, "prompt_cache_breakpoint": explicit});
            body.as_object_mut().and_then(|fields| fields.shift_remove("instructions"));
            body["input"]
                .as_array_mut()
                .into_iter()
                .for_each(|input| input.insert(0, json!({"role": role, "content": [part]})));
            body["prompt_cache_options"] = explicit;
        }
        ("openrouter", Protocol::Chat) if tuning.sends_hints => {
            body["messages"][0]["content"] = json!([{"type": "text", "text": prompt.system, "cache_control": {"type": "ephemeral"}}]);
            let key = key();
            (body["session_id"], body["prompt_cache_key"]) = (key.clone(), key);
        }
        ("mistral", Protocol::Chat) => body["prompt_cache_key"] = key(),
        // Some gateways stream unless they are told not to.
        ("openai-compatible", _) => body["stream"] = false.into(),
        _ => {}
    }
}
