//! An agent's record of work: terms, replies, verdicts, the ledger that holds them, and what they come to.

pub mod agent;
mod checks;
pub mod claims;
mod dimension;
pub mod file;
pub mod fingerprint;
pub mod grading;
pub mod ledger;
pub mod measure;
pub mod patterns;
mod reply;
pub mod rubric;
pub mod sheet;
mod terms;
pub mod transcripts;
mod verdict;
mod work;

pub use dimension::Dimension;
pub use terms::Terms;
pub use verdict::{Settlement, Verdict};
pub use work::Work;
