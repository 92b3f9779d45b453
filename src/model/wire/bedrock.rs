//! Amazon Bedrock's Converse.

use serde_json::{Value, json};

use super::{Blocks, Request, call, present, texts, usage_in_parts};
use crate::base::document::items;
use crate::model::{Ending, Reply};

const BLOCKS: Blocks = Blocks {
    text: |text| json!({"text": text}),
    call: |id, it| json!({"toolUse": {"toolUseId": id, "name": it.name, "input": it.arguments}}),
    result: |id, it| json!({"toolResult": {"toolUseId": id, "content": [{"text": it.result}]}}),
};

pub fn request(request: &Request) -> Value {
    let tools = request.tools(|tool| {
        // An empty description is refused.
        let description = Some(&tool.description).filter(|text| !text.is_empty());
        json!({"toolSpec": present(json!({"name": tool.name, "description": description, "inputSchema": {"json": tool.parameters}}))})
    });
    let caches = request.tuning.sends_hints
        && ["claude", "nova"].iter().any(|family| request.model.contains(family));
    let cache_point = caches.then(|| json!({"cachePoint": {"type": "default"}}));
    let settings = request.settings();
    let turn = |(role, blocks)| json!({"role": role, "content": blocks});
    present(json!({
        "toolConfig": tools.map(|tools| json!({"tools": tools})),
        "system": Value::from_iter([json!({"text": request.prompt.system})].into_iter().chain(cache_point)),
        "messages": Value::from_iter(request.alternating(BLOCKS).into_iter().map(turn)),
        "inferenceConfig": present(json!({"temperature": settings.temperature, "maxTokens": settings.max_output_tokens})),
        "outputConfig": settings.reasoning.as_ref().map(|effort| json!({"effort": effort})),
    }))
}

pub fn reply(body: &Value) -> Option<Reply> {
    let ending = match body["stopReason"].as_str()? {
        "max_tokens" | "model_context_window_exceeded" => Ending::CutOff,
        "guardrail_intervened" | "content_filtered" => Ending::Refused,
        "malformed_tool_use" | "malformed_model_output" => Ending::BadCall,
        _ => Ending::Finished,
    };
    let blocks = items(&body["output"]["message"]["content"]);
    Some(Reply {
        calls: blocks
            .clone()
            .filter_map(|block| Some(call(block.get("toolUse")?, "input")))
            .collect(),
        text: texts(blocks),
        ending,
        usage: usage_in_parts(
            &body["usage"],
            ["inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens", "outputTokens"],
        ),
        ..Reply::default()
    })
}
