//! Whether two strings mean the same under rubric 2.0. That depends on what kind of value they are.

use jiff::{Timestamp, civil};

use super::{code, path, prose};
use crate::base::Shape;
use crate::base::text::{Pattern, words};

/// Words in a parameter's name or format that say what it holds.
const LITERALS: &str = "cmd command cwd dir directory file filename filepath files folder glob href \
    jsonpath path paths pattern patterns regex regexp selector uri url urls xpath";
const PROGRAMS: &str = "equation expr expression formula func function javascript js script";
const QUERIES: &str =
    "condition cql criteria filter graphql jql kql predicate q query sql statement where";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A path, an address, a pattern or a command, where even a space has a meaning.
    Literal,
    Program,
    /// A program whose words may be in either case.
    Query,
    Identifier,
    Prose,
    Name,
}

pub fn same(path: &str, given: &str, expected: &str, shape: &Shape) -> bool {
    let format = shape.text("format").unwrap_or_default();
    if let Some(is_same) = same_moment(given, expected, format) {
        return is_same;
    }
    if let (true, Ok(given), Ok(expected)) =
        (is_numeric(format, shape), given.parse::<f64>(), expected.parse::<f64>())
    {
        return given == expected;
    }
    match kind(path, expected, shape) {
        Kind::Literal => code::same_literal(given, expected),
        Kind::Program => code::same_program(given, expected, false),
        Kind::Query => code::same_program(given, expected, true),
        Kind::Identifier => given.trim().to_lowercase() == expected.trim().to_lowercase(),
        Kind::Prose => prose::same(given, expected),
        Kind::Name => !plain(expected).is_empty() && plain(given) == plain(expected),
    }
}

/// Whether a value is text that people would word in many ways.
pub fn is_prose(path: &str, value: &str, shape: &Shape) -> bool {
    shape.get("enum").or(shape.get("const")).is_none() && kind(path, value, shape) == Kind::Prose
}

fn is_numeric(format: &str, shape: &Shape) -> bool {
    words::is_among(format, "decimal double float number") || shape.types().contains("number")
}

fn kind(path: &str, value: &str, shape: &Shape) -> Kind {
    static NAMES_A_LANGUAGE: Pattern = Pattern::new(
        r"\b(?:sql|jql|graphql|javascript|python|regex|regular\sexpression|shell\scommand|source\scode)\b",
    );
    let path = path::without_positions(path);
    let format = shape.text("format").unwrap_or_default();
    let mut said = words::split(format);
    said.extend(words::split(path.rsplit('.').next().unwrap_or_default()).pop());
    let says = |list: &str| said.iter().any(|word| words::is_among(word, list));
    let (length, has_operator) =
        (value.split_whitespace().count(), value.contains(code::OPERATORS));
    let is_code = shape.get("contentMediaType").is_some_and(|it| *it != "text/plain")
        || shape.text("description").is_some_and(|about| NAMES_A_LANGUAGE.is_in(about));
    if says(LITERALS) || shape.get("pattern").is_some() {
        Kind::Literal
    } else if says(PROGRAMS) || (says("code source") && has_operator) {
        Kind::Program
    } else if says(QUERIES) || is_code || value.contains(['<', '>', '=']) {
        Kind::Query
    } else if length >= super::PROSE_WORDS && format.is_empty() {
        Kind::Prose
    } else if has_operator {
        if length == 1 && value.contains(['/', '\\']) { Kind::Literal } else { Kind::Query }
    } else if !format.is_empty() || (length == 1 && is_marked(value)) {
        Kind::Identifier
    } else {
        Kind::Name
    }
}

/// Whether one word has a digit, an `@`, or a dot before a letter, as ids and the names of files do.
fn is_marked(word: &str) -> bool {
    word.contains(|c: char| c.is_numeric() || c == '@') || word.trim_end_matches('.').contains('.')
}

/// In lower case, without white space and the marks that only separate words.
fn plain(name: &str) -> String {
    let characters: Vec<char> = name.to_lowercase().replace(['\'', '’'], "\"").chars().collect();
    let matters = |(at, character): &(usize, &char)| match character {
        '.' | '-' => characters.get(at + 1).is_some_and(char::is_ascii_digit),
        other => !other.is_whitespace() && !",_".contains(**other),
    };
    characters.iter().enumerate().filter(matters).map(|(_, character)| character).collect()
}

/// `None` unless both are dates with a time or, where the schema says so, times of day.
fn same_moment(given: &str, expected: &str, format: &str) -> Option<bool> {
    static DATE_AND_TIME: Pattern = Pattern::new(r"^\d{4}-\d\d-\d\dt\d\d:\d\d");
    let [given, expected] = [given, expected].map(|text| match format {
        "time" => format!("2000-01-02T{text}"),
        "date-time" => text.replacen(' ', "T", 1),
        _ => text.into(),
    });
    if !DATE_AND_TIME.is_in(&given) || !DATE_AND_TIME.is_in(&expected) {
        return None;
    }
    Some(match (given.parse::<Timestamp>(), expected.parse::<Timestamp>()) {
        (Ok(given), Ok(expected)) => given == expected,
        (Err(_), Err(_)) => {
            given.parse::<civil::DateTime>().ok()? == expected.parse::<civil::DateTime>().ok()?
        }
        _ => false,
    })
}
