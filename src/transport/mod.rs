//! Reaching other programs: HTTP, process trees, and the MCP and A2A protocols.

pub mod a2a;
pub mod exchange;
pub mod http;
pub mod mcp;
pub mod process;
pub mod remote;

/// Reading one source may take this many times as long as one of its answers.
pub const TIMEOUTS_PER_SOURCE: u32 = 10;
