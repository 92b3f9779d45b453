//! A prompt that is rendered once and asked many times.
//!
//! A large surface makes a request of hundreds of kilobytes. Keeping the bytes before and after
//! the user's message spares serialising and hashing them for each task.

use std::sync::{Mutex, PoisonError};

use serde_json::Value;

use super::wire::{Request, Tuning};
use super::{Answer, Connection, Prompt, Reply, prompted, tokens};
use crate::digest;

pub struct Prepared {
    prompt: Prompt,
    /// Whether the tools went into the prompt's text, so that the call has to be read from the reply's.
    is_prompted: bool,
    /// The fewest tokens that a server which read the tools could report.
    pub fewest_tool_tokens: u64,
    /// Of the endpoint and the request as configured. What a provider later refuses does not change
    /// it, or a finished scan would have to be refused again before it found its replies.
    prefix_hash: String,
    rendered: Mutex<Rendered>,
}

struct Rendered {
    tuning: Tuning,
    before: String,
    after: String,
}

impl Prepared {
    pub(super) fn new(prompt: Prompt, connection: &Connection) -> Self {
        let is_prompted = connection.is_prompted && !prompt.tools.is_empty();
        let fewest_tool_tokens = tokens::at_least(&prompt.tools);
        let prompt = if is_prompted { prompted::prompt(prompt) } else { prompt };
        let rendered = render(&prompt, connection, &connection.tuning());
        let mut endpoint = connection.endpoint.clone();
        endpoint.set_username("").and(endpoint.set_password(None)).ok();
        let prefix_hash = digest::of_json(&[endpoint.as_str(), &rendered.before, &rendered.after]);
        Self {
            prompt,
            is_prompted,
            fewest_tool_tokens,
            prefix_hash,
            rendered: Mutex::new(rendered),
        }
    }

    pub(super) fn cache_key(&self, user: &str, repeat: u32) -> String {
        digest::of_bytes(format!("{} {repeat} {user}", self.prefix_hash))
    }

    pub(super) fn answer(&self, mut reply: Reply, is_cached: bool) -> Answer {
        if self.is_prompted {
            prompted::read(&mut reply);
        }
        Answer { reply, is_cached }
    }

    /// The size of a request in bytes.
    pub fn size(&self, user: &str) -> usize {
        let rendered = self.rendered.lock().unwrap_or_else(PoisonError::into_inner);
        rendered.before.len() + user.len() + rendered.after.len()
    }

    pub(super) fn body(&self, user: &str, connection: &Connection, tuning: &Tuning) -> String {
        let mut rendered = self.rendered.lock().unwrap_or_else(PoisonError::into_inner);
        if rendered.tuning != *tuning {
            *rendered = render(&self.prompt, connection, tuning);
        }
        [&*rendered.before, &Value::from(user).to_string(), &rendered.after].concat()
    }
}

fn render(prompt: &Prompt, connection: &Connection, tuning: &Tuning) -> Rendered {
    // Random, so that no description can hold it.
    let marker = format!("{:032x}", rand::random::<u128>());
    let request = Request {
        model: &connection.model,
        prompt,
        user: &marker,
        tuning,
        context_tokens: connection.context_tokens,
    };
    let mut body = connection.protocol.request(&request);
    let extra: serde_json::Map<_, _> =
        serde_json::from_str(connection.provider.extra_fields).expect("the presets are fixed");
    extra.into_iter().for_each(|(field, value)| body[field] = value);
    let text = body.to_string();
    let (before, after) =
        text.split_once(&format!("\"{marker}\"")).expect("every protocol sends the user's message");
    Rendered { tuning: tuning.clone(), before: before.into(), after: after.into() }
}
