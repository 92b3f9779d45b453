//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::{Blocks, Request, call, present, texts, usage_in_parts};
use crate::model::{Ending, Reply};

const BLOCKS: Blocks = Blocks {
    text: |text| json!({"type": "text", "text": text}),
    call: |id, it| json!({"type": "tool_use", "id": id, "name": it.name, "input": it.arguments}),
    result: |id, it| json!({"type": "tool_result", "tool_use_id": id, "content": it.result}),
};

pub fn request(request: &Request) -> Value {
    // Tools come before the system prompt in the cached prefix, so this one mark covers both.
    let cache_control = request.tuning.sends_hints.then(|| json!({"type": "ephemeral"}));
    let system = present(
        json!({"type": "text", "text": request.prompt.system, "cache_control": cache_control}),
    );
    let settings = request.settings();
    let is_thoughtless = settings.reasoning.as_deref() == Some("none");
    let messages =
        request.alternating(BLOCKS).into_iter().map(|(role, blocks)| match &blocks[..] {
            [only] if only["type"] == "text" => json!({"role": role, "content": only["text"]}),
            _ => json!({"role": role, "content": blocks}),
        });
    present(json!({
        "model": request.model,
        "tools": request.tools(|tool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})),
        "system": [system],
        "messages": Value::from_iter(messages),
        "temperature": settings.temperature,
        "output_config": settings.reasoning.as_ref().filter(|_| !is_thoughtless).map(|effort| json!({"effort": effort})),
        "thinking": is_thoughtless.then(|| json!({"type": "disabled"})),
        "max_tokens": settings.max_output_tokens,
    }))
}

pub fn reply(body: &Value) -> Option<Reply> {
    let blocks = body["content"].as_array()?;
    let ending = match body["stop_reason"].as_str() {
        Some("max_tokens" | "model_context_window_exceeded" | "pause_turn") => Ending::CutOff,
        Some("refusal") => Ending::Refused,
        Some("schema_enforcement_failed") => Ending::BadCall,
        _ => Ending::Finished,
    };
    Some(Reply {
        calls: blocks
            .iter()
            .filter(|block| block["type"] == "tool_use")
            .map(|block| call(block, "input"))
            .collect(),
        text: texts(blocks.iter()),
        ending,
        usage: usage_in_parts(
            &body["usage"],
            [
                "input_tokens",
                "cache_read_input_tokens",
                "cache_creation_input_tokens",
                "output_tokens",
            ],
        ),
        served_model: body["model"].as_str().map(Into::into),
        ..Reply::default()
    })
}
