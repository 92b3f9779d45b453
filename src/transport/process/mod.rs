//! Running other programs, so that none of them outlives its use.

mod launch;
#[cfg(target_os = "linux")]
mod orphans;
mod run;
mod tree;

pub use launch::Launch;
#[cfg(target_os = "linux")]
pub use orphans::unadopted;
pub use run::{Ending, Run};
pub use tree::Tree;

#[cfg(not(target_os = "linux"))]
pub fn unadopted<T>(start: impl FnOnce() -> T) -> T {
    start()
}
