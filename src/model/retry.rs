//! When to try again, and when to give a judge up.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::{Failure, Setback};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// A request is given up when its setbacks weigh this much.
const PATIENCE: u32 = 12;
/// A limit that names no wait is usually by the minute, so it is waited out for longer than that.
const LIMIT_WINDOW: Duration = Duration::from_secs(70);
/// A judge is given up when this many requests in a row were.
const LOST_IN_A_ROW: u64 = 3;

/// How a judge has been doing.
#[derive(Default)]
pub struct Health {
    successes: AtomicU64,
    lost_in_a_row: AtomicU64,
    stopped: OnceLock<Failure>,
}

/// The attempts at one request.
pub struct Attempts<'a> {
    health: &'a Health,
    made: u32,
    weight: u32,
    paused: Duration,
    successes_seen: u64,
}

impl Health {
    pub fn succeeded(&self) {
        self.successes.fetch_add(1, Relaxed);
        self.lost_in_a_row.store(0, Relaxed);
    }

    pub fn successes(&self) -> u64 {
        self.successes.load(Relaxed)
    }

    pub fn stop(&self, reason: String) -> Failure {
        self.stopped.get_or_init(|| Failure::new(reason)).clone()
    }

    pub fn check(&self) -> Result<(), Failure> {
        self.stopped.get().cloned().map_or(Ok(()), Err)
    }

    pub fn attempts(&self) -> Attempts<'_> {
        Attempts {
            health: self,
            made: 0,
            weight: 0,
            paused: Duration::ZERO,
            successes_seen: self.successes.load(Relaxed),
        }
    }
}

impl Attempts<'_> {
    /// How long to pause before the next attempt, or why there will be none.
    pub fn after(&mut self, setback: &Setback, cause: &str) -> Result<Duration, Failure> {
        let successes = self.health.successes.load(Relaxed);
        let others_get_through = std::mem::replace(&mut self.successes_seen, successes) < successes;
        // A server that has never answered is more likely misconfigured than unlucky.
        let doubt = if successes == 0 { 2 } else { 1 };
        let (weight, wait) = match setback {
            Setback::Lasting { fix } => return Err(self.health.stop(format!("{cause} ({fix})"))),
            Setback::Rejected { fix: Some(fix) } => {
                return Err(Failure::of_request(format!("{cause} ({fix})")));
            }
            Setback::Rejected { fix: None } => return Err(Failure::of_request(cause)),
            Setback::Awaited => return Err(Failure { is_awaited: true, ..Failure::new(cause) }),
            Setback::CutOff => (PATIENCE / 2, None),
            Setback::RateLimited { wait } => (u32::from(!others_get_through), *wait),
            Setback::Passing { wait } => (doubt, *wait),
            Setback::TimedOut | Setback::Unreachable => (2 * doubt, None),
        };
        (self.made, self.weight) = (self.made + 1, self.weight + weight);
        let may_pass =
            *setback == Setback::RateLimited { wait: None } && self.paused < LIMIT_WINDOW;
        if self.weight < PATIENCE || may_pass {
            // Jitter keeps requests that failed together from coming back together.
            let backoff = FIRST_PAUSE
                .saturating_mul(1 << self.made.min(8))
                .min(LONGEST_PAUSE)
                .mul_f64(rand::random_range(0.25..1.0));
            self.paused += backoff;
            return Ok(wait.map_or(backoff, |wait| wait + backoff.min(FIRST_PAUSE)));
        }
        if *setback == Setback::CutOff {
            return Err(Failure::of_request(cause));
        }
        if self.health.lost_in_a_row.fetch_add(1, Relaxed) + 1 >= LOST_IN_A_ROW {
            return Err(self.health.stop(cause.into()));
        }
        Err(Failure::new(cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tries(health: &Health, setback: &Setback) -> usize {
        let mut attempts = health.attempts();
        1 + std::iter::from_fn(|| attempts.after(setback, "cause").ok()).count()
    }

    #[test]
    fn a_judge_that_has_answered_gets_more_patience_until_three_requests_are_lost() {
        let health = Health::default();
        assert_eq!(tries(&health, &Setback::Unreachable), 3);
        health.succeeded();
        for _ in 0..3 {
            assert!(health.check().is_ok());
            assert_eq!(tries(&health, &Setback::Passing { wait: None }), 12);
        }
        assert!(health.check().is_err());
    }

    #[test]
    fn a_limit_that_names_no_wait_is_tried_for_over_a_minute() {
        let health = Health::default();
        let mut attempts = health.attempts();
        let pauses =
            std::iter::from_fn(|| attempts.after(&Setback::RateLimited { wait: None }, "").ok());
        assert!((61..100).contains(&pauses.sum::<Duration>().as_secs()));
    }

    #[test]
    fn rate_limits_cost_no_patience_while_other_requests_get_through() {
        let health = Health::default();
        let (mut attempts, wait) = (health.attempts(), Duration::from_secs(3));
        for _ in 0..100 {
            health.succeeded();
            assert!(
                attempts.after(&Setback::RateLimited { wait: Some(wait) }, "").unwrap() >= wait
            );
        }
    }
}
