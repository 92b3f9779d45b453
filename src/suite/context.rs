//! What a task tells a judge besides the request: a system prompt, the date and earlier turns.

use serde_json::Value;

use super::Task;
use crate::base::document::{as_text, items, one_or_many};
use crate::model::{Call, Message, PastCall, Role};

#[derive(Default)]
pub struct Context {
    /// Paragraphs for the system prompt.
    pub system: Vec<String>,
    pub turns: Vec<Message>,
}

/// The position of a message, and what is wrong with it.
pub type Fault = (usize, String);

impl Context {
    /// A task that was read has no faults. One from another scanner's report loses the part that has.
    pub fn of(task: &Task) -> Self {
        let mut context = Self::of_messages(&task.messages).unwrap_or_default();
        context.system.splice(..0, task.system.clone());
        context.system.extend(task.now.as_deref().and_then(date_line));
        context
    }

    /// From chat-completions messages. Each call has to have its result before the next turn.
    pub fn of_messages(messages: &[Value]) -> Result<Self, Fault> {
        let (mut context, mut rest) = (Self::default(), messages.iter().enumerate().peekable());
        while let Some((at, message)) = rest.next() {
            let text = text_of(message).map_err(|cause| (at, cause))?;
            let asked = Vec::from_iter(items(&message["tool_calls"]));
            match message["role"].as_str() {
                Some("tool") => return Err((at, "is a result that follows no call".into())),
                Some("system" | "developer" | "user" | "assistant")
                    if text.trim().is_empty() && asked.is_empty() =>
                {
                    return Err((at, "has no `content`".into()));
                }
                Some("system" | "developer") => context.system.push(text),
                Some("user") => context.turns.push(Message::user(&text)),
                Some("assistant") => {
                    let results =
                        std::iter::from_fn(|| rest.next_if(|(_, it)| it["role"] == "tool"));
                    let mut results = Vec::from_iter(results);
                    let calls = asked.into_iter().map(|call| past_call(call, at, &mut results));
                    let calls = calls.collect::<Result<_, _>>()?;
                    if let Some((at, _)) = results.first() {
                        return Err((*at, "is a result that follows no call".into()));
                    }
                    context.turns.push(Message { role: Role::Assistant, text, calls });
                }
                _ => return Err((at, "needs the `role` system, user, assistant or tool".into())),
            }
        }
        Ok(context)
    }
}

/// Takes its result out of `results`: the one with its id, or else the next one without an id.
fn past_call(
    call: &Value,
    at: usize,
    results: &mut Vec<(usize, &Value)>,
) -> Result<PastCall, Fault> {
    let function = call.get("function").unwrap_or(call);
    let name = function["name"].as_str().ok_or((at, "has a call with no `name`".into()))?;
    let sent = Call { name: name.into(), arguments: function["arguments"].clone() };
    let arguments = sent.parsed_arguments();
    let arguments =
        arguments.ok_or((at, "has a call whose `arguments` are not a JSON object".into()))?;
    let with_id = |id: &Value| results.iter().position(|(_, it)| it["tool_call_id"] == *id);
    let position = with_id(&call["id"]).or_else(|| with_id(&Value::Null));
    let lacking = "has a call that no message with the role `tool` answers";
    let (_, result) = results.remove(position.ok_or((at, lacking.into()))?);
    // A typed result is often JSON itself.
    let result = text_of(result).unwrap_or_else(|_| as_text(&result["content"]));
    Ok(PastCall {
        name: sent.name,
        arguments,
        result: if result.is_empty() { "(empty)".into() } else { result },
    })
}

fn text_of(message: &Value) -> Result<String, String> {
    let text = |part: &Value| {
        let text = part.as_str().or(part["text"].as_str()).map(String::from);
        text.ok_or_else(|| "has `content` that is not text".to_owned())
    };
    Ok(one_or_many(&message["content"]).map(text).collect::<Result<Vec<_>, _>>()?.join("\n"))
}

/// `None` unless it is a date, or a date and a time, in RFC 3339.
pub fn date_line(now: &str) -> Option<String> {
    let day = now.parse::<jiff::civil::Date>().ok().or_else(|| {
        now.parse::<jiff::Timestamp>().ok()?;
        now.get(..10)?.parse().ok()
    })?;
    // Models are poor at working out the day of the week.
    Some(format!("It is now {now}, a {}.", day.strftime("%A")))
}
