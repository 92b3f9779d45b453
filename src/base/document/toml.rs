//! TOML, in which Codex keeps its servers.

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::line_breaks;
use crate::base::{Error, Result};

pub(super) fn is_toml(name: &str, content: &str) -> bool {
    name.ends_with(".toml")
        || content.starts_with("[mcp_servers")
        || content.contains("\n[mcp_servers")
}

pub(super) fn parse(content: &str) -> Result<Value> {
    toml::from_str(content)
        .map_err(|error| toml_error(content, &error).fix("correct the syntax there"))
}

/// toml's own message quotes the offending line or value, which may be a key.
pub fn toml_error(content: &str, error: &toml::de::Error) -> Error {
    let cause: String = error.message().split('"').step_by(2).map(str::trim).collect();
    Error::input(format!(
        "line {}: {cause}",
        line_at(content, error.span().map_or(0, |span| span.start))
    ))
}

pub(super) fn line_of(content: &str, pointer: &str) -> usize {
    let Ok(root) = DeTable::parse(content) else { return 1 };
    let root = DeValue::Table(root.into_inner());
    let (mut value, mut offset) = (&root, 0);
    for step in pointer.split('/').skip(1) {
        let inner = match value {
            DeValue::Table(table) => {
                table.get_key_value(step).map(|(key, inner)| (key.span(), inner))
            }
            DeValue::Array(items) => step
                .parse()
                .ok()
                .and_then(|at: usize| items.get(at))
                .map(|item| (item.span(), item)),
            _ => None,
        };
        let Some((span, inner)) = inner else { break };
        (value, offset) = (inner.get_ref(), span.start);
    }
    line_at(content, offset)
}

fn line_at(content: &str, offset: usize) -> usize {
    line_breaks(&content.as_bytes()[..offset.min(content.len())]) + 1
}
