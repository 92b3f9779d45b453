//! Renderings of a report. Each reads the report alone.

mod style;
pub mod terminal;
