//! Talking to a running agent. Only `probe` and `pact` do; a scan never comes here.

pub mod a2a;
mod exchange;

pub use exchange::{Answer, MOST_BYTES, send};
