//! The models that judges and writers run on: language models behind an API, and small ones in process.

mod client;
pub mod embedded;
mod exchange;
mod wire;

pub use client::{Client, Connection};
pub use exchange::{Call, Ending, Failure, Prompt, Reply, Settings, ToolSpec, Usage};

/// Local servers name a model by the path of its file, which says too much about the machine.
pub fn without_folder(model: &str) -> String {
    let is_path = model.starts_with(['/', '~', '.']) || model.contains('\\');
    model.rsplit(['/', '\\']).find(|part| is_path && !part.is_empty()).unwrap_or(model).into()
}
