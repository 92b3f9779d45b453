//! Helpers for text that people, servers and models wrote.

mod display;
mod pattern;
pub mod words;

pub use display::{clip, count, inert, is_invisible, list, slug, suggest};
pub use pattern::Pattern;
