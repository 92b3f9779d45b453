//! What `--verbose` adds: a line for each request and each run. It never holds a path, a header or a body.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::text;

static IS_ON: AtomicBool = AtomicBool::new(false);

pub fn switch_on() {
    IS_ON.store(true, Ordering::Relaxed);
}

pub fn is_on() -> bool {
    IS_ON.load(Ordering::Relaxed)
}

pub fn line(words: impl FnOnce() -> String) {
    if is_on() {
        writeln!(anstream::stderr(), "trace: {}", text::inert(&words())).ok();
    }
}

/// Something that has just ended.
pub fn timed(started: Instant, words: impl FnOnce() -> String) {
    line(|| format!("{} ({} ms)", words(), started.elapsed().as_millis()));
}
