//! The models that judges and writers run on: language models behind an API, and small ones in process.

mod budget;
mod cache;
mod client;
mod connection;
pub mod dialect;
pub mod embedded;
mod exchange;
mod limiter;
mod prepared;
mod prompted;
mod provider;
mod refusal;
mod retry;
mod sender;
pub mod tokens;
mod wire;

pub use budget::{Budget, Price, Spending};
pub use cache::{Cache, Holding};
pub use client::{Client, Services};
pub use connection::Connection;
pub use exchange::{Answer, Call, Ending, Failure, Prompt, Reply, Settings, ToolSpec, Usage};
pub use limiter::Limiter;
pub use prepared::Prepared;
pub use provider::{PROVIDERS, Provider};
pub use wire::Protocol;

/// Local servers name a model by the path of its file, which says too much about the machine.
pub fn without_folder(model: &str) -> String {
    let is_path = model.starts_with(['/', '~', '.']) || model.contains('\\');
    // A Bedrock ARN holds the account's number.
    let is_path = is_path || model.starts_with("arn:");
    model.rsplit(['/', '\\']).find(|part| is_path && !part.is_empty()).unwrap_or(model).into()
}
