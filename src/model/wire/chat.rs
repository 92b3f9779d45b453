//! OpenAI's chat completions, and the many servers that copy them.
//!
//! Requests are built from async-openai's types. Replies are read loosely, because its reply
//! types reject what compatible servers commonly send, such as arguments as an object.

use async_openai::types::chat::{
    ChatCompletionRequestAssistantMessage as Assistant, ChatCompletionRequestMessage as Message,
    ChatCompletionTool, ChatCompletionToolChoiceOption, ChatCompletionTools,
    CreateChatCompletionRequest, FunctionObject, ToolChoiceOptions,
};
use serde_json::{Value, json};

use crate::model::{Call, Ending, Prompt, Reply, Settings, ToolSpec, Usage};

pub fn request(model: &str, prompt: &Prompt, settings: &Settings) -> Value {
    let mut messages = vec![Message::System(prompt.system.into())];
    for &(user, answer) in prompt.examples {
        messages.extend([Message::User(user.into()), Assistant::from(answer).into()]);
    }
    messages.push(Message::User(prompt.user.as_str().into()));
    let has_tools = !prompt.tools.is_empty();
    let mut body = json!(CreateChatCompletionRequest {
        model: model.into(),
        messages,
        tools: has_tools.then(|| prompt.tools.iter().map(tool).collect()),
        tool_choice: has_tools
            .then_some(ChatCompletionToolChoiceOption::Mode(ToolChoiceOptions::Auto)),
        ..Default::default()
    });
    let optional = [
        ("temperature", json!(settings.temperature)),
        ("reasoning_effort", json!(settings.reasoning)),
        ("max_tokens", json!(settings.max_output_tokens)),
    ];
    for (field, value) in optional.into_iter().filter(|(_, value)| !value.is_null()) {
        body[field] = value;
    }
    body
}

fn tool(spec: &ToolSpec) -> ChatCompletionTools {
    let function = FunctionObject {
        name: spec.name.clone(),
        description: Some(spec.description.clone()),
        parameters: Some(spec.parameters.clone()),
        strict: None,
    };
    ChatCompletionTools::Function(ChatCompletionTool { function })
}

/// `None` when the body is not a completion at all.
pub fn reply(body: &Value) -> Option<Reply> {
    let choice = &body["choices"][0];
    let message = choice.get("message")?;
    let functions =
        message["tool_calls"].as_array().into_iter().flatten().map(|call| &call["function"]);
    let calls = functions.chain(message.get("function_call").filter(|call| call.is_object()));
    let refusal = message["refusal"].as_str().filter(|text| !text.is_empty());
    let ending = match choice["finish_reason"].as_str() {
        Some("error" | "insufficient_system_resource") => return None,
        Some("length" | "model_length") => Ending::CutOff,
        Some("content_filter") => Ending::Refused,
        _ if refusal.is_some() => Ending::Refused,
        _ => Ending::Finished,
    };
    let usage = &body["usage"];
    Some(Reply {
        calls: calls
            .map(|function| Call {
                name: function["name"].as_str().unwrap_or_default().into(),
                arguments: function["arguments"].clone(),
            })
            .collect(),
        text: refusal.map_or_else(|| text(&message["content"]), Into::into),
        ending,
        usage: usage["prompt_tokens"].as_u64().map(|input_tokens| Usage {
            input_tokens,
            output_tokens: usage["completion_tokens"].as_u64().unwrap_or(0),
        }),
        served_model: body["model"].as_str().map(Into::into),
    })
}

fn text(content: &Value) -> String {
    match content {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        _ => content.as_str().unwrap_or_default().into(),
    }
}
