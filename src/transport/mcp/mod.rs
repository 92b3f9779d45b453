//! The client's side of MCP, over each of its transports.

mod connection;
mod events;
mod legacy_sse;
mod session;
mod stdio;
mod streamable;

pub use connection::{Failure, INVALID_PARAMS, METHOD_NOT_FOUND, Transport};
pub use legacy_sse::LegacySse;
pub use session::{Opening, Session};
pub use stdio::Stdio;
pub use streamable::Streamable;
