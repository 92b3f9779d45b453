//! Tests that run the binary. Those marked `ignore` need a download or another program; `.ci/run` runs them.

mod real_data;
mod real_servers;
mod scan;
mod scoring;
#[cfg(unix)]
mod stdio;
mod support;
mod writer;
