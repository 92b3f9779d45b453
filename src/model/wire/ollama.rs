//! Ollama's own chat API, which unlike its OpenAI one lets a request set the context size.

use serde_json::{Value, json};

use super::{Request, chat, count, present};
use crate::model::{Ending, Reply, Usage};

pub fn request(request: &Request) -> Value {
    let settings = request.settings();

    let think = settings
        .reasoning
        .as_deref()
        .map(|effort| if effort == "none" { json!(false) } else { json!(effort) });
    present(json!({
        "model": request.model,
        "tools": request.tools(chat::tool),
        "messages": request.chat_messages(
            |_, it| json!({"function": {"name": it.name, "arguments": it.arguments}}),
            |_, it| json!({"role": "tool", "tool_name": it.name, "content": it.result}),
        ),
        "options": present(json!({"temperature": settings.temperature, "num_predict": settings.max_output_tokens, "num_ctx": request.context_tokens})),
        "think": think,
        "stream": false,
        // An error, rather than a prompt that silently loses its first tools.
        "truncate": false,
        "shift": false,
    }))
}

pub fn reply(body: &Value) -> Option<Reply> {
    let message = body.get("message").filter(|_| body["done"] != false)?;
    Some(Reply {
        calls: chat::calls(message),
        text: message["content"].as_str().unwrap_or_default().into(),
        ending: if body["done_reason"] == "length" { Ending::CutOff } else { Ending::Finished },
        usage: body.get("prompt_eval_count").map(|input| Usage {
            input_tokens: count(input),
            output_tokens: count(&body["eval_count"]),
            ..Usage::default()
        }),
        served_model: body["model"].as_str().map(Into::into),
        ..Reply::default()
    })
}
