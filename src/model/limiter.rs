//! How many requests may be in flight. The number halves under rate limits and then creeps back.

use crate::base::locked;
use std::sync::Mutex;
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::Instant;

pub struct Limiter {
    slots: Semaphore,
    most: usize,
    state: Mutex<State>,
}

struct State {
    limit: usize,
    /// Slots that are in use, and are to be retired when they come back.
    surplus: usize,
    successes: usize,
    last_cut: Instant,
    paused_until: Instant,
}

pub struct Slot<'a> {
    limiter: &'a Limiter,
    permit: Option<SemaphorePermit<'a>>,
    taken: Instant,
}

impl Limiter {
    pub fn new(most: usize) -> Self {
        let now = Instant::now();
        let state =
            State { limit: most, surplus: 0, successes: 0, last_cut: now, paused_until: now };
        Self { slots: Semaphore::new(most), most, state: Mutex::new(state) }
    }

    pub async fn take(&self) -> Slot<'_> {
        let permit = self.slots.acquire().await.ok();
        loop {
            let (until, now) = (locked(&self.state).paused_until, Instant::now());
            if until <= now {
                return Slot { limiter: self, permit, taken: now };
            }
            tokio::time::sleep_until(until).await;
        }
    }
}

impl Slot<'_> {
    /// One more slot after a full round of successes.
    pub fn succeeded(&self) {
        let mut state = locked(&self.limiter.state);
        state.successes += 1;
        if state.successes >= state.limit && state.limit < self.limiter.most {
            (state.limit, state.successes) = (state.limit + 1, 0);
            match state.surplus.checked_sub(1) {
                Some(surplus) => state.surplus = surplus,
                None => self.limiter.slots.add_permits(1),
            }
        }
    }

    /// Requests that were sent together are refused together, which counts as one refusal.
    pub fn was_limited(&self, pause: Duration) {
        let (mut state, now) = (locked(&self.limiter.state), Instant::now());
        state.paused_until = state.paused_until.max(now + pause);
        if self.taken >= state.last_cut {
            let cut = state.limit / 2;
            state.surplus += cut - self.limiter.slots.forget_permits(cut);
            (state.limit, state.successes, state.last_cut) = (state.limit - cut, 0, now);
        }
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let mut state = locked(&self.limiter.state);
        if let (Some(surplus), Some(permit)) = (state.surplus.checked_sub(1), self.permit.take()) {
            state.surplus = surplus;
            permit.forget();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_burst_of_refusals_halves_the_limit_once_and_successes_restore_it() {
        let limiter = Limiter::new(8);
        let slots = futures_util::future::join_all((0..8).map(|_| limiter.take())).await;
        tokio::time::sleep(Duration::from_millis(1)).await;
        slots.iter().for_each(|slot| slot.was_limited(Duration::ZERO));
        drop(slots);
        assert_eq!(limiter.slots.available_permits(), 4);
        for _ in 0..100 {
            limiter.take().await.succeeded();
        }
        assert_eq!(limiter.slots.available_permits(), 8);
    }
}
