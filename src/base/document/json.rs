//! JSON, with the comments and trailing commas that editors allow.

use std::sync::LazyLock;

use jsonc_parser::ParseOptions;
use regex::{Captures, Regex};
use serde_json::Value;

use super::{MAX_DEPTH, MAX_VALUES, Syntax, too_deep, too_many_values};
use crate::base::{Error, Result};

/// Parses one message from a server: `None` when it is not JSON, an error when it is past a limit.
pub fn parse_if_message(bytes: &[u8]) -> Result<Option<Value>> {
    check_limits(bytes, MAX_DEPTH)?;
    Ok(serde_json::from_slice(bytes).ok().or_else(|| {
        let text = String::from_utf8_lossy(bytes);
        serde_json::from_str(&mend_surrogates(text.trim_start_matches('\u{feff}'))).ok()
    }))
}

pub fn parse_message(bytes: &[u8]) -> Result<Value> {
    parse_if_message(bytes)?.ok_or_else(|| Error::incomplete("the answer is not JSON"))
}

pub(super) fn parse(text: &mut String, deepest: usize) -> Result<(Value, Syntax)> {
    check_limits(text.as_bytes(), deepest)?;
    if let Ok(value) = serde_json::from_str(text) {
        return Ok((value, Syntax::Json));
    }
    *text = mend_surrogates(text);
    let records = without_comment_lines(text);
    let values = serde_json::Deserializer::from_str(&records).into_iter().collect();
    if let Ok::<Vec<Value>, _>(values) = values
        && values.len() > 1
    {
        *text = records;
        return Ok((Value::Array(values), Syntax::JsonLines));
    }
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let value = jsonc_parser::parse_to_serde_value(text, &options).map_err(|error| {
        let (line, column) = (error.line_display(), error.column_display());
        let cause = error.kind().to_string().to_lowercase();
        Error::input(format!("line {line}, column {column}: not valid JSON: {cause}"))
            .fix("correct the syntax there; if the file was cut short, save it again")
    })?;
    // A quote inside a comment can hide brackets from the first check.
    if depth(&value) > deepest {
        return Err(too_deep());
    }
    Ok((value, Syntax::Json))
}

/// No JSON string holds a line break, so a line that starts as a comment is one.
fn without_comment_lines(text: &str) -> String {
    let is_comment =
        |line: &str| ["//", "#"].iter().any(|mark| line.trim_start().starts_with(mark));
    text.split_inclusive('\n').map(|line| if is_comment(line) { "\n" } else { line }).collect()
}

pub fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// Counts brackets and commas, so that a document past a limit is refused before it takes memory.
fn check_limits(bytes: &[u8], deepest: usize) -> Result<()> {
    let (mut depth, mut values, mut in_string, mut escaped) = (0_usize, 0, false, false);
    for &byte in bytes {
        match byte {
            b'\n' => (in_string, escaped) = (false, false),
            _ if escaped => escaped = false,
            b'\\' if in_string => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' => (depth, values) = (depth + 1, values + 1),
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' => values += 1,
            _ => {}
        }
        if depth > deepest {
            return Err(too_deep());
        }
        if values > MAX_VALUES {
            return Err(too_many_values());
        }
    }
    Ok(())
}

/// JavaScript writes half of a surrogate pair when it cuts a text inside an emoji.
fn mend_surrogates(text: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        let (high, low) = (r"\\u[dD][89abAB][[:xdigit:]]{2}", r"\\u[dD][c-fC-F][[:xdigit:]]{2}");
        Regex::new(&format!(r"\\\\|{high}{low}|({high}|{low})")).expect("the pattern is fixed")
    });
    let mend = |escape: &Captures| escape.get(1).map_or(&escape[0], |_| r"\ufffd").to_owned();
    ESCAPE.replace_all(text, mend).into_owned()
}
