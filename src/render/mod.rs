//! Renderings of a report. Each reads the report alone.

pub mod findings;
pub mod rules;
mod style;
pub mod suggestions;
pub mod tables;
pub mod terminal;
pub mod validity;
