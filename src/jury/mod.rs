//! The judges: who they are, how they are polled, and whether an answer is right.

mod ballot;
pub mod check;
mod config;
mod connecting;
pub mod discover;
pub mod discrepancy;
mod family;
mod forecast;
mod hearing;
mod integrity;
mod judge;
mod judge_config;
pub mod labelled;
mod layout;
mod matching;
mod poll;
mod record;
mod screening;
mod seating;
pub mod thresholds;
pub mod trust;

pub use ballot::{Ballot, Outcome, Status, ballots_hash};
pub use config::Config;
pub use forecast::Forecast;
pub use layout::Layout;
#[cfg(test)]
pub use matching::{FREE_TEXT_OVERLAP, FREE_TEXT_WORDS};
pub use matching::{Matcher, Slip};
pub use record::{JudgeRecord, JuryRecord, fingerprint};
pub use seating::{Jury, RunOptions};

/// The share of judges dropped at each end, unless a jury says otherwise.
pub const DEFAULT_TRIM: f64 = 0.2;
