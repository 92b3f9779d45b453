//! Helpers for text that people, servers and models wrote.

mod display;
pub mod words;

pub use display::{clip, count, inert, list, suggest};
