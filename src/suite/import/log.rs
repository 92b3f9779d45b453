//! Logged conversations. Each request of the user becomes a task that expects what the agent then did.

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value, json};

use super::events::{self, Event};
use super::{Draft, calls, spans};
use crate::base::digest;
use crate::model::Call;
use crate::surface::Surface;

/// How many of the exchanges before a request its task keeps.
const MOST_EARLIER: usize = 5;

/// With its place in the file.
pub type Conversation = (String, Vec<Event>);

/// One request of the user, and all up to the next.
#[derive(Default)]
struct Exchange {
    request: Vec<String>,
    has_media: bool,
    calls: Vec<Logged>,
    /// Whether some call came after another's result.
    is_ordered: bool,
    /// What the agent said last.
    said: Option<String>,
}

struct Logged {
    id: Value,
    call: Call,
    result: Option<String>,
}

pub fn conversations(records: &[(String, &Value)]) -> Vec<Conversation> {
    let is_message = |it: &Value| it["role"].is_string() || it["message"]["role"].is_string();
    let of_record = |(place, record): &(String, &Value)| {
        let all = match (spans::records(record), record) {
            (spans, _) if !spans.is_empty() => spans.iter().map(events::in_record).collect(),
            (_, Value::Array(messages)) => {
                vec![messages.iter().flat_map(events::in_record).collect()]
            }
            _ => vec![events::in_record(record)],
        };
        all.into_iter().map(|events| (place.clone(), events)).collect_vec()
    };
    let mut all = records.iter().flat_map(of_record).collect_vec();
    // Then the file is one conversation, with a message in each record.
    if records.iter().any(|(_, it)| is_message(it)) {
        all = vec![(
            "the conversation".into(),
            all.into_iter().flat_map(|(_, events)| events).collect(),
        )];
    }
    all.retain(|(_, events)| events.iter().any(|event| matches!(event, Event::User(_))));
    all
}

/// A log of requests repeats each conversation so far, so the fullest form of each exchange is taken.
pub(super) fn drafts(conversations: &[Conversation], surface: &Surface) -> Vec<Draft> {
    let mut drafts = IndexMap::<_, ((usize, bool), Draft)>::new();
    for (place, events) in conversations {
        let system = events
            .iter()
            .filter_map(|it| if let Event::System(text) = it { Some(text) } else { None });
        let (system, all) = (system.unique().join("\n\n"), exchanges(events, surface));
        let mut key = digest::of_bytes(&system);
        for (index, exchange) in all.iter().enumerate() {
            key = digest::of_json(&(&key, &exchange.request));
            let fullness = (exchange.calls.len(), exchange.said.is_some());
            if drafts.get(&key).is_none_or(|(best, _)| *best < fullness) {
                let place = format!("{place}, turn {}", index + 1);
                let draft =
                    Draft::of(place, |changes| exchange.task(&system, &all[..index], changes));
                drafts.insert(key.clone(), (fullness, draft));
            }
        }
    }
    drafts.into_values().map(|(_, draft)| draft).collect()
}

fn exchanges(events: &[Event], surface: &Surface) -> Vec<Exchange> {
    let mut all = Vec::<Exchange>::new();
    for event in events {
        let is_answered = all.last().is_none_or(|it| it.said.is_some() || !it.calls.is_empty());
        if is_answered && matches!(event, Event::User(_) | Event::Media) {
            all.push(Exchange::default());
        }
        let Some(last) = all.last_mut() else { continue };
        match event {
            Event::System(_) => {}
            Event::User(text) => last.request.push(text.clone()),
            Event::Media => last.has_media = true,
            Event::Said(text) => last.said = Some(text.clone()),
            Event::Call { id, name, arguments } => {
                last.is_ordered |= last.calls.iter().any(|it| it.result.is_some());
                let call =
                    Call { name: declared_name(name, surface), arguments: arguments.clone() };
                last.calls.push(Logged { id: id.clone(), call, result: None });
                last.said = None;
            }
            Event::Result { id, text } => {
                let open = last
                    .calls
                    .iter_mut()
                    .find(|it| it.result.is_none() && (it.id == *id || id.is_null()));
                open.into_iter().for_each(|it| it.result = Some(text.clone()));
            }
        }
    }
    all
}

/// Clients put the server's name in front.
fn declared_name(logged: &str, surface: &Surface) -> String {
    let is_it = |name: &&str| {
        logged.strip_suffix(name).is_some_and(|start| start.is_empty() || start.ends_with("__"))
    };
    surface.tool_names().filter(is_it).max_by_key(|name| name.len()).unwrap_or(logged).into()
}

impl Exchange {
    fn task(
        &self,
        system: &str,
        earlier: &[Self],
        changes: &mut Vec<String>,
    ) -> Result<Value, String> {
        if self.has_media {
            return Err("the request holds more than text".into());
        }
        if self.calls.is_empty() && self.said.is_none() {
            return Err("the log does not hold the reply".into());
        }
        let step = |it: &Logged| {
            let arguments = it
                .call
                .parsed_arguments()
                .ok_or("the arguments of a logged call cannot be read")?;
            Ok(
                json!({"tool": it.call.name, "arguments": calls::literal(&arguments.into()), "result": it.result}),
            )
        };
        let expect = calls::of_steps(
            self.calls.iter().map(step).collect::<Result<_, String>>()?,
            self.is_ordered,
        );
        let dropped = earlier.len().saturating_sub(MOST_EARLIER);
        changes.extend((dropped > 0).then(|| {
            format!("only the last {MOST_EARLIER} exchanges before the request were kept")
        }));
        changes.push("the expected call is what was logged, and is not known to be right".into());
        let messages = earlier[dropped..].iter().flat_map(Self::messages).collect_vec();
        Ok(
            json!({"request": self.request.join("\n\n"), "expect": expect, "system": system, "messages": messages,
            "other_arguments": "ignore", "observed": true}),
        )
    }

    fn messages(&self) -> Vec<Value> {
        let request =
            if self.request.is_empty() { "(not text)".into() } else { self.request.join("\n\n") };
        let mut all = vec![json!({"role": "user", "content": request})];
        for (Logged { call, result, .. }, id) in
            self.calls.iter().zip((1..).map(|it| format!("call{it}")))
        {
            let arguments = json!(call.parsed_arguments().unwrap_or_default()).to_string();
            let call = json!({"id": id, "type": "function", "function": {"name": call.name, "arguments": arguments}});
            all.push(json!({"role": "assistant", "tool_calls": [call]}));
            all.push(json!({"role": "tool", "tool_call_id": id, "content": result.as_deref().unwrap_or("(not logged)")}));
        }
        all.extend(
            self.said
                .iter()
                .filter(|it| !it.trim().is_empty())
                .map(|it| json!({"role": "assistant", "content": it})),
        );
        all
    }
}
