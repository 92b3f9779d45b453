//! Language models behind an HTTP API.

mod batch;
mod batch_api;
mod connection;
mod extras;
mod provider;
mod refusal;
mod sender;

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::LocalBoxFuture;
use reqwest::Method;
use serde_json::{Map, Value};

pub use self::provider::Provider;
pub use self::refusal::{is_bad_call, is_spent_quota};

use self::connection::Connection;
use self::provider::PROVIDERS;
use self::sender::Sender;
use super::dialect::Adapted;
use super::kind::Kind;
use super::{
    Answers, Backend, Batch, Limits, Message, ModelConfig, Profile, Prompt, Protocol, Request,
    Sending, Services, Setback, ToolSpec, Tuning, Usage, wire,
};
use crate::base::Result;
use crate::transport::http;

/// The usual concurrency and timeout.
const PACE: (usize, Duration) = (8, Duration::from_secs(120));
/// Ollama answers one request at a time, and may first have to load its model.
const OLLAMA_PACE: (usize, Duration) = (1, Duration::from_secs(600));

pub struct HttpKind;

struct Http {
    profile: Profile,
    connection: Connection,
    sender: Sender,
    timeout: Duration,
}

impl Kind for HttpKind {
    fn providers(&self) -> Vec<&'static str> {
        PROVIDERS.iter().map(|provider| provider.name).collect()
    }

    fn open(&self, config: &ModelConfig, services: &Services) -> Result<Arc<dyn Backend>> {
        let connection = Connection::of(config)?;
        let Connection { provider, protocol, endpoint, key, .. } = &connection;
        let (concurrency, timeout) = if *protocol == Protocol::Ollama { OLLAMA_PACE } else { PACE };
        let limits =
            Limits { max_tools: provider.max_tools, context_tokens: provider.context_tokens };
        let mut address = endpoint.clone();
        address.set_username("").and(address.set_password(None)).ok();
        let profile = Profile {
            host: http::host(endpoint),
            address: address.into(),
            // A server on this machine that takes no key sends no bill.
            is_free: http::is_loopback(endpoint) && key.is_none() && config.price.is_none(),
            is_batched: services.options.batch_wait.is_some()
                && ["openai", "anthropic"].contains(&provider.name),
            ..config.profile(protocol.name(), limits, concurrency)?
        };
        let (sender, timeout) = (Sender::new(&connection)?, config.timeout_or(timeout));
        Ok(Arc::new(Http { profile, connection, sender, timeout }))
    }

    fn recipient(&self, config: &ModelConfig) -> Option<String> {
        Some(http::host(&Connection::of(config).ok()?.endpoint))
    }

    fn key_variables(&self, provider: &str) -> &'static [&'static str] {
        Provider::named(provider).map_or(&[], |provider| provider.key_variables)
    }
}

impl Backend for Http {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn send<'a>(&'a self, request: Request<'a>, tuning: &'a Tuning) -> Sending<'a> {
        let Self { profile, connection, sender, timeout } = self;
        let post = sender.request(Method::POST, connection.endpoint.clone());
        Box::pin(async move {
            match sender.exchange(post.body(request.body(tuning)), *timeout).await {
                Ok(response) => sender.read(connection, &response, &tuning.settings, profile.price),
                Err(setback) => {
                    ((setback.0 != Setback::Unreachable).then(Usage::default), Err(setback))
                }
            }
        })
    }

    fn send_all<'a>(&'a self, batch: Batch<'a>) -> Option<LocalBoxFuture<'a, Result<Answers>>> {
        let services = &batch.client.services;
        let (cache, wait) = services
            .cache
            .as_deref()
            .zip(services.options.batch_wait)
            .filter(|_| self.profile.is_batched)?;
        Some(Box::pin(async move { Ok(batch::ask(self, batch, cache, wait).await) }))
    }

    fn encode(&self, prompt: &Prompt, messages: &[Message], tuning: &Tuning) -> Value {
        let Connection { provider, protocol, model, .. } = &self.connection;
        let context_tokens = self.profile.limits.map_or(0, |limits| limits.context_tokens);
        let mut body =
            protocol.request(&wire::Request { model, prompt, messages, tuning, context_tokens });
        let extra: Map<_, _> =
            serde_json::from_str(provider.extra_fields).expect("the presets are fixed");
        extra.into_iter().for_each(|(field, value)| body[field] = value);
        if tuning.has_extras {
            extras::add(&mut body, &self.connection, prompt, tuning);
        }
        body
    }

    fn adapt(&self, tools: &[ToolSpec]) -> Adapted {
        self.connection.dialect().adapt(tools)
    }

    fn tuning(&self) -> Tuning {
        let is_openais_own = matches!(self.profile.provider, "openai" | "azure");
        let cap_field = if is_openais_own { "max_completion_tokens" } else { "max_tokens" };
        Tuning { cap_field, has_extras: true, ..Tuning::new(self.profile.settings.clone()) }
    }

    fn retuned(&self, sent: &Tuning, said: &str) -> Option<Tuning> {
        refusal::retuned(sent, self.connection.protocol, said)
    }
}
