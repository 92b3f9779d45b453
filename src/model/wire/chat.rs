//! OpenAI's chat completions, and the many servers that copy them.

use serde_json::{Value, json};

use super::{Request, call, count, present, texts};
use crate::base::document::items;
use crate::model::{Call, Ending, Reply, ToolSpec, Usage};

/// The order of the fields is part of the cache's keys.
pub fn request(request: &Request) -> Value {
    let Request { model, prompt, tuning, .. } = request;
    present(json!({
        "messages": request.chat_messages(
            |id, it| json!({"id": id, "type": "function", "function": {"name": it.name, "arguments": json!(it.arguments).to_string()}}),
            |id, it| json!({"role": "tool", "tool_call_id": id, "content": it.result}),
        ),
        "model": model,
        "tools": request.tools(tool),
        "tool_choice": (!prompt.tools.is_empty() && tuning.sends_hints).then_some("auto"),
        "temperature": tuning.settings.temperature,
        "top_p": tuning.sends_top_p.then_some(1),
        "reasoning_effort": tuning.settings.reasoning,
        tuning.cap_field: tuning.settings.max_output_tokens,
    }))
}

pub(super) fn tool(spec: &ToolSpec) -> Value {
    json!({"type": "function", "function": spec})
}

pub fn reply(body: &Value) -> Option<Reply> {
    let choice = &body["choices"][0];
    let message = choice.get("message").filter(|_| choice["error"].is_null())?;
    let refusal = message["refusal"].as_str().filter(|text| !text.is_empty());
    let content =
        message["content"].as_str().map_or_else(|| texts(items(&message["content"])), Into::into);
    let ending = match choice["finish_reason"].as_str() {
        Some("error" | "insufficient_system_resource") => return None,
        Some("length" | "model_length") => Ending::CutOff,
        Some("content_filter") => Ending::Refused,
        _ if refusal.is_some() => Ending::Refused,
        _ => Ending::Finished,
    };
    Some(Reply {
        calls: calls(message),
        text: refusal.map_or(content, Into::into),
        ending,
        usage: usage(&body["usage"]),
        served_model: body["model"].as_str().map(Into::into),
        ..Reply::default()
    })
}

pub(super) fn calls(message: &Value) -> Vec<Call> {
    let functions = items(&message["tool_calls"]).map(|call| &call["function"]);
    let older_form = message.get("function_call").filter(|call| call.is_object());
    functions.chain(older_form).map(|function| call(function, "arguments")).collect()
}

fn usage(usage: &Value) -> Option<Usage> {
    let (input_tokens, details) =
        (count(usage.get("prompt_tokens")?), &usage["prompt_tokens_details"]);
    Some(Usage {
        input_tokens,
        cached_input_tokens: count(&details["cached_tokens"])
            .max(count(&usage["prompt_cache_hit_tokens"])),
        cache_write_tokens: count(&details["cache_write_tokens"]),
        // xAI counts reasoning in the total only.
        output_tokens: count(&usage["completion_tokens"])
            .max(count(&usage["total_tokens"]).saturating_sub(input_tokens)),
        cost: usage["cost"].as_f64().filter(|cost| *cost >= 0.0),
    })
}
