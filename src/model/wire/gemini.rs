//! Google's generateContent.

use serde_json::{Value, json};

use super::{Blocks, Request, call, count, present, texts};
use crate::base::document::items;
use crate::model::{Ending, Reply, Role, Usage};

/// Gemini 3 refuses an earlier call without a signature, and takes this for one that was not kept.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";
const BLOCKS: Blocks = Blocks {
    text: |text| json!({"text": text}),
    call: |_, it| json!({"functionCall": {"name": it.name, "args": it.arguments}, "thoughtSignature": NO_SIGNATURE}),
    result: |_, it| json!({"functionResponse": {"name": it.name, "response": {"output": it.result}}}),
};

pub fn request(request: &Request) -> Value {
    // `parameters` takes only a subset of OpenAPI's schemas; this field takes JSON Schema.
    let functions = request.tools(|tool| json!({"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters}));
    let turn = |(role, parts)| json!({"role": if role == Role::User { "user" } else { "model" }, "parts": parts});
    let settings = request.settings();
    let generation = present(json!({
        "temperature": settings.temperature,
        "thinkingConfig": settings.reasoning.as_ref().map(|level| json!({"thinkingLevel": level.to_uppercase()})),
        "maxOutputTokens": settings.max_output_tokens,
    }));
    present(json!({
        "systemInstruction": {"parts": [{"text": request.prompt.system}]},
        "tools": functions.map(|functions| json!([{"functionDeclarations": functions}])),
        "contents": Value::from_iter(request.alternating(BLOCKS).into_iter().map(turn)),
        "generationConfig": generation,
    }))
}

pub fn reply(body: &Value) -> Option<Reply> {
    let candidate = &body["candidates"][0];
    let ending = match candidate["finishReason"].as_str() {
        _ if body["promptFeedback"]["blockReason"].is_string() => Ending::Refused,
        Some("STOP") | None if candidate.is_object() => Ending::Finished,
        Some("MAX_TOKENS") => Ending::CutOff,
        Some(
            "MALFORMED_FUNCTION_CALL"
            | "MALFORMED_RESPONSE"
            | "UNEXPECTED_TOOL_CALL"
            | "TOO_MANY_TOOL_CALLS",
        ) => Ending::BadCall,
        Some(
            "SAFETY" | "RECITATION" | "LANGUAGE" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII"
            | "MODEL_ARMOR",
        ) => Ending::Refused,
        _ => return None,
    };
    let parts = items(&candidate["content"]["parts"]);
    let usage = &body["usageMetadata"];
    Some(Reply {
        calls: parts
            .clone()
            .filter_map(|part| Some(call(part.get("functionCall")?, "args")))
            .collect(),
        text: texts(parts.filter(|part| part["thought"] != true)),
        ending,
        usage: usage.get("promptTokenCount").map(|input| Usage {
            input_tokens: count(input),
            cached_input_tokens: count(&usage["cachedContentTokenCount"]),
            output_tokens: count(&usage["candidatesTokenCount"])
                + count(&usage["thoughtsTokenCount"]),
            ..Usage::default()
        }),
        served_model: body["modelVersion"].as_str().map(Into::into),
        ..Reply::default()
    })
}
