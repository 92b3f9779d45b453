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

mod api;
mod audit;
mod calibrate;
mod cli;
mod console;
mod digest;
mod document;
mod error;
mod files;
mod help;
mod http;
mod json_schema;
mod jury;
mod lint;
mod live;
mod model;
mod pact;
mod probe;
mod program;
mod render;
mod report;
mod score;
mod secrets;
mod study;
mod suggest;
mod suite;
mod surface;
mod text;
mod trace;
mod validity;
mod wording;

pub use api::{Call, Judge, Report, Suite, Tool, score};
pub use cli::run_cli;
pub use error::Error;
pub use surface::Surface;
