//! Each vendor's way of saying the same thing.

use axum::response::Response;
use serde_json::{Value, json};

use super::Api;
use crate::support::http::{ok, status};

#[derive(Clone, Debug)]
pub enum Say {
    Call(String, Value),
    Text(&'static str),
    Refusal,
    CutOff,
    BadCall,
}

/// Of the input, 100 tokens come from the prompt cache. The output is 30 tokens, 10 of them reasoning.
pub fn encode(api: Api, say: Say, input: usize) -> Response {
    let (text, call) = match &say {
        Say::Call(name, arguments) => (None, Some((name, arguments))),
        Say::Text(text) => (Some(*text), None),
        Say::CutOff => (Some("I would"), None),
        Say::Refusal | Say::BadCall => (None, None),
    };
    let ending = |[finished, refusal, cut_off, bad_call]: [&'static str; 4]| match say {
        Say::Call(..) | Say::Text(_) => finished,
        Say::Refusal => refusal,
        Say::CutOff => cut_off,
        Say::BadCall => bad_call,
    };
    let parts =
        |thought: Value, of_text: fn(&str) -> Value, of_call: fn(&String, &Value) -> Value| {
            Value::from_iter(
                [
                    Some(thought),
                    text.map(of_text),
                    call.map(|(name, arguments)| of_call(name, arguments)),
                ]
                .into_iter()
                .flatten(),
            )
        };
    ok(match (api, &say) {
        (Api::Chat | Api::Responses, Say::BadCall) => {
            return status(400, json!({"error": {"code": "tool_use_failed"}}));
        }
        (Api::Ollama, Say::BadCall) => {
            return status(500, json!({"error": "error parsing tool call: raw='{'"}));
        }
        (Api::Chat, _) => json!({
            "choices": [{
                "finish_reason": ending(["stop", "content_filter", "length", ""]),
                "message": {"content": text, "tool_calls": call.map(|(name, arguments)| [json!({"function": {"name": name, "arguments": arguments.to_string()}})])},
            }],
            "usage": {"prompt_tokens": input, "completion_tokens": 20, "total_tokens": input + 30, "prompt_tokens_details": {"cached_tokens": 100}},
        }),
        (Api::Responses, _) => json!({
            "status": ending(["completed", "incomplete", "incomplete", ""]),
            "incomplete_details": {"reason": ending(["", "content_filter", "max_output_tokens", ""])},
            "output": parts(
                json!({"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm."}]}),
                |text| json!({"type": "message", "content": [{"type": "output_text", "text": text}]}),
                |name, arguments| json!({"type": "function_call", "name": name, "arguments": arguments.to_string()}),
            ),
            "usage": {"input_tokens": input, "output_tokens": 30, "input_tokens_details": {"cached_tokens": 100}},
        }),
        (Api::Anthropic, _) => json!({
            "stop_reason": ending(["end_turn", "refusal", "max_tokens", "schema_enforcement_failed"]),
            "content": parts(
                json!({"type": "thinking", "thinking": "Hm."}),
                |text| json!({"type": "text", "text": text}),
                |name, arguments| json!({"type": "tool_use", "name": name, "input": arguments}),
            ),
            "usage": {"input_tokens": input - 100, "cache_read_input_tokens": 100, "output_tokens": 30},
        }),
        (Api::Gemini, _) => json!({
            "candidates": [{
                "finishReason": ending(["STOP", "SAFETY", "MAX_TOKENS", "MALFORMED_FUNCTION_CALL"]),
                "content": {"parts": parts(
                    json!({"thought": true, "text": "Hm."}),
                    |text| json!({"text": text}),
                    |name, arguments| json!({"functionCall": {"name": name, "args": arguments}}),
                )},
            }],
            "usageMetadata": {"promptTokenCount": input, "cachedContentTokenCount": 100, "candidatesTokenCount": 20, "thoughtsTokenCount": 10},
        }),
        (Api::Bedrock, _) => json!({
            "stopReason": ending(["end_turn", "guardrail_intervened", "max_tokens", "malformed_tool_use"]),
            "output": {"message": {"content": parts(
                json!({"reasoningContent": {"reasoningText": {"text": "Hm."}}}),
                |text| json!({"text": text}),
                |name, arguments| json!({"toolUse": {"name": name, "input": arguments}}),
            )}},
            "usage": {"inputTokens": input - 100, "cacheReadInputTokens": 100, "outputTokens": 30},
        }),
        (Api::Ollama, _) => json!({
            "done": true,
            "done_reason": ending(["stop", "stop", "length", ""]),
            "message": {
                "content": text.unwrap_or(ending(["", "I will not.", "", ""])),
                "tool_calls": call.map(|(name, arguments)| [json!({"function": {"name": name, "arguments": arguments}})]),
            },
            "prompt_eval_count": input,
            "eval_count": 30,
        }),
    })
}
