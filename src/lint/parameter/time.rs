//! Dates and times, which can be written in many ways.

use super::{Open, Parameter, SHOWS_A_VALUE};
use crate::base::text::{Pattern, words};

const INSTANTS: &str = "birthdate birthday date datetime deadline dob timestamp";
/// As numbers, these are more often a part of a date, a duration or an offset.
const INSTANTS_AS_TEXT: &str = "day expiration expiry month since time until";

static FORMAT: Pattern = Pattern::new(
    r"yy | \bhh\b | \b(?:iso|rfc)(?:\b|\d) | \b(?:unix|epoch|posix|(?:milli)?seconds|cron|natural\slanguage)\b | \d{4}-\d\d | \d:\d\d",
);
static IS_AN_INSTANT: Pattern = Pattern::new(
    r"^(?:the\s|an?\s)?(?:(?:start|end|due|first|last|earliest|latest)\s)?(?:date|day|timestamp|time|moment)\s(?:and|of|on|at|when|that|to|from|for|by)\b | ^when\s(?:the|it|to)\b",
);

pub fn open(parameter: &Parameter, name: &[String]) -> Option<Open> {
    let (last, is_text) = (name.last()?, parameter.is("string"));
    let is_participle =
        |word: &String| word.ends_with("ed") || word.ends_with('s') || word == "due";
    let is_named = words::is_among(last, INSTANTS)
        || (is_text && words::is_among(last, INSTANTS_AS_TEXT))
        || (words::is_among(last, "at on before after")
            && name.iter().rev().nth(1).is_some_and(is_participle));
    let is_instant = (is_named && (is_text || parameter.is("integer")))
        || (is_text && IS_AN_INSTANT.is_in(parameter.about));
    let texts = [
        parameter.about,
        parameter.tool.description(),
        parameter.tool.instructions,
        &name.join(" "),
    ];
    let is_shown = (is_text && parameter.has_form())
        || parameter.has(&["example", "examples"])
        || texts.iter().any(|it| FORMAT.is_in(it));
    let is_open = is_instant && !is_shown && !SHOWS_A_VALUE.is_in(parameter.about);
    is_open.then_some(Open::TimeFormat)
}
