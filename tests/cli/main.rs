//! Tests that run the binary. Those marked `ignore` need a download or another program; `.ci/run` runs them.

#[cfg(unix)]
mod client_config;
mod openapi;
mod real_data;
#[cfg(unix)]
mod real_servers;
mod remote;
mod scan;
mod scoring;
#[cfg(unix)]
mod secrets;
mod sources;
#[cfg(unix)]
mod stdio;
mod support;
mod writer;
