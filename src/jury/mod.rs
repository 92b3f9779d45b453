//! The judges: who they are, how they are polled, and whether an answer is right.

mod ballot;
mod config;
mod family;
mod judge;
pub mod labelled;
mod matching;
mod poll;
mod record;
mod screening;
pub mod thresholds;
mod trust;

pub use ballot::{Ballot, Outcome, Status};
pub use config::Config;
pub use judge::Jury;
#[cfg(test)]
pub use matching::{FREE_TEXT_OVERLAP, FREE_TEXT_WORDS};
pub use record::JuryRecord;

/// The share of judges dropped at each end, unless a jury says otherwise.
pub const DEFAULT_TRIM: f64 = 0.2;
