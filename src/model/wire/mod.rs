//! One thin adapter for each wire protocol.

pub mod chat;
