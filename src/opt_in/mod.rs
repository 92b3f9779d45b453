//! The commands that run things. A scan never comes here. Each has its own report and sheet.

pub mod audit;
pub mod pact;
pub mod probe;
