//! OpenAI's Responses API.

use serde_json::{Value, json};

use super::{Request, call, count, present, texts};
use crate::base::document::items;
use crate::model::{Ending, Reply, Usage};

pub fn request(request: &Request) -> Value {
    // Left out, `strict` may make every optional parameter required.
    let tools = request.tools(|tool| {
        json!({"type": "function", "name": tool.name, "description": tool.description, "parameters": tool.parameters, "strict": false})
    });
    let settings = request.settings();
    present(json!({
        "model": request.model,
        "instructions": request.prompt.system,
        "tools": tools,
        "input": input(request),
        "temperature": settings.temperature,
        "reasoning": settings.reasoning.as_ref().map(|effort| json!({"effort": effort})),
        "max_output_tokens": settings.max_output_tokens,
        // By default the provider keeps the request, and with it a private surface.
        "store": false,
    }))
}

fn input(request: &Request) -> Vec<Value> {
    let mut items = Vec::new();
    for (turn, calls) in request.turns() {
        if !turn.text.is_empty() || calls.is_empty() {
            items.push(json!({"role": turn.role, "content": turn.text}));
        }
        items.extend(calls.iter().map(|(id, it)| {
            json!({"type": "function_call", "call_id": id, "name": it.name, "arguments": json!(it.arguments).to_string()})
        }));
        items.extend(calls.iter().map(
            |(id, it)| json!({"type": "function_call_output", "call_id": id, "output": it.result}),
        ));
    }
    items
}

pub fn reply(body: &Value) -> Option<Reply> {
    let output = body["output"].as_array().filter(|_| body["error"].is_null())?;
    let of_type = |kind: &'static str| output.iter().filter(move |item| item["type"] == kind);
    let parts = of_type("message").flat_map(|message| items(&message["content"]));
    let ending = match (body["status"].as_str(), body["incomplete_details"]["reason"].as_str()) {
        (_, Some("content_filter")) => Ending::Refused,
        (Some("incomplete"), _) => Ending::CutOff,
        (Some("completed") | None, _) => Ending::Finished,
        _ => return None,
    };
    let (usage, details) = (&body["usage"], &body["usage"]["input_tokens_details"]);
    Some(Reply {
        calls: of_type("function_call").map(|item| call(item, "arguments")).collect(),
        text: texts(parts),
        ending,
        usage: usage.get("input_tokens").map(|input| Usage {
            input_tokens: count(input),
            cached_input_tokens: count(&details["cached_tokens"]),
            cache_write_tokens: count(&details["cache_write_tokens"]),
            output_tokens: count(&usage["output_tokens"]),
            cost: None,
        }),
        served_model: body["model"].as_str().map(Into::into),
        ..Reply::default()
    })
}
