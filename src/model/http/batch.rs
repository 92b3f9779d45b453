//! Request many things at once, at half the price, without ever submitting one twice.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use itertools::Itertools;

use super::Http;
use super::batch_api::{BatchApi, Created};
use super::sender::Response;
use crate::base::Console;
use crate::base::text::{self, count};
use crate::model::budget::Reservation;
use crate::model::cache::Submission;
use crate::model::client::most_cost;
use crate::model::{
    Answers, Attempt, Batch, Cache, Client, Failure, Reply, Request, Setback, Tuning,
};

/// Well inside both providers' limits, and ours for a download.
const MOST_REQUESTS: usize = 10_000;
const MOST_BYTES: usize = 100 << 20;
/// For fewer requests, one at the full price would take too much of what a batch saves.
const FEWEST_TO_TRY: usize = 20;
/// How often a request is submitted when the provider fails it, and charges nothing.
const TRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

const QUEUE_IS_FULL: &str = "token_limit_exceeded";

struct Batching<'a> {
    client: &'a Client,
    api: BatchApi<'a>,
    cache: &'a Cache,
    console: &'a Console,
    deadline: Instant,
    open: IndexMap<String, Request<'a>>,
    failures: HashMap<String, u32>,
    /// Set once the provider's queue has been too small for a batch. Batches of this size then go one at a time.
    part: Option<usize>,
    /// Each with whether it came from the cache.
    done: HashMap<String, Result<(Reply, bool), Failure>>,
}

/// A submission, and the money set aside for it in this run.
type Outstanding<'a> = (Submission, Vec<Reservation<'a>>);

pub(super) async fn ask(http: &Http, batch: Batch<'_>, cache: &Cache, wait: Duration) -> Answers {
    let Batch { client, requests, console, .. } = batch;
    let keys = requests.iter().map(Request::cache_key).collect_vec();
    let mut batching = Batching {
        client,
        api: BatchApi { http, health: &client.health },
        cache,
        console,
        deadline: Instant::now() + wait,
        open: keys.iter().cloned().zip(requests.iter().copied()).collect(),
        failures: HashMap::new(),
        done: HashMap::new(),
        part: None,
    };
    batching.try_settings().await;
    while !batching.open.is_empty() {
        if let Err(failure) = batching.round().await {
            let open = batching.open.drain(..);
            batching.done.extend(open.map(|(key, _)| (key, Err(failure.clone()))));
        }
    }
    let answer = |(key, request): (&String, &Request)| {
        batching.done[key].clone().map(|(reply, is_cached)| request.answer(reply, is_cached))
    };
    keys.iter().zip(requests).map(answer).collect()
}

impl<'a> Batching<'a> {
    /// A refused setting would fail a whole batch, which may take a day to say so. One direct request finds out at once.
    async fn try_settings(&mut self) {
        let is_unsent = |key: &String| {
            self.cache.get(key).is_none()
                && self.cache.submission_of(key).is_ok_and(|it| it.is_none())
        };
        let unsent = self.open.keys().positions(is_unsent).collect_vec();
        if unsent.len() >= FEWEST_TO_TRY
            && let Ok(reply) = self.client.send_watched(self.open[unsent[0]]).await
            && let Some((key, _)) = self.open.shift_remove_index(unsent[0])
        {
            self.done.insert(key, Ok((reply, false)));
        }
    }

    async fn round(&mut self) -> Result<(), Failure> {
        let tuning = self.client.state().tuning.clone();
        let mut first = self.reserve_first(&tuning).await;
        let lock = self.cache.submitting().await?;
        let (mut outstanding, unsent) = self.resume().await?;
        // What is already out is still collected when nothing more can be sent.
        let sent = self.submit(unsent, &mut first, &tuning, &mut outstanding).await;
        first.into_iter().for_each(|unused| unused.settle(0.0));
        drop(lock);
        let is_stuck = outstanding.is_empty();
        for submission in outstanding {
            self.collect(submission, &tuning).await?;
        }
        if is_stuck { sent } else { Ok(()) }
    }

    fn most_cost(&self, request: &Request, tuning: &Tuning) -> f64 {
        self.client.profile().ballot_price().map_or(0.0, |price| most_cost(price, request, tuning))
    }

    /// Waits for the change of other scans, which is safe only while no lock or reservation is held.
    async fn reserve_first(&self, tuning: &Tuning) -> Option<Reservation<'a>> {
        let dearest =
            self.open.values().map(|request| self.most_cost(request, tuning)).fold(0.0, f64::max);
        let is_paid = |key: &String| {
            self.cache.get(key).is_some()
                || self.cache.submission_of(key).is_ok_and(|it| it.is_some())
        };
        self.client
            .services
            .budget
            .as_ref()
            .filter(|_| !self.open.keys().all(is_paid))?
            .reserve(dearest)
            .await
    }

    /// Takes what the cache has, and sorts the rest into what is already out and what is not.
    async fn resume(&mut self) -> Result<(Vec<Outstanding<'a>>, Vec<String>), Failure> {
        let cached = self
            .open
            .keys()
            .filter_map(|key| Some((key.clone(), Ok((self.cache.get(key)?, true)))))
            .collect_vec();
        self.done.extend(cached);
        self.open.retain(|key, _| !self.done.contains_key(key));
        let (mut known, mut unsent) = (IndexMap::<String, Submission>::new(), Vec::new());
        for key in self.open.keys() {
            match self.cache.submission_of(key)? {
                Some(submission) if known.contains_key(&submission.token) => {}
                Some(mut submission) => {
                    if submission.batches.is_empty() {
                        submission.batches = self.api.find(&submission).await?;
                    }
                    if submission.batches.is_empty() {
                        self.close(&submission).await?;
                        unsent.push(key.clone());
                    } else {
                        self.cache.note_submission(&submission, &[])?;
                        known.insert(submission.token.clone(), submission);
                    }
                }
                None => unsent.push(key.clone()),
            }
        }
        Ok((known.into_values().map(|submission| (submission, Vec::new())).collect(), unsent))
    }

    async fn submit(
        &mut self,
        unsent: Vec<String>,
        first: &mut Option<Reservation<'a>>,
        tuning: &Tuning,
        outstanding: &mut Vec<Outstanding<'a>>,
    ) -> Result<(), Failure> {
        let (budget, mut unsent) =
            (self.client.services.budget.as_deref(), unsent.into_iter().peekable());
        let most = self.part.unwrap_or(MOST_REQUESTS);
        while unsent.peek().is_some() && (self.part.is_none() || outstanding.is_empty()) {
            let (mut keys, mut reserved, mut bytes) = (Vec::new(), Vec::new(), 0);
            while let Some(request) = unsent
                .peek()
                .map(|key| self.open[key])
                .filter(|_| keys.len() < most && bytes < MOST_BYTES)
            {
                if let Some(budget) = budget {
                    let Some(reservation) = first
                        .take()
                        .or_else(|| budget.reserve_now(self.most_cost(&request, tuning)))
                    else {
                        break;
                    };
                    reserved.push(reservation);
                }
                bytes += request.size();
                keys.extend(unsent.next());
            }
            if let Some(budget) = budget.filter(|_| keys.is_empty()) {
                return Err(self.client.stop_for(budget));
            }
            let sent = self.send(&keys, tuning).await;
            if !matches!(sent, Ok(Some(_))) {
                // If it did arrive, it is charged when it is collected.
                reserved.drain(..).for_each(|reservation| reservation.settle(0.0));
            }
            outstanding.extend(sent?.map(|submission| (submission, reserved)));
        }
        Ok(())
    }

    /// `None` when it is not known whether the batch arrived. The next round finds out.
    async fn send(
        &mut self,
        keys: &[String],
        tuning: &Tuning,
    ) -> Result<Option<Submission>, Failure> {
        let api = self.api;
        let mut submission = Submission {
            token: format!("{:032x}", rand::random::<u128>()),
            made_at: jiff::Timestamp::now().as_second(),
            requests: keys.len(),
            settings: tuning.settings.clone(),
            batches: Vec::new(),
            file: None,
        };
        let bodies = keys.iter().map(|key| (&**key, self.open[key].body(tuning)));
        let staged = api.stage(bodies, &mut submission).await?;
        self.cache.note_submission(&submission, &keys.iter().map(String::as_str).collect_vec())?;
        match api.create(staged).await {
            Ok(Created::As(id)) => {
                submission.batches.push(id);
                self.cache.note_submission(&submission, &[])?;
                Ok(Some(submission))
            }
            Ok(Created::Perhaps(cause)) => {
                tokio::time::sleep(Duration::from_secs(2)).await;
                keys.iter().for_each(|key| self.try_again(key, &cause));
                Ok(None)
            }
            Err(failure) => self.close(&submission).await.and(Err(failure)),
        }
    }

    async fn collect(
        &mut self,
        (submission, reserved): Outstanding<'a>,
        tuning: &Tuning,
    ) -> Result<(), Failure> {
        let client = self.client;
        let awaited = self
            .open
            .keys()
            .filter(|key| self.cache.is_submitted_in(key, &submission.token))
            .cloned()
            .collect_vec();
        let (mut attempts, mut usages, mut refusal) = (HashMap::new(), Vec::new(), None);
        for id in &submission.batches {
            self.console.note(text::inert(&format!(
                "Waiting for {} in the batch {id}. This can be stopped, and run again later.",
                count(submission.requests, "request")
            )));
            let results = self.wait(id).await?.unwrap_or_else(|failure| {
                refusal = Some(failure);
                Vec::new()
            });
            for (key, response) in results
                .into_iter()
                .filter(|(key, _)| self.cache.is_submitted_in(key, &submission.token))
            {
                let (usage, attempt) = self.api.http.sender.read(
                    &self.api.http.connection,
                    &response,
                    &submission.settings,
                    client.profile().ballot_price(),
                );
                attempt.iter().for_each(|reply| client.store(&key, reply));
                usages.push(usage);
                attempts.insert(key, attempt);
            }
        }
        let is_first_to_collect = self.close(&submission).await?;
        usages.retain(|_| is_first_to_collect);
        usages.iter().for_each(|usage| client.account(*usage));
        // A reply without its usage may have cost anything, so what was set aside stays spent.
        if let Some(cost) = usages.iter().flatten().map(|usage| usage.cost).sum::<Option<f64>>() {
            client.services.budget.iter().for_each(|budget| budget.charge(cost));
            reserved.into_iter().for_each(|reservation| reservation.settle(0.0));
        }
        if submission.requests > 1
            && refusal.as_ref().is_some_and(|it| it.reason.contains(QUEUE_IS_FULL))
        {
            self.part = Some(submission.requests.div_ceil(2));
            return Ok(());
        }
        for key in awaited {
            match (attempts.remove(&key), &refusal) {
                (Some(attempt), _) => self.settle(key, attempt, tuning),
                (None, Some(failure)) => drop(self.done.insert(key, Err(failure.clone()))),
                (None, None) => self.try_again(&key, "the batch held no answer to it"),
            }
        }
        self.open.retain(|key, _| !self.done.contains_key(key));
        Ok(())
    }

    async fn wait(&self, id: &str) -> Result<Result<Vec<(String, Response)>, Failure>, Failure> {
        let mut pause = FIRST_PAUSE;
        loop {
            if let Some(results) = self.api.results(id).await? {
                return Ok(results);
            }
            let left = self.deadline.saturating_duration_since(Instant::now());
            if left.is_zero() {
                return Err(Failure::new(
                    "its batch is still running; run this again to collect it",
                ));
            }
            tokio::time::sleep(pause.min(left)).await;
            pause = pause.mul_f64(1.5).min(LONGEST_PAUSE);
        }
    }

    fn settle(&mut self, key: String, attempt: Attempt, tuning: &Tuning) {
        let result = match attempt.map_err(|(setback, said)| (setback, text::clip(&said, 300))) {
            Ok(reply) => Ok((reply, false)),
            // Each retuning gives up a setting for good, so this ends.
            Err((Setback::Rejected { .. } | Setback::Lasting { .. }, said))
                if self.client.retune(tuning, &said) =>
            {
                return;
            }
            Err((Setback::Rejected { .. } | Setback::Lasting { .. } | Setback::CutOff, said)) => {
                Err(Failure::new(said))
            }
            Err((_, said)) => return self.try_again(&key, &said),
        };
        self.done.insert(key, result);
    }

    fn try_again(&mut self, key: &str, cause: &str) {
        let failures = self.failures.entry(key.into()).or_default();
        *failures += 1;
        if *failures >= TRIES {
            self.done.insert(key.into(), Err(Failure::new(cause)));
        }
    }

    async fn close(&self, submission: &Submission) -> Result<bool, Failure> {
        let was_open = self.cache.close_submission(&submission.token)?;
        self.api.tidy(submission).await;
        Ok(was_open)
    }
}
