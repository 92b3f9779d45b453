//! Each format, and the sheet that every page is built from. A rendering reads its report alone.

mod badge;
pub mod comparison;
pub mod contest;
pub mod csv;
mod defects;
mod diff;
mod findings;
pub mod format;
pub mod heat_map;
pub mod junit;
pub mod leaderboard;
mod markdown;
mod parts;
pub mod plot;
pub mod questions;
pub mod rules;
pub mod sarif;
mod scan;
pub mod setting;
pub mod sheet;
pub mod style;
pub mod suggestions;
pub mod tables;
pub mod terminal;
pub mod verification;

pub use scan::screening;
