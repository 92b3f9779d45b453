//! Tests that run the binary. Those marked `ignore` need a download or another program; `.ci/run` runs them.

#[cfg(unix)]
mod action;
mod answers;
mod architecture;
#[cfg(unix)]
mod audit;
mod batch;
mod cache;
mod calibrate;
mod cases;
mod check;
#[cfg(unix)]
mod client_config;
mod clients;
#[cfg(unix)]
mod coding_agents;
#[cfg(unix)]
mod command_judge;
mod compare;
mod docs;
mod files_judge;
mod gates;
mod guesses;
mod hostile;
mod import;
mod instructions;
mod lint;
mod manifest;
mod ollama;
mod openapi;
mod pact;
mod pages;
mod probe;
mod providers;
mod quirks;
mod rank;
mod real_agents;
mod real_data;
#[cfg(unix)]
mod real_programs;
mod real_servers;
mod recheck;
mod references;
mod released;
mod remote;
mod render;
mod rerun;
mod resilience;
mod saving;
mod scan;
mod scoring;
#[cfg(unix)]
mod secrets;
mod serve;
mod setup;
mod shell;
mod sources;
mod spending;
#[cfg(unix)]
mod stdio;
mod study;
mod suggest;
mod support;
mod turns;
mod validity;
mod verify;
mod writer;
mod writer_v1;
