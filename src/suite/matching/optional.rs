//! Which arguments that nobody asked for leave a call as it is, under rubric 2.0.

use serde_json::Value;

use crate::base::Shape;
use crate::base::text::{Pattern, words};
use crate::surface::Tool;

/// Names for the caller's account of its own call.
const ACCOUNTS: &str = "explanation intent justification rationale reasoning thought";
/// Names for a remark. In a search it is a filter, and in an update it overwrites one.
const REMARKS: &str =
    "comment comments description label memo note notes purpose reason remark remarks";
const UPDATES: &str = "change edit modify patch put rename replace set update";

pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

/// Whether a parameter is free text that only says something about the call.
pub fn is_note(tool: &Tool, name: &str, shape: &Shape) -> bool {
    static NO_EFFECT: Pattern = Pattern::new(
        r"\b(?:no\seffect | (?:does\snot|doesn't|never)\s(?:affect|change|influence) | informational\sonly
        | only\s(?:used\s)?for\s(?:display|logging|audit|analytics|telemetry)
        | for\s(?:display|logging|audit|analytics|telemetry)(?:\spurposes)?\sonly | human-readable\s(?:\w+\s)?description)",
    );
    let is_free_text = shape.types().iter().all(|it| words::is_among(it, "string null"))
        && ["enum", "const", "format", "pattern"].iter().all(|it| shape.get(it).is_none());
    let last = words::split(name).pop().unwrap_or_default();
    let updates = words::split(tool.name()).iter().any(|word| words::is_among(word, UPDATES))
        || tool.route().is_some_and(|(method, _)| words::is_among(method, "PUT PATCH"));
    is_free_text
        && (words::is_among(&last, ACCOUNTS)
            || (words::is_among(&last, REMARKS) && !updates && !tool.only_reads())
            || shape.text("description").is_some_and(|about| NO_EFFECT.is_in(about)))
}

/// The default that a description gives, as in "defaults to 10", "(default: asc)" or "asc (default)".
pub fn stated_default(shape: &Shape) -> Option<Value> {
    static STATED: Pattern = Pattern::new(
        r#"\bdefault(?:s|ing|\svalue)?(?:\s(?:to|is|of)\b|\s?[:=])?\s*("[^"]*"|'[^']*'|`[^`]*`|[^\s,;()]+)
        | ("[^"]*"|'[^']*'|`[^`]*`|[^\s,;:()]+)\s(?:\((?:the\s)?default\)|by\sdefault)"#,
    );
    let listed = Vec::from_iter(shape.all("enum").filter_map(Value::as_array).flatten());
    let types = shape.types();
    let as_value = |said: &str| {
        let said = said.strip_suffix('.').unwrap_or(said);
        let bare = said.trim_matches(['"', '\'', '`']);
        let typed = serde_json::from_str(&bare.to_lowercase()).ok().filter(|value| match value {
            Value::Bool(_) => types.contains("boolean"),
            Value::Number(_) => types.contains("number") || types.contains("integer"),
            _ => false,
        });
        let is_text = types.contains("string") && !words::is_stop_word(&said.to_lowercase());
        let is_it = |it: &&&Value| it.as_str().is_some_and(|it| it.eq_ignore_ascii_case(bare));
        match listed.is_empty() {
            true => typed.or_else(|| is_text.then(|| bare.into())),
            false => typed.or_else(|| listed.iter().find(is_it).map(|it| Value::clone(it))),
        }
    };
    STATED.groups(shape.text("description")?).find_map(as_value)
}
