//! Renderings of a report. Each reads the report alone.

mod badge;
pub mod comparison;
pub mod comparison_sheet;
pub mod contest;
mod csv;
mod defects;
pub mod findings;
pub mod format;
mod heat_map;
mod junit;
pub mod leaderboard;
mod markdown;
mod plot;
pub mod rules;
mod sarif;
mod scan;
pub mod sheet;
pub mod shown;
pub mod study;
pub mod study_files;
pub mod study_sheet;
mod style;
pub mod suggestions;
pub mod tables;
pub mod terminal;
pub mod validity;
pub mod verification;
