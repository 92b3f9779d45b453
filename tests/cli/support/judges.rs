//! Scripted language models behind the chat completions protocol.

use axum::response::Response;
use serde_json::{Value, json};

use super::http::{Request, Server, ok};

/// A judges.toml whose one jury has a judge for each model. `settings` go on every judge.
pub fn config(server: &Server, models: &[&str], settings: &str) -> String {
    let judge = |model: &&str| {
        let url = &server.url;
        format!(
            "[judges.{model}]\nprovider = 'openai-compatible'\nmodel = '{model}'\nbase_url = '{url}/v1'\n{settings}\n"
        )
    };
    format!(
        "version = 1\n{}[juries.scripted]\njudges = {models:?}\n",
        models.iter().map(judge).collect::<String>()
    )
}

pub fn last_message(request: &Request) -> &str {
    request.json["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
}

pub fn completion(message: Value, finish_reason: &str) -> Response {
    let usage = json!({"prompt_tokens": 5000, "completion_tokens": 20});
    ok(
        json!({"model": "/opt/models/served.gguf", "choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}),
    )
}

pub fn says(text: &str) -> Response {
    completion(json!({"content": text}), "stop")
}

pub fn calls(tool: &str, arguments: Value) -> Response {
    let call = json!({"id": "1", "type": "function", "function": {"name": tool, "arguments": arguments.to_string()}});
    completion(json!({"content": null, "tool_calls": [call]}), "tool_calls")
}
