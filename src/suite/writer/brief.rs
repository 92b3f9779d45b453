//! What the writer is asked about one tool.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::base::text::clip;
use crate::suite::Kind;
use crate::surface::Tool;

pub const INSTRUCTIONS: &str = include_str!("prompt.txt");
/// Several requests about one tool each get another, or a model would repeat itself.
pub const USERS: [&str; 6] = [
    "a regular user at work",
    "a newcomer who does not know the terms",
    "an expert in a hurry",
    "a manager who explains the reason",
    "someone who is sorting out a mistake",
    "someone who is planning ahead",
];
/// How many similar tools are shown with their descriptions.
pub const SIMILAR: usize = 3;
/// How many are shown in all, so that a request does not grow with the surface.
pub const SHOWN: usize = 40;

/// As the instructions call it.
pub fn name_of(kind: Kind) -> Value {
    if kind == Kind::NoTool { "near-miss".into() } else { json!(kind) }
}

/// `others` has the most similar first.
pub fn of(tool: &Tool, others: &[&Tool], kinds: &[Kind], turn: usize) -> Value {
    let (similar, rest) = others.split_at(others.len().min(SIMILAR));
    let similar = similar.iter().map(|it| {
        let parameters = it.parameters().into_keys().take(SHOWN).collect_vec();
        json!({"name": it.name(), "description": clip(&it.prose(), 600), "parameters": parameters})
    });
    let rest: Map<_, _> =
        rest.iter().map(|it| (it.name().into(), clip(it.description(), 80).into())).collect();
    json!({
        "tool": {"name": tool.name(), "description": tool.prose(), "parameters": tool.input_schema()},
        "similar": similar.collect_vec(),
        "others": rest,
        "users": USERS[turn % USERS.len()],
        "turn": turn + 1,
        "kinds": kinds.iter().copied().map(name_of).collect_vec(),
    })
}
