//! Earlier calls and their results, as each vendor wants them written.

use serde_json::Value;

use super::Api;

/// The result of each earlier call, or what the vendor would refuse.
pub fn results(api: Api, turns: &[Value]) -> Result<Vec<String>, String> {
    let (mut open, mut results) = (Vec::<&Value>::new(), Vec::new());
    for (index, turn) in turns.iter().enumerate() {
        let is_strict = [Api::Anthropic, Api::Gemini, Api::Bedrock].contains(&api);
        if is_strict && (turn["role"] == "user") != (index % 2 == 0) {
            return Err("roles must alternate, and the user starts".into());
        }
        let blocks =
            ["content", "parts", "tool_calls"].into_iter().filter_map(|it| turn[it].as_array());
        let parts = Vec::from_iter(blocks.flatten().chain([turn]));
        let answered = Vec::from_iter(parts.iter().filter_map(|part| result(api, part)));
        if answered.is_empty() && !open.is_empty() && turn["type"] != "function_call" {
            return Err("a call has no result in the next turn".into());
        }
        for (key, text) in answered {
            let at = open.iter().position(|it| *it == key).ok_or("a result follows no call")?;
            open.remove(at);
            results
                .push(text.as_str().filter(|it| !it.is_empty()).ok_or("a result is empty")?.into());
        }
        for (key, is_well_formed) in parts.iter().filter_map(|part| call(api, part)) {
            if !is_well_formed || !key.is_string() {
                return Err("a call is malformed".into());
            }
            open.push(key);
        }
    }
    if open.is_empty() { Ok(results) } else { Err("a call has no result".into()) }
}

/// What its result will name it by, and whether the rest of it is in order.
fn call(api: Api, part: &Value) -> Option<(&Value, bool)> {
    let is_short_id = |id: &Value| {
        id.as_str().is_some_and(|id| id.len() == 9 && id.chars().all(char::is_alphanumeric))
    };
    match api {
        Api::Chat => part
            .get("function")
            .map(|it| (&part["id"], it["arguments"].is_string() && is_short_id(&part["id"]))),
        Api::Ollama => part.get("function").map(|it| (&it["name"], it["arguments"].is_object())),
        Api::Responses => (part["type"] == "function_call")
            .then(|| (&part["call_id"], part["arguments"].is_string())),
        Api::Anthropic => {
            (part["type"] == "tool_use").then(|| (&part["id"], part["input"].is_object()))
        }
        Api::Gemini => {
            part.get("functionCall").map(|it| (&it["name"], part["thoughtSignature"].is_string()))
        }
        Api::Bedrock => part.get("toolUse").map(|it| (&it["toolUseId"], it["input"].is_object())),
    }
}

/// What it names its call by, and its text.
fn result(api: Api, part: &Value) -> Option<(&Value, &Value)> {
    match api {
        Api::Chat => (part["role"] == "tool").then(|| (&part["tool_call_id"], &part["content"])),
        Api::Ollama => (part["role"] == "tool").then(|| (&part["tool_name"], &part["content"])),
        Api::Responses => {
            (part["type"] == "function_call_output").then(|| (&part["call_id"], &part["output"]))
        }
        Api::Anthropic => {
            (part["type"] == "tool_result").then(|| (&part["tool_use_id"], &part["content"]))
        }
        Api::Gemini => {
            part.get("functionResponse").map(|it| (&it["name"], &it["response"]["output"]))
        }
        Api::Bedrock => {
            part.get("toolResult").map(|it| (&it["toolUseId"], &it["content"][0]["text"]))
        }
    }
}
