//! The mechanical checks on a written request. None asks whether a model would get it right:
//! keeping only those requests would lift the score.

use std::collections::HashSet;

use serde_json::{Map, Value};

use crate::base::text::{Pattern, words};
use crate::surface::Tool;

const LONGEST_REQUEST: usize = 2_000;
/// A request that has this many words in a row from the description was copied from it.
const COPIED_WORDS: usize = 8;

pub type Verdict = Result<(), String>;

/// The strings and numbers that a request has to spell out. A boolean has no spelling.
pub fn spelled_values(arguments: &Map<String, Value>) -> Vec<&Value> {
    arguments.values().flat_map(leaves).collect()
}

pub fn leaves(value: &Value) -> Vec<&Value> {
    match value {
        Value::Null | Value::Bool(_) => Vec::new(),
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Object(fields) => spelled_values(fields),
        spelled => vec![spelled],
    }
}

pub fn is_message(request: &str) -> Verdict {
    static ANSWER: Pattern = Pattern::new(
        r"^(?:sure|certainly|of\scourse|as\san\sai|here\sis\s(?:a|the)\smessage|i(?:\swill|'ll)\smake\ssure)\b",
    );
    let is_wrong = ANSWER.is_in(request)
        || !request.contains(char::is_alphabetic)
        || request.len() > LONGEST_REQUEST
        || request.starts_with(['{', '[', '`', '<']);
    if is_wrong { Err("the writer did not reply with a message".into()) } else { Ok(()) }
}

/// The names that are code, in lower case. A single hyphen may be ordinary spelling, as in "check-in".
pub fn identifiers(tools: &[&Tool]) -> Vec<String> {
    let is_code = |name: &&str| words::is_identifier(name) && name.matches('-').count() != 1;
    tools.iter().map(|tool| tool.name()).filter(is_code).map(str::to_lowercase).collect()
}

/// `identifiers` are those of every tool, in lower case. One inside a value is no leak.
pub fn leaks_nothing(
    request: &str,
    tool: &Tool,
    values: &[&Value],
    identifiers: &[String],
) -> Verdict {
    let spelled = values.iter().filter_map(|value| value.as_str());
    let own = tool.name().to_lowercase();
    let lower = request.to_lowercase();
    let rest = spelled.fold(lower.clone(), |rest, value| {
        words::replace_whole(&rest, &value.to_lowercase(), "\n")
    });
    let is_named = |name: &String| words::whole_matches(&rest, name).next().is_some();
    if (words::is_identifier(tool.name()) && lower.contains(&own))
        || identifiers.iter().any(is_named)
    {
        return Err("the request named a tool".into());
    }
    // Scripts without spaces are split into pairs of characters, and take twice as many to a phrase.
    let length = if request.is_ascii() { COPIED_WORDS } else { 2 * COPIED_WORDS };
    let described = words::split(&tool.prose().to_lowercase());
    let phrases: HashSet<_> = described.windows(length).collect();
    if words::split(&rest).windows(length).any(|phrase| phrases.contains(phrase)) {
        return Err("the request copied the description".into());
    }
    Ok(())
}
