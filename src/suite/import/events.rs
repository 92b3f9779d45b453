//! What happened in a logged conversation, whichever API or convention recorded it.

use serde_json::Value;

use crate::base::document::{as_text, items, one_or_many};

pub enum Event {
    System(String),
    User(String),
    Said(String),
    Call {
        id: Value,
        name: String,
        arguments: Value,
    },
    Result {
        id: Value,
        text: String,
    },
    /// The user sent something that is not text.
    Media,
}

/// A record holds a request, perhaps with its response beside it, or one message.
pub fn in_record(record: &Value) -> Vec<Event> {
    let holders = ["/request/body", "/request", "/body", "/params", ""];
    let has_turns = |it: &&Value| it["messages"].is_array() || it.get("input").is_some();
    let Some(request) = holders.iter().filter_map(|at| record.pointer(at)).find(has_turns) else {
        return in_message(record.get("message").unwrap_or(record));
    };
    let system = text_of(request.get("system").unwrap_or(&request["instructions"]));
    let turns = one_or_many(request.get("messages").unwrap_or(&request["input"]));
    let response = ["/response/body", "/response", ""]
        .iter()
        .find_map(|at| record.pointer(at))
        .unwrap_or(record);
    let reply =
        response.pointer("/choices/0/message").or(response.get("output")).unwrap_or(response);
    let events = turns
        .flat_map(in_message)
        .chain(one_or_many(reply).filter(|it| it.is_object()).flat_map(in_reply));
    (!system.is_empty()).then_some(Event::System(system)).into_iter().chain(events).collect()
}

fn in_reply(reply: &Value) -> Vec<Event> {
    in_turn(reply, reply["role"].as_str().unwrap_or("assistant"))
}

fn in_message(message: &Value) -> Vec<Event> {
    match (message.as_str(), message["role"].as_str()) {
        (Some(text), _) => vec![Event::User(text.into())],
        (_, Some(role)) => in_turn(message, role),
        // An item of OpenAI's Responses API.
        _ => Vec::from_iter(call_or_result(message)),
    }
}

fn in_turn(message: &Value, role: &str) -> Vec<Event> {
    if let Some(event) = call_or_result(message) {
        return vec![event];
    }
    if ["tool", "function"].contains(&role) && message.get("parts").is_none() {
        return vec![Event::Result {
            id: message["tool_call_id"].clone(),
            text: text_of(&message["content"]),
        }];
    }
    let of_part = |part: &Value| match (role, text_in(part)) {
        _ if let Some(event) = call_or_result(part) => Some(event),
        (_, Some("")) => None,
        ("system" | "developer", Some(text)) => Some(Event::System(text.into())),
        ("user", Some(text)) => Some(Event::User(text.into())),
        ("user", None) => Some(Event::Media),
        (_, text) => text.map(|text| Event::Said(text.into())),
    };
    let parts =
        one_or_many(message.get("parts").unwrap_or(&message["content"])).filter_map(of_part);
    let older_form =
        message.get("function_call").filter(|it| it.is_object()).map(|it| call(&Value::Null, it));
    let calls = items(&message["tool_calls"]).map(|it| call(&it["id"], &it["function"]));
    parts.chain(calls).chain(older_form).collect()
}

fn call_or_result(part: &Value) -> Option<Event> {
    let first = |keys: &[&str]| keys.iter().find_map(|key| part.get(key)).unwrap_or(&Value::Null);
    let id = first(&["call_id", "tool_use_id", "id"]);
    match part["type"].as_str()? {
        "tool_use" | "tool_call" | "function_call" => Some(call(id, part)),
        "tool_result" | "tool_call_response" | "function_call_output" => Some(Event::Result {
            id: id.clone(),
            text: text_of(first(&["content", "response", "result", "output"])),
        }),
        _ => None,
    }
}

fn call(id: &Value, function: &Value) -> Event {
    let arguments = function.get("arguments").unwrap_or(&function["input"]).clone();
    Event::Call { id: id.clone(), name: as_text(&function["name"]), arguments }
}

fn text_in(part: &Value) -> Option<&str> {
    let is_text = part["type"].as_str().is_some_and(|kind| kind.ends_with("text"));
    part.as_str().or(part["text"].as_str().or(part["content"].as_str()).filter(|_| is_text))
}

/// Blocks of text are joined, and anything else is JSON.
fn text_of(content: &Value) -> String {
    let texts = one_or_many(content).map(text_in).collect::<Option<Vec<_>>>();
    texts.map_or_else(|| content.to_string(), |texts| texts.join("\n"))
}
