//! Whatever answers a request. Each kind of model is a `Backend`, and is asked through a `Client`.

pub mod agent;
mod backend;
mod budget;
mod cache;
mod client;
mod command;
mod config;
pub mod dialect;
pub mod embedded;
mod exchange;
pub mod family;
pub mod http;
pub mod kind;
mod limiter;
mod program;
mod prompt;
mod prompted;
mod reply;
mod request;
mod retry;
mod services;
pub mod tokens;
mod wire;

pub use backend::{Answers, Attempt, Backend, Batch, Limits, Loaded, Profile, Sending, Setback};
pub use budget::{Budget, Price, Spending};
pub use cache::{Cache, Holding};
pub use client::Client;
pub use config::{ModelConfig, check_concurrency};
pub use limiter::Limiter;
pub use prompt::{Message, PastCall, Prompt, Role, ToolSpec, View};
pub use reply::{Answer, Call, Ending, Failure, Reply, Settings, Usage, awaited};
pub use request::{Prepared, Request};
pub use services::{RunOptions, Services};
pub use wire::{Protocol, Tuning};

/// Local servers name a model by the path of its file, which says too much about the machine.
pub fn without_folder(model: &str) -> String {
    let is_path = model.starts_with(['/', '~', '.']) || model.contains('\\');
    // A Bedrock ARN holds the account's number.
    let is_path = is_path || model.starts_with("arn:");
    model.rsplit(['/', '\\']).find(|part| is_path && !part.is_empty()).unwrap_or(model).into()
}
