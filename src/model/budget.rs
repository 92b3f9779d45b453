//! Prices, and a spending limit that is never overshot by requests in flight.

use std::sync::Mutex;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use super::Usage;
use crate::base::locked;

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    /// Input that is read from the provider's prompt cache, and input that is written to it.
    pub cached: Option<f64>,
    pub cache_write: Option<f64>,
}

/// What a run really sent. Replies from the scanner's cache are not in it; retries and task writing are.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Spending {
    /// How many requests were sent.
    pub requests: u64,
    #[serde(flatten)]
    pub usage: Usage,
}

pub struct Budget {
    pub limit: f64,
    ledger: Mutex<Ledger>,
    settled: Notify,
}

#[derive(Default)]
struct Ledger {
    spent: f64,
    reserved: f64,
    reservations: usize,
}

/// Money set aside for one request. Unless it is settled for less, all of it counts as spent.
pub struct Reservation<'a> {
    budget: &'a Budget,
    reserved: f64,
    cost: f64,
}

pub fn to_nanodollars(dollars: f64) -> f64 {
    (dollars * 1e9).round() / 1e9
}

impl Price {
    pub fn is_valid(&self) -> bool {
        [Some(self.input), Some(self.output), self.cached, self.cache_write]
            .into_iter()
            .flatten()
            .all(|price| (0.0..1e9).contains(&price))
    }

    pub fn of(&self, usage: &Usage) -> f64 {
        let plain =
            usage.input_tokens.saturating_sub(usage.cached_input_tokens + usage.cache_write_tokens);
        let lines = [
            (plain, self.input),
            (usage.cached_input_tokens, self.cached.unwrap_or(self.input)),
            (usage.cache_write_tokens, self.cache_write.unwrap_or(self.input)),
            (usage.output_tokens, self.output),
        ];
        to_nanodollars(lines.into_iter().map(|(tokens, price)| tokens as f64 * price / 1e6).sum())
    }

    pub fn halved(self) -> Self {
        let half = |price: f64| price / 2.0;
        Self {
            input: half(self.input),
            output: half(self.output),
            cached: self.cached.map(half),
            cache_write: self.cache_write.map(half),
        }
    }

    pub fn at_most(&self, input_tokens: u64, output_tokens: u64) -> f64 {
        (input_tokens as f64 * self.input.max(self.cache_write.unwrap_or(0.0))
            + output_tokens as f64 * self.output)
            / 1e6
    }
}

impl std::iter::Sum for Spending {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            requests: a.requests + b.requests,
            usage: a.usage + b.usage,
        })
    }
}

impl Budget {
    pub fn new(limit: f64) -> Self {
        Self { limit, ledger: Mutex::default(), settled: Notify::new() }
    }

    /// Waits while requests in flight may still free enough. `None` when they cannot.
    pub async fn reserve(&self, at_most: f64) -> Option<Reservation<'_>> {
        loop {
            let settled = self.settled.notified();
            {
                let mut ledger = locked(&self.ledger);
                if let Some(reservation) = self.take(&mut ledger, at_most) {
                    return Some(reservation);
                }
                if ledger.reservations == 0 || ledger.spent + at_most > self.limit {
                    return None;
                }
            }
            settled.await;
        }
    }

    /// For one who holds reservations, and so must not wait for them.
    pub fn reserve_now(&self, at_most: f64) -> Option<Reservation<'_>> {
        self.take(&mut locked(&self.ledger), at_most)
    }

    /// Money that is gone, whether or not it fits.
    pub fn charge(&self, cost: f64) {
        locked(&self.ledger).spent += cost;
    }

    fn take(&self, ledger: &mut Ledger, at_most: f64) -> Option<Reservation<'_>> {
        (ledger.spent + ledger.reserved + at_most <= self.limit).then(|| {
            (ledger.reserved, ledger.reservations) =
                (ledger.reserved + at_most, ledger.reservations + 1);
            Reservation { budget: self, reserved: at_most, cost: at_most }
        })
    }
}

impl Reservation<'_> {
    pub fn settle(mut self, cost: f64) {
        self.cost = cost;
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let mut ledger = locked(&self.budget.ledger);
        ledger.spent += self.cost;
        ledger.reserved -= self.reserved;
        ledger.reservations -= 1;
        self.budget.settled.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cached_and_written_tokens_have_their_own_prices() {
        let price = Price { input: 1.0, output: 5.0, cached: Some(0.1), cache_write: Some(1.25) };
        let usage = Usage {
            input_tokens: 1000,
            cached_input_tokens: 700,
            cache_write_tokens: 200,
            output_tokens: 10,
            cost: None,
        };
        assert_eq!(price.of(&usage), 0.00047);
    }

    #[tokio::test]
    async fn a_request_waits_for_the_change_of_those_in_flight() {
        let budget = Budget::new(1.0);
        let first = budget.reserve(0.7).await.unwrap();
        let (second, ()) = tokio::join!(budget.reserve(0.7), async { first.settle(0.25) });
        drop(second.unwrap());
        assert!(budget.reserve(0.1).await.is_none());
    }
}
