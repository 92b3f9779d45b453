//! Asking one language model. Cache, limits, budget and retries meet here, once for all protocols.

mod batch;
mod batch_api;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Semaphore;

use super::refusal::{self, Setback};
use super::retry::Health;
use super::sender::{Attempt, Sender};
use super::wire::Tuning;
use super::{
    Answer, Budget, Cache, Connection, Failure, Limiter, Prepared, Price, Prompt, Reply, Spending,
    Usage, tokens, without_folder,
};
use crate::error::{Error, Result};
use crate::http;

/// How long the other requests wait for the first one.
const HEAD_START: Duration = Duration::from_secs(2);
/// How many settings one request may give up before its rejection is final.
const MAX_RETUNINGS: usize = 8;
/// What a reply is assumed to be able to cost when its provider has refused an output cap.
const UNCAPPED_OUTPUT_TOKENS: u32 = 32_768;

/// What several clients share.
#[derive(Clone, Default)]
pub struct Services {
    pub cache: Option<Arc<Cache>>,
    pub budget: Option<Arc<Budget>>,
    pub provider_limiter: Option<Arc<Limiter>>,
    /// Nothing is sent: only the cache answers.
    pub is_offline: bool,
    /// A failure is reported at once, without retries.
    pub tries_once: bool,
    /// Ballots go through the provider's batch API, if it has one, and are waited for this long.
    pub batch_wait: Option<Duration>,
}

pub struct Client {
    pub connection: Arc<Connection>,
    services: Services,
    sender: Arc<Sender>,
    limiter: Arc<Limiter>,
    /// The first request goes alone: it finds a bad key or a refused setting once rather than
    /// many times, and fills the provider's prompt cache for the others.
    lead: Semaphore,
    health: Health,
    spending: Mutex<Spending>,
    state: Arc<Mutex<State>>,
}

struct State {
    tuning: Tuning,
    dearest_reply: f64,
}

impl Client {
    pub fn new(connection: Connection, services: Services) -> Result<Self> {
        Ok(Self {
            sender: Sender::new(&connection)?.into(),
            limiter: Limiter::new(connection.concurrency).into(),
            lead: Semaphore::new(1),
            health: Health::default(),
            spending: Mutex::default(),
            state: Mutex::new(State { tuning: connection.tuning(), dearest_reply: 0.0 }).into(),
            connection: connection.into(),
            services,
        })
    }

    /// Under the same limits and budget, with an account and a record of failures of its own.
    pub fn for_another_scan(&self) -> Self {
        Self {
            connection: self.connection.clone(),
            services: self.services.clone(),
            sender: self.sender.clone(),
            limiter: self.limiter.clone(),
            lead: Semaphore::new(1),
            health: Health::default(),
            spending: Mutex::default(),
            state: self.state.clone(),
        }
    }

    pub fn prepare(&self, prompt: Prompt) -> Prepared {
        Prepared::new(prompt, &self.connection)
    }

    /// How many requests to keep going: more than may be in flight, as some are pausing before a retry.
    pub fn width(&self) -> usize {
        2 * self.connection.concurrency
    }

    pub fn spending(&self) -> Spending {
        *self.spending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn cached(&self, prepared: &Prepared, user: &str, repeat: u32) -> Option<Reply> {
        self.services.cache.as_ref()?.get(&prepared.cache_key(user, repeat))
    }

    /// For a reply that turned out not to be an answer to what was asked.
    pub fn forget(&self, prepared: &Prepared, user: &str, repeat: u32) {
        self.services
            .cache
            .iter()
            .for_each(|cache| cache.remove(&prepared.cache_key(user, repeat)));
    }

    pub async fn ask(
        &self,
        prepared: &Prepared,
        user: &str,
        repeat: u32,
    ) -> Result<Answer, Failure> {
        let cached = self.cached(prepared, user, repeat);
        let is_cached = cached.is_some();
        let reply = match cached {
            Some(reply) => reply,
            None if self.services.is_offline => {
                return Err(Failure::new("it is not in the cache"));
            }
            None => {
                self.send_with_retries(prepared, user, &prepared.cache_key(user, repeat)).await?
            }
        };
        Ok(prepared.answer(reply, is_cached))
    }

    /// Asks a writer for text. The inner error is about this request alone; the outer one means
    /// that the writer is out of reach.
    pub async fn write(
        &self,
        prepared: &Prepared,
        user: &str,
        repeat: u32,
    ) -> Result<Result<String, String>> {
        match self.ask(prepared, user, repeat).await {
            Ok(answer) => Ok(Ok(answer.reply.visible_text().unwrap_or_default().into())),
            Err(failure) if failure.is_about_the_request => Ok(Err(failure.reason)),
            Err(Failure { reason, .. }) => Err(Error::incomplete(format!(
                "the writer gave no answer: {reason}"
            ))
            .fix("run this again to go on from the cache, or name another `writer` for the jury")),
        }
    }

    async fn send_with_retries(
        &self,
        prepared: &Prepared,
        user: &str,
        key: &str,
    ) -> Result<Reply, Failure> {
        let waited = tokio::time::timeout(HEAD_START, self.lead.acquire()).await;
        let _lead = waited.inspect_err(|_| self.lead.close());
        let mut attempts = self.health.attempts();
        let mut retunings = 0..MAX_RETUNINGS;
        loop {
            let (sent, attempt) = self.send_in_turn(prepared, user, key).await?;
            if let Err((Setback::Rejected { .. } | Setback::Lasting { .. }, said)) = &attempt
                && self.retune(&sent, said)
                && retunings.next().is_some()
            {
                continue;
            }
            let next = attempt.map_err(|(setback, said)| {
                let said = crate::text::clip(&said, 300);
                attempts.after(&setback, &said).and_then(|pause| {
                    if self.services.tries_once { Err(Failure::new(said)) } else { Ok(pause) }
                })
            });
            self.lead.close();
            match next {
                Ok(reply) => return Ok(reply),
                Err(pause) => tokio::time::sleep(pause?).await,
            }
        }
    }

    /// Whether there is now another way to send the request, found here or by a request beside it.
    fn retune(&self, sent: &Tuning, said: &str) -> bool {
        let Some(better) = refusal::retuned(sent, self.connection.protocol, said) else {
            return false;
        };
        let tuning = &mut self.state().tuning;
        if tuning == sent {
            *tuning = better;
        }
        true
    }

    /// One attempt, once the limits and the budget allow it.
    async fn send_in_turn(
        &self,
        prepared: &Prepared,
        user: &str,
        key: &str,
    ) -> Result<(Tuning, Attempt), Failure> {
        self.health.check()?;
        let mut slots = vec![self.limiter.take().await];
        if let Some(shared) = &self.services.provider_limiter {
            slots.push(shared.take().await);
        }
        let tuning = self.state().tuning.clone();
        let reservation = match self.services.budget.as_ref().zip(self.connection.price) {
            None => None,
            Some((budget, price)) => {
                let at_most =
                    most_cost(price, prepared.size(user), &tuning).max(self.state().dearest_reply);
                Some(budget.reserve(at_most).await.ok_or_else(|| self.stop_for(budget))?)
            }
        };
        self.health.check()?;

        let (usage, attempt) = self
            .sender
            .send(&self.connection, prepared.body(user, &self.connection, &tuning), &tuning)
            .await;
        self.account(usage);
        // Without an answer, or with one that has no usage, the provider may have charged anything.
        let cost = usage.map_or(Some(0.0), |usage| usage.cost);
        reservation.zip(cost).into_iter().for_each(|(reservation, cost)| reservation.settle(cost));
        match &attempt {
            Ok(reply) => {
                // Before the slot is free, so that a kill loses only what is in flight.
                self.store(key, reply);
                self.health.succeeded();
                slots.iter().for_each(|slot| slot.succeeded());
            }
            Err((Setback::RateLimited { wait }, _)) => {
                slots.iter().for_each(|slot| slot.was_limited(wait.unwrap_or_default()))
            }
            Err(_) => {}
        }
        Ok((tuning, attempt))
    }

    fn stop_for(&self, budget: &Budget) -> Failure {
        self.health.stop(format!("another request could pass --max-cost {}", budget.limit))
    }

    fn store(&self, key: &str, reply: &Reply) {
        let (host, model) =
            (http::host(&self.connection.endpoint), without_folder(&self.connection.model));
        self.services.cache.iter().for_each(|cache| cache.put(key, &host, &model, reply));
    }

    fn account(&self, usage: Option<Usage>) {
        let (mut state, usage) = (self.state(), usage.unwrap_or_default());
        let mut spending = self.spending.lock().unwrap_or_else(PoisonError::into_inner);
        *spending = [*spending, Spending { requests: 1, usage }].into_iter().sum();
        state.dearest_reply = state.dearest_reply.max(usage.cost.unwrap_or(0.0));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn most_cost(price: Price, request_bytes: usize, tuning: &Tuning) -> f64 {
    let output = tuning.settings.max_output_tokens.unwrap_or(UNCAPPED_OUTPUT_TOKENS);
    price.at_most(tokens::at_most(request_bytes), output.into())
}
