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

use super::{Request, call, count, items, present, texts};
use crate::model::{Call, Ending, Reply, ToolSpec, Usage};

pub fn request(request: &Request) -> Value {
    let Request { model, prompt, user, tuning, .. } = request;
    let turn = |(is_user, text): (bool, &str)| {
        if is_user { Message::User(text.into()) } else { Assistant::from(text).into() }
    };
    let has_tools = !prompt.tools.is_empty();
    let mut body = json!(CreateChatCompletionRequest {
        model: model.to_string(),
        messages: [Message::System(prompt.system.as_str().into())]
            .into_iter()
            .chain(prompt.turns(user).map(turn))
            .collect(),
        tools: has_tools.then(|| prompt.tools.iter().map(tool).collect()),
        tool_choice: (has_tools && tuning.sends_hints)
            .then_some(ChatCompletionToolChoiceOption::Mode(ToolChoiceOptions::Auto)),
        ..Default::default()
    });
    body["temperature"] = json!(tuning.settings.temperature);
    body["reasoning_effort"] = json!(tuning.settings.reasoning);
    body[tuning.cap_field] = json!(tuning.settings.max_output_tokens);
    present(body)
}

pub(super) fn tool(spec: &ToolSpec) -> ChatCompletionTools {
    let function = FunctionObject {
        name: spec.name.clone(),
        description: Some(spec.description.clone()),
        parameters: Some(spec.parameters.clone()),
        strict: None,
    };
    ChatCompletionTools::Function(ChatCompletionTool { function })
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
