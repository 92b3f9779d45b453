//! Asking one model. Cache, limits, budget and retries meet here, once for every kind.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use indicatif::ProgressBar;
use tokio::sync::Semaphore;

use super::dialect::Adapted;
use super::retry::Health;
use super::{
    Answer, Answers, Attempt, Backend, Batch, Budget, Cache, Failure, Limiter, Loaded, Message,
    Prepared, Price, Profile, Prompt, Reply, Request, Services, Setback, Spending, ToolSpec,
    Tuning, Usage, awaited, prompted, tokens,
};
use crate::base::{Console, Error, Result, locked, text};

/// How long the other requests wait for the first one.
const HEAD_START: Duration = Duration::from_secs(2);
/// After this long without any reply from a model, the user is told.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);
/// How many settings one request may give up before its rejection is final.
const MAX_RETUNINGS: usize = 8;
/// What a reply is assumed to be able to cost when its provider has refused an output cap.
const UNCAPPED_OUTPUT_TOKENS: u32 = 32_768;

pub struct Client {
    backend: Arc<dyn Backend>,
    pub(super) services: Services,
    limiter: Arc<Limiter>,
    /// The first request goes alone: it finds a bad key or a refused setting once rather than
    /// many times, and fills the provider's prompt cache for the others.
    lead: Semaphore,
    pub(super) health: Health,
    spending: Mutex<Spending>,
    state: Arc<Mutex<State>>,
}

pub(super) struct State {
    pub tuning: Tuning,
    dearest_reply: f64,
    /// The kinds of trouble that the user has been told of.
    told: Vec<&'static str>,
}

impl Client {
    pub fn new(backend: Arc<dyn Backend>, services: Services) -> Self {
        let state =
            Mutex::new(State { tuning: backend.tuning(), dearest_reply: 0.0, told: Vec::new() })
                .into();
        let limiter = Limiter::new(backend.profile().concurrency.max(1)).into();
        let (lead, health, spending) = (Semaphore::new(1), Health::default(), Mutex::default());
        Self { backend, services, limiter, lead, health, spending, state }
    }

    /// Under the same limits and budget, with an account and a record of failures of its own.
    pub fn for_another_scan(&self) -> Self {
        let fresh = Self::new(self.backend.clone(), self.services.clone());
        Self { limiter: self.limiter.clone(), state: self.state.clone(), ..fresh }
    }

    pub fn profile(&self) -> &Profile {
        self.backend.profile()
    }

    pub async fn load(&self, console: &Console) -> Result<Loaded> {
        self.backend.load(console).await
    }

    pub fn adapt(&self, tools: &[ToolSpec]) -> Adapted {
        if self.profile().is_prompted {
            Adapted::unchanged(tools)
        } else {
            self.backend.adapt(tools)
        }
    }

    /// A judge's instructions as the model gets them, for the fingerprint.
    pub fn full_instructions(&self, given: &str) -> String {
        let Profile { procedure, is_prompted, .. } = self.profile();
        let added = if *is_prompted { prompted::INSTRUCTIONS } else { "" };
        procedure.clone().unwrap_or_else(|| [given, added].concat())
    }

    /// A turn of a conversation, in the form in which this model takes it.
    pub fn turns(&self, message: Message) -> Vec<Message> {
        if self.profile().is_prompted { prompted::turns(message) } else { vec![message] }
    }

    pub fn prepare(&self, prompt: Prompt) -> Prepared {
        Prepared::new(prompt, self.backend.clone())
    }

    /// How many requests to keep going: more than may be in flight, as some are pausing before a retry.
    pub fn width(&self) -> usize {
        2 * self.profile().concurrency.max(1)
    }

    pub fn spending(&self) -> Option<Spending> {
        let spending = *locked(&self.spending);
        self.profile().is_language_model().then_some(spending)
    }

    /// Whether asking would send nothing.
    pub fn has_reply(&self, request: Request) -> bool {
        self.backend.holds_reply(request) || self.cached(request).is_some()
    }

    fn cached(&self, request: Request) -> Option<Reply> {
        self.cache()?.get(&request.cache_key())
    }

    /// For a reply that turned out not to be an answer to what was asked.
    pub fn forget(&self, request: Request) {
        self.cache().iter().for_each(|cache| cache.remove(&request.cache_key()));
    }

    pub async fn ask(&self, request: Request<'_>) -> Result<Answer, Failure> {
        let is_held = self.backend.holds_reply(request);
        match self.cached(request).filter(|_| !is_held) {
            Some(reply) => Ok(request.answer(reply, true)),
            None if self.services.options.is_dry && !is_held => {
                Err(Failure::new("it is not in the cache"))
            }
            None => Ok(request.answer(self.send_watched(request).await?, false)),
        }
    }

    /// One answer for each request, in their order.
    pub async fn ask_all(
        &self,
        requests: &[Request<'_>],
        bar: &ProgressBar,
        console: &Console,
    ) -> Result<Answers> {
        if let Some(answers) = self.backend.send_all(Batch { client: self, requests, bar, console })
        {
            return answers.await;
        }
        let ask = async |(index, request): (usize, &Request<'_>)| (index, self.ask(*request).await);
        let asked = stream::iter(requests).enumerate().map(ask).buffer_unordered(self.width());
        let mut answers: Vec<_> = asked.inspect(|_| bar.inc(1)).collect().await;
        answers.sort_unstable_by_key(|(index, _)| *index);
        Ok(answers.into_iter().map(|(_, answer)| answer).collect())
    }

    /// Asks a writer for text. The inner error is about this request alone; the outer one means
    /// that the writer is out of reach.
    pub async fn write(
        &self,
        prepared: &Prepared,
        brief: &str,
        repeat: u32,
    ) -> Result<Result<String, String>> {
        self.write_or_await(prepared, brief, repeat).await?.ok_or_else(awaited)
    }

    /// The same, with `None` for a reply that is still to be supplied.
    pub async fn write_or_await(
        &self,
        prepared: &Prepared,
        brief: &str,
        repeat: u32,
    ) -> Result<Option<Result<String, String>>> {
        match self.ask(Request { prepared, messages: &[Message::user(brief)], repeat }).await {
            Ok(answer) => Ok(Some(Ok(answer.reply.visible_text().unwrap_or_default().into()))),
            Err(failure) if failure.is_awaited => Ok(None),
            Err(failure) if failure.is_about_the_request => Ok(Some(Err(failure.reason))),
            Err(Failure { reason, .. }) => Err(Error::incomplete(format!(
                "the writer gave no answer: {reason}"
            ))
            .fix("run this again to go on from the cache, or name another `writer` for the jury")),
        }
    }

    /// A scan may take long, so trouble is reported when it starts, not only at the end.
    pub(super) async fn send_watched(&self, request: Request<'_>) -> Result<Reply, Failure> {
        let mut sending = std::pin::pin!(self.send_with_retries(request));
        loop {
            let replies = self.health.successes();
            match tokio::time::timeout(LONGEST_SILENCE, &mut sending).await {
                Ok(outcome) => {
                    if let Err(Failure { reason, .. }) = self.health.check() {
                        self.tell_once("is asked no more", &reason);
                    }
                    return outcome;
                }
                Err(_) if self.health.successes() == replies => {
                    self.tell_once("has not answered for a minute", "still waiting")
                }
                Err(_) => {}
            }
        }
    }

    fn tell_once(&self, trouble: &'static str, detail: &str) {
        let told = &mut self.state().told;
        if !told.contains(&trouble) && !self.services.tries_once {
            told.push(trouble);
            self.services
                .console
                .warn(format!("the model {} {trouble}: {detail}", self.profile().model));
        }
    }

    async fn send_with_retries(&self, request: Request<'_>) -> Result<Reply, Failure> {
        let waited = tokio::time::timeout(HEAD_START, self.lead.acquire()).await;
        let _lead = waited.inspect_err(|_| self.lead.close());
        let mut attempts = self.health.attempts();
        let mut retunings = 0..MAX_RETUNINGS;
        loop {
            let (sent, attempt) = self.send_in_turn(request).await?;
            if let Err((Setback::Rejected { .. } | Setback::Lasting { .. }, said)) = &attempt
                && self.retune(&sent, said)
                && retunings.next().is_some()
            {
                continue;
            }
            let next = attempt.map_err(|(setback, said)| {
                let said = text::clip(&said, 300);
                if matches!(
                    setback,
                    Setback::Passing { .. } | Setback::TimedOut | Setback::Unreachable
                ) {
                    self.tell_once("failed, and is tried again", &said);
                }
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
    pub(super) fn retune(&self, sent: &Tuning, said: &str) -> bool {
        let Some(better) = self.backend.retuned(sent, said) else {
            return false;
        };
        let tuning = &mut self.state().tuning;
        if tuning == sent {
            *tuning = better;
        }
        true
    }

    /// One attempt, once the limits and the budget allow it.
    async fn send_in_turn(&self, request: Request<'_>) -> Result<(Tuning, Attempt), Failure> {
        self.health.check()?;
        let mut slots = vec![self.limiter.take().await];
        if let Some(shared) = &self.services.provider_limiter {
            slots.push(shared.take().await);
        }
        let tuning = self.state().tuning.clone();
        let reservation = match self.services.budget.as_ref().zip(self.profile().price) {
            None => None,
            Some((budget, price)) => {
                let at_most = most_cost(price, &request, &tuning).max(self.state().dearest_reply);
                Some(budget.reserve(at_most).await.ok_or_else(|| self.stop_for(budget))?)
            }
        };
        self.health.check()?;

        let (usage, attempt) = self.backend.send(request, &tuning).await;
        if !matches!(attempt, Err((Setback::Awaited, _))) {
            self.account(usage);
        }
        // Without an answer, or with one that has no usage, the provider may have charged anything.
        let cost = usage.map_or(Some(0.0), |usage| usage.cost);
        reservation.zip(cost).into_iter().for_each(|(reservation, cost)| reservation.settle(cost));
        match &attempt {
            Ok(reply) => {
                // Before the slot is free, so that a kill loses only what is in flight.
                self.store(&request.cache_key(), reply);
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

    pub(super) fn stop_for(&self, budget: &Budget) -> Failure {
        self.health.stop(format!("another request could pass --max-cost {}", budget.limit))
    }

    pub(super) fn store(&self, key: &str, reply: &Reply) {
        let Profile { host, model, .. } = self.profile();
        self.cache().iter().for_each(|cache| cache.put(key, host, model, reply));
    }

    fn cache(&self) -> Option<&Cache> {
        self.services.cache.as_deref().filter(|_| self.profile().is_language_model())
    }

    pub(super) fn account(&self, usage: Option<Usage>) {
        let (mut state, usage) = (self.state(), usage.unwrap_or_default());
        let mut spending = locked(&self.spending);
        *spending = [*spending, Spending { requests: 1, usage }].into_iter().sum();
        state.dearest_reply = state.dearest_reply.max(usage.cost.unwrap_or(0.0));
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }
}

pub(super) fn most_cost(price: Price, request: &Request, tuning: &Tuning) -> f64 {
    let output = tuning.settings.max_output_tokens.unwrap_or(UNCAPPED_OUTPUT_TOKENS);
    price.at_most(tokens::at_most(request.size()), output.into())
}
