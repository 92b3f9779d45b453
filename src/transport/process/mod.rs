//! Running other programs, so that none of them outlives its use.

mod launch;
#[cfg(target_os = "linux")]
mod orphans;
mod run;
mod tree;

pub use launch::Launch;
pub use run::{Ending, Run};
pub use tree::Tree;
