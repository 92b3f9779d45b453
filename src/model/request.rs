//! One request to a model, on a prompt that is encoded once and asked many times.
//!
//! A large surface makes a request of hundreds of kilobytes. Keeping the bytes before and after
//! the user's message saves serialising and hashing them for each task.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::{Answer, Backend, Message, Prompt, Reply, Role, Tuning, prompted, tokens};
use crate::base::{digest, locked};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub prepared: &'a Prepared,
    /// The conversation that follows the prompt.
    pub messages: &'a [Message],
    /// Tells requests apart that are otherwise the same, so that each gets a reply of its own.
    pub repeat: u32,
}

pub struct Prepared {
    backend: Arc<dyn Backend>,
    pub prompt: Arc<Prompt>,
    /// Whether the tools went into the prompt's text, so that the call has to be read from the reply's.
    pub(super) is_prompted: bool,
    /// The fewest tokens that a server which read the tools could report.
    pub fewest_tool_tokens: u64,
    /// Of the address and the request as configured. What a provider later refuses does not change
    /// it, or a finished scan would have to be refused again before it found its replies.
    hash: String,
    template: Mutex<Template>,
}

/// A request of one user's message, less that message.
struct Template {
    tuning: Tuning,
    before: String,
    after: String,
}

impl Prepared {
    pub(super) fn new(prompt: Prompt, backend: Arc<dyn Backend>) -> Self {
        let is_prompted = backend.profile().is_prompted && !prompt.tools.is_empty();
        let fewest_tool_tokens = tokens::at_least(&prompt.tools);
        let prompt = Arc::new(if is_prompted { prompted::prompt(prompt) } else { prompt });
        let template =
            Template::new(&prompt, &*backend, &Tuning { has_extras: false, ..backend.tuning() });
        let hash =
            digest::of_json(&[&backend.profile().address, &template.before, &template.after]);
        Self { backend, prompt, is_prompted, fewest_tool_tokens, hash, template: template.into() }
    }

    /// The size in bytes of a request without its messages.
    pub fn size(&self) -> usize {
        let template = locked(&self.template);
        template.before.len() + template.after.len()
    }
}

impl Request<'_> {
    pub fn last_text(&self) -> &str {
        self.messages.last().map_or("", |message| &message.text)
    }

    pub fn size(&self) -> usize {
        self.prepared.size() + self.messages.iter().map(Message::size).sum::<usize>()
    }

    /// As the backend encodes it.
    pub fn body(&self, tuning: &Tuning) -> String {
        let Prepared { backend, prompt, template, .. } = self.prepared;
        let [Message { role: Role::User, text, .. }] = self.messages else {
            return backend.encode(prompt, self.messages, tuning).to_string();
        };
        let mut template = locked(template);
        if template.tuning != *tuning {
            *template = Template::new(prompt, &**backend, tuning);
        }
        [&*template.before, &Value::from(&**text).to_string(), &template.after].concat()
    }

    pub fn cache_key(&self) -> String {
        let (hash, repeat) = (&self.prepared.hash, self.repeat);
        digest::of_bytes(match self.messages {
            [Message { role: Role::User, text, .. }] => format!("{hash} {repeat} {text}"),
            messages => format!("{hash} {repeat}:{}", json!(messages)),
        })
    }

    pub(super) fn answer(&self, mut reply: Reply, is_cached: bool) -> Answer {
        if self.prepared.is_prompted {
            prompted::read(&mut reply);
        }
        Answer { reply, is_cached }
    }
}

impl Template {
    fn new(prompt: &Prompt, backend: &dyn Backend, tuning: &Tuning) -> Self {
        // Random, so that no description can hold it.
        let marker = format!("{:032x}", rand::random::<u128>());
        let body = backend.encode(prompt, &[Message::user(&marker)], tuning).to_string();
        let (before, after) =
            body.split_once(&format!("\"{marker}\"")).expect("a body holds the user's message");
        Self { tuning: tuning.clone(), before: before.into(), after: after.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Client, ModelConfig, Services};

    #[test]
    fn every_protocol_sends_all_messages_in_order_under_a_key_of_their_own() {
        let earlier = Message::assistant("turn 2", Vec::new());
        let messages = [Message::user("turn 1"), earlier, Message::user("turn 3")];
        for provider in ["vllm", "openai", "anthropic", "gemini", "bedrock", "ollama"] {
            let config =
                json!({"provider": provider, "model": "m", "base_url": "http://localhost"});
            let config: ModelConfig = serde_json::from_value(config).unwrap();
            let backend = config.open(&Services::default()).unwrap();
            let prepared =
                Client::new(backend.clone(), Services::default()).prepare(Prompt::default());
            let [all, last] = [&messages[..], &messages[2..]].map(|messages| Request {
                prepared: &prepared,
                messages,
                repeat: 0,
            });
            let body = all.body(&backend.tuning());
            let places = ["turn 1", "turn 2", "turn 3"].map(|text| body.find(text).unwrap());
            assert!(places.is_sorted() && body.matches("\"user\"").count() == 2, "{body}");
            assert_ne!(all.cache_key(), last.cache_key());
        }
    }
}
