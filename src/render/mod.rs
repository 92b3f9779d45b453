//! Renderings of a report. Each reads the report alone.

pub mod findings;
mod style;
pub mod tables;
pub mod terminal;
