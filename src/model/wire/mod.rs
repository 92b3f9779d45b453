//! One thin adapter for each wire protocol: a request out, a reply in, and nothing else.

mod anthropic;
mod bedrock;
mod chat;
mod gemini;
mod ollama;
mod responses;

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Call, Message, PastCall, Prompt, Reply, Role, Settings, Usage};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    Chat,
    Responses,
    Anthropic,
    Gemini,
    Bedrock,
    Ollama,
}

pub struct Request<'a> {
    pub model: &'a str,
    pub prompt: &'a Prompt,
    pub messages: &'a [Message],
    pub tuning: &'a Tuning,
    pub context_tokens: usize,
}

/// The parts of a request that are given up or changed when a provider refuses them.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    pub settings: Settings,
    /// Chat completions have two names for the output cap, and most servers know only one.
    pub cap_field: &'static str,
    pub has_switched_cap: bool,
    /// Fields that ask for prompt caching and the like, and that change no answer.
    pub sends_hints: bool,
    /// Further such fields, which are no part of a request's key in the cache.
    pub has_extras: bool,
    /// Mistral takes temperature 0 only beside `top_p` 1.
    pub sends_top_p: bool,
}

impl Tuning {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            cap_field: "max_tokens",
            has_switched_cap: false,
            sends_hints: true,
            has_extras: false,
            sends_top_p: false,
        }
    }
}

impl Protocol {
    pub const ALL: [Self; 6] =
        [Self::Chat, Self::Responses, Self::Anthropic, Self::Gemini, Self::Bedrock, Self::Ollama];

    pub fn name(self) -> &'static str {
        match self {
            Self::Chat => "openai-chat",
            Self::Responses => "openai-responses",
            Self::Anthropic => "anthropic-messages",
            Self::Gemini => "gemini-generate-content",
            Self::Bedrock => "bedrock-converse",
            Self::Ollama => "ollama-chat",
        }
    }

    pub(super) fn path(self, model: &str) -> String {
        const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
        let model = utf8_percent_encode(model.trim_start_matches("models/"), IN_PATH);
        match self {
            Self::Chat => "/chat/completions".into(),
            Self::Responses => "/responses".into(),
            Self::Anthropic => "/v1/messages".into(),
            Self::Gemini => format!("/v1beta/models/{model}:generateContent"),
            Self::Bedrock => format!("/model/{model}/converse"),
            Self::Ollama => "/api/chat".into(),
        }
    }

    pub(super) fn headers(self) -> &'static [(&'static str, &'static str)] {
        match self {
            // The later version takes no temperature.
            Self::Anthropic => {
                &[("content-type", "application/json"), ("anthropic-version", "2023-06-01")]
            }
            _ => &[("content-type", "application/json")],
        }
    }

    pub(super) fn request(self, request: &Request) -> Value {
        match self {
            Self::Chat => chat::request(request),
            Self::Responses => responses::request(request),
            Self::Anthropic => anthropic::request(request),
            Self::Gemini => gemini::request(request),
            Self::Bedrock => bedrock::request(request),
            Self::Ollama => ollama::request(request),
        }
    }

    /// `None` when the body is not a finished reply of this protocol.
    pub(super) fn reply(self, body: &Value) -> Option<Reply> {
        match self {
            Self::Chat => chat::reply(body),
            Self::Responses => responses::reply(body),
            Self::Anthropic => anthropic::reply(body),
            Self::Gemini => gemini::reply(body),
            Self::Bedrock => bedrock::reply(body),
            Self::Ollama => ollama::reply(body),
        }
    }
}

/// From a call and its id.
type OfCall = fn(&str, &PastCall) -> Value;

/// How a protocol writes the parts of a turn.
struct Blocks {
    text: fn(&str) -> Value,
    call: OfCall,
    result: OfCall,
}

impl Request<'_> {
    fn settings(&self) -> &Settings {
        &self.tuning.settings
    }

    /// Each turn, with an id for each of its calls. Mistral takes only ids of nine letters and digits.
    fn turns(&self) -> impl Iterator<Item = (&Message, Vec<(String, &PastCall)>)> {
        let mut ids = (1..).map(|number| format!("call{number:05}"));
        self.prompt.examples.iter().chain(self.messages).map(move |turn| {
            (turn, turn.calls.iter().zip(&mut ids).map(|(call, id)| (id, call)).collect())
        })
    }

    /// For protocols in which two roles take turns, and the user's holds the results.
    fn alternating(&self, blocks: Blocks) -> Vec<(Role, Vec<Value>)> {
        let mut all = Vec::new();
        for (turn, calls) in self.turns() {
            if !turn.text.is_empty() || calls.is_empty() {
                all.push((turn.role, (blocks.text)(&turn.text)));
            }
            all.extend(calls.iter().map(|(id, it)| (Role::Assistant, (blocks.call)(id, it))));
            all.extend(calls.iter().map(|(id, it)| (Role::User, (blocks.result)(id, it))));
        }
        let runs = all.into_iter().chunk_by(|(role, _)| *role);
        runs.into_iter().map(|(role, run)| (role, run.map(|(_, block)| block).collect())).collect()
    }

    /// The system prompt and the turns as chat messages. The two functions write a call and its result.
    fn chat_messages(&self, call: OfCall, result: OfCall) -> Value {
        let mut all = vec![json!({"role": "system", "content": self.prompt.system})];
        for (turn, calls) in self.turns() {
            let made = calls.iter().map(|(id, it)| call(id, it));
            let made = (!calls.is_empty()).then(|| Value::from_iter(made));
            all.push(present(json!({"role": turn.role, "content": turn.text, "tool_calls": made})));
            all.extend(calls.iter().map(|(id, it)| result(id, it)));
        }
        all.into()
    }

    /// Null when there are no tools, since an empty list is refused.
    fn tools(&self, declare: impl Fn(&super::ToolSpec) -> Value) -> Option<Value> {
        (!self.prompt.tools.is_empty()).then(|| self.prompt.tools.iter().map(declare).collect())
    }
}

/// An object without its null fields, which stand for "not sent".
fn present(mut object: Value) -> Value {
    object
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}

fn call(source: &Value, arguments_field: &str) -> Call {
    Call {
        name: source["name"].as_str().unwrap_or_default().into(),
        arguments: source[arguments_field].clone(),
    }
}

fn texts<'a>(parts: impl Iterator<Item = &'a Value>) -> String {
    parts.filter_map(|part| part["text"].as_str().or(part["refusal"].as_str())).collect()
}

/// For protocols whose input count leaves out what was read from and written to the prompt cache.
fn usage_in_parts(usage: &Value, [uncached, read, written, output]: [&str; 4]) -> Option<Usage> {
    let (read, written) = (count(&usage[read]), count(&usage[written]));
    Some(Usage {
        input_tokens: count(usage.get(uncached)?) + read + written,
        cached_input_tokens: read,
        cache_write_tokens: written,
        output_tokens: count(&usage[output]),
        cost: None,
    })
}

/// Bounded, so that sums of them cannot overflow.
fn count(tokens: &Value) -> u64 {
    tokens.as_u64().unwrap_or(0).min(u32::MAX.into())
}
