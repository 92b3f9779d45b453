//! Measures whether an AI agent can pick and call a set of tools correctly.
//!
//! Data flows one way: a source is read into a surface, a suite of tasks is written from it,
//! a jury casts ballots on the tasks, the ballots are scored, and a report holds all of it.
//!
//! With a judge of your own:
//!
//! ```
#![doc = include_str!("../examples/own_judge.rs")]
//! ```
#![warn(missing_docs)]

mod analysis;
mod api;
mod base;
mod cli;
mod jury;
mod lint;
mod model;
mod opt_in;
mod render;
mod report;
mod scan;
mod score;
mod suite;
mod surface;
mod transport;

pub use api::{Call, Judge, Report, Suite, Tool, score};
pub use base::Error;
pub use cli::run_cli;
pub use surface::Surface;
