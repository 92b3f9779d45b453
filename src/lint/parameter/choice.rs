//! Choices whose values, or their meanings, are not given.

use serde_json::Value;

use super::{Open, Parameter, SHOWS_A_VALUE};
use crate::base::text::{Pattern, words};
use crate::lint::entry::names_as_code;
use crate::lint::prose::shorthand;

const CHOICES: &str = "category class grade kind level mode priority severity status tier type";
const CODED: &str = "cause code flag reason state";
/// A longer list is a standard one, such as that of countries.
const MOST_CODES: usize = 24;

static IS_STANDARD: Pattern = Pattern::new(
    r"\b(?:iso|iata|http|mime|media|content|countr(?:y|ies)|currency|lang(?:uage)?|locale|region|zone|format|version|size|units?|encoding|algorithm|protocol|extension)\b",
);
static LISTS_OR_POINTS: Pattern = Pattern::new(
    r"[,:|/(] | \b(?:or|from|see|returned|any|free|name|higher|lower)\b | [a-z]_[a-z]",
);

pub fn open(parameter: &Parameter, name: &[String]) -> Option<Open> {
    let Parameter { tool, about, shape, .. } = *parameter;
    let is_named = |list| name.last().is_some_and(|last| words::is_among(last, list));
    let is_standard = || IS_STANDARD.is_in(&format!("{} {about}", name.join(" ")));
    let Some(values) = shape.get("enum").and_then(Value::as_array) else {
        let is_open = is_named(CHOICES)
            && tool.parameters.contains_key(parameter.path)
            && (parameter.is("string") || parameter.is("integer"))
            && !parameter.has(&[
                "const",
                "pattern",
                "format",
                "example",
                "examples",
                "maximum",
                "maxLength",
            ])
            && !SHOWS_A_VALUE.is_in(about)
            && !LISTS_OR_POINTS.is_in(about)
            && !names_as_code(tool.description(), parameter.name())
            && !is_standard();
        return is_open.then_some(Open::Choices);
    };
    // Some generators name each value in a branch of its own.
    if !(2..=MOST_CODES).contains(&values.len())
        || parameter.has(&["const", "x-enum-varnames", "x-enumDescriptions", "enumNames"])
        || is_standard()
    {
        return None;
    }
    let is_unexplained = |value: &&Value| {
        let code = value.as_str().map_or_else(|| value.to_string(), String::from);
        let is_code = match code.parse::<u32>() {
            Ok(_) => is_named(CHOICES) || is_named(CODED),
            Err(_) => shorthand::is_code(&code),
        };
        let is_said = |text| words::whole_matches(text, &code).next().is_some();
        is_code && !is_said(about) && !is_said(tool.description())
    };
    // A scale is explained by its two ends.
    let unexplained = values.iter().filter(is_unexplained).count();
    let is_scale = values.iter().all(Value::is_number) && unexplained < values.len();
    (2 * unexplained > values.len() && !is_scale).then_some(Open::CodeMeanings)
}
