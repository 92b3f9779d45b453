//! Requests that no tool should be called for.
//!
//! They ask for things to be done in the physical world, because a general tool such as a web
//! search is a fair answer to almost any question.

use std::collections::HashSet;

use rand::seq::SliceRandom;

use crate::base::digest;
use crate::base::text::words;
use crate::surface::Tool;

/// One a line: a request, then the words that would show that some tool might serve it after all.
pub const REQUESTS: &str = include_str!("off_topic.txt");

/// Those that suit the tools, in a seeded order.
pub fn choose(tools: &[&Tool], seed: u64) -> Vec<&'static str> {
    let declared = tools.iter().flat_map(|tool| [tool.name(), tool.description()]);
    let declared: HashSet<String> = declared.flat_map(words::terms).collect();
    let mut lines: Vec<_> = REQUESTS.lines().filter_map(|line| line.split_once(" | ")).collect();
    lines.shuffle(&mut digest::rng(seed, &["no-call"]));
    lines.retain(|(_, topic)| !words::terms(topic).iter().any(|term| declared.contains(term)));
    lines.into_iter().map(|(request, _)| request).collect()
}
