//! The one interface to whatever answers a request. `Client` puts the cache, retries, limits and budget around it.

use std::time::Duration;

use futures_util::future::LocalBoxFuture;
use indicatif::ProgressBar;
use serde_json::Value;

use super::dialect::Adapted;
use super::embedded::Thresholds;
use super::{
    Answer, Client, Ending, Failure, Message, Price, Prompt, Protocol, Reply, Request, Settings,
    ToolSpec, Tuning, Usage, wire,
};
use crate::base::{Console, Result};

/// Only `profile` and `send` have to be written.
pub trait Backend: Send + Sync {
    fn profile(&self) -> &Profile;

    /// One attempt at one request.
    fn send<'a>(&'a self, request: Request<'a>, tuning: &'a Tuning) -> Sending<'a>;

    /// One answer for each request, from a model that takes many at once.
    fn send_all<'a>(&'a self, _: Batch<'a>) -> Option<LocalBoxFuture<'a, Result<Answers>>> {
        None
    }

    /// Loads, downloads or finds what it needs.
    fn load<'a>(&'a self, _: &'a Console) -> LocalBoxFuture<'a, Result<Loaded>> {
        Box::pin(async { Ok(Loaded::default()) })
    }

    /// Whether it has the reply already. That one then comes before the cache's.
    fn holds_reply(&self, _: Request) -> bool {
        false
    }

    /// The body of a request, which also decides its place in the cache.
    fn encode(&self, prompt: &Prompt, messages: &[Message], tuning: &Tuning) -> Value {
        Protocol::Chat.request(&wire::Request {
            model: &self.profile().model,
            prompt,
            messages,
            tuning,
            context_tokens: 0,
        })
    }

    /// The tools in a form that it accepts.
    fn adapt(&self, tools: &[ToolSpec]) -> Adapted {
        Adapted::unchanged(tools)
    }

    /// How its first request is sent.
    fn tuning(&self) -> Tuning {
        Tuning::new(self.profile().settings.clone())
    }

    /// Another way to send a request, after a refusal in these words.
    fn retuned(&self, _sent: &Tuning, _said: &str) -> Option<Tuning> {
        None
    }
}

/// What is known about a model before it is asked anything.
#[derive(Default)]
pub struct Profile {
    /// These three are published in the report.
    pub provider: &'static str,
    pub model: String,
    pub protocol: String,
    pub settings: Settings,
    pub abstain_below: Option<Thresholds>,
    /// What decides its answers, if it does not read the instructions that it is given.
    pub procedure: Option<String>,
    pub fills_arguments: bool,
    /// Whether the tools go into the prompt's text.
    pub is_prompted: bool,
    /// `None` unless it is a language model. Only their replies are cached and counted.
    pub limits: Option<Limits>,
    /// Who sees its requests, in words that may be shown.
    pub host: String,
    /// Where its requests go. Replies are cached under it.
    pub address: String,
    pub concurrency: usize,
    pub price: Option<Price>,
    pub is_free: bool,
    /// Whether its ballots go through a batch API, at half the price.
    pub is_batched: bool,
    /// Whether its replies come from outside, for a later run.
    pub is_deferred: bool,
}

#[derive(Clone, Default)]
pub struct Loaded {
    pub weights_hash: Option<String>,
    pub program_version: Option<String>,
}

/// What one request may hold.
#[derive(Clone, Copy)]
pub struct Limits {
    pub max_tools: usize,
    pub context_tokens: usize,
}

impl Limits {
    /// For a language model whose provider is not known.
    pub const USUAL: Self = Self { max_tools: 128, context_tokens: 128_000 };
}

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub client: &'a Client,
    pub requests: &'a [Request<'a>],
    pub bar: &'a ProgressBar,
    pub console: &'a Console,
}

/// The usage is `None` when nothing can have been charged for the attempt.
pub type Sending<'a> = LocalBoxFuture<'a, (Option<Usage>, Attempt)>;

pub type Answers = Vec<Result<Answer, Failure>>;

/// A reply, or a setback with what was said about it, free of secrets.
pub type Attempt = Result<Reply, (Setback, String)>;

/// Why one attempt brought no usable reply.
#[derive(Debug, PartialEq)]
pub enum Setback {
    /// Another try may go better.
    Passing {
        wait: Option<Duration>,
    },
    RateLimited {
        wait: Option<Duration>,
    },
    TimedOut,
    Unreachable,
    CutOff,
    /// The reply will come from outside, for a later run.
    Awaited,
    /// This request will never be taken.
    Rejected {
        fix: Option<&'static str>,
    },
    /// No request to this judge will be.
    Lasting {
        fix: &'static str,
    },
}

impl Profile {
    pub fn is_language_model(&self) -> bool {
        self.limits.is_some()
    }

    /// How many items of this size one reply has room for, from 1 to `most`.
    pub fn items_per_reply(&self, tokens_per_item: usize, most: usize) -> usize {
        let cap = self.settings.max_output_tokens.map_or(usize::MAX, |cap| cap as usize);
        (cap / tokens_per_item).clamp(1, most)
    }

    pub fn ballot_price(&self) -> Option<Price> {
        self.price.map(|price| if self.is_batched { price.halved() } else { price })
    }
}

/// What a language model's reply to a request with these settings cost, and whether it is an answer.
pub fn received(
    mut reply: Reply,
    settings: &Settings,
    price: Option<Price>,
) -> (Option<Usage>, Attempt) {
    reply.settings = settings.clone();
    if let Some(usage) = &mut reply.usage {
        usage.cost = usage.cost.or(price.map(|price| price.of(usage)));
    }
    let usage = reply.usage.or(Some(Usage::default()));
    let setback = match reply.ending {
        Ending::CutOff => (Setback::CutOff, "the reply was cut off (raise max_output_tokens)"),
        _ if reply.is_empty() => (Setback::Passing { wait: None }, "the reply was empty"),
        _ => return (usage, Ok(reply)),
    };
    (usage, Err((setback.0, setback.1.into())))
}
