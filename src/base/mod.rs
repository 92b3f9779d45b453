//! What every other module needs: errors, files, hashes, documents, JSON Schema, words, secrets and progress.

mod console;
pub mod digest;
pub mod document;
mod error;
pub mod files;
pub mod json_schema;
pub mod placeholders;
pub mod secrets;
pub mod text;
pub mod trace;

pub use console::Console;
pub use document::Document;
pub use error::Error;
pub(crate) use error::{About, Exit, Result};
pub use json_schema::Shape;
pub use secrets::Secrets;

/// A panic ends the command anyway, so a lock that it poisoned is taken as it is.
pub fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
