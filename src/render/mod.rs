//! Renderings of a report. Each reads the report alone.

pub mod comparison;
pub mod contest;
mod csv;
pub mod findings;
mod markdown;
mod plot;
pub mod rules;
pub mod study;
pub mod study_files;
mod style;
pub mod suggestions;
pub mod tables;
pub mod terminal;
pub mod validity;
pub mod verification;
