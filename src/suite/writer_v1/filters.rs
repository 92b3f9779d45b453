//! The checks on a request that was fitted to drawn arguments, and on its rewording.

use std::collections::HashSet;

use serde_json::{Map, Value};

use crate::base::document::as_text;
use crate::base::text::{Pattern, words};
pub use crate::suite::filters::*;

pub fn states_values(request: &str, arguments: &Map<String, Value>) -> Verdict {
    let lower = request.to_lowercase();
    let is_stated = |value: &&Value| {
        let text = as_text(value);
        // An enum value such as `in_progress` may be said as words.
        let is_label = text.chars().all(|c| c.is_alphabetic() || c == '_' || c == '-');
        words::whole_matches(&lower, &text.to_lowercase()).next().is_some()
            || (is_label && words::has_phrase(request, &text))
    };
    match arguments.iter().find(|(_, value)| !leaves(value).iter().all(is_stated)) {
        Some((name, _)) => Err(format!("the request left out the value of `{name}`")),
        None => Ok(()),
    }
}

/// Nothing that looks like a value, such as a number, a path or a quotation, unless `known` has it.
pub fn adds_no_value(request: &str, known: &str) -> Verdict {
    let known = known.to_lowercase();
    let is_new_value = |token: &str| {
        let bare = token.trim_matches(|c: char| !c.is_alphanumeric());
        let looks_like_one = token.starts_with(['"', '\'', '`', '“', '「'])
            || bare.contains(|c: char| c.is_numeric() || "/@._".contains(c));
        looks_like_one && words::whole_matches(&known, &bare.to_lowercase()).next().is_none()
    };
    let mut tokens =
        request.split(|c: char| c.is_whitespace() || (c.is_alphabetic() && c > '\u{e00}'));
    if tokens.any(is_new_value) { Err("the request made up a value".into()) } else { Ok(()) }
}

/// Whether the second text can be the first in other words: as long, in its script, with no new value.
pub fn is_rewording(draft: &str, request: &str) -> bool {
    let is_latin = |text: &str| {
        let letters = text.chars().filter(|c| c.is_alphabetic());
        letters.map(|letter| if letter < '\u{250}' { 1 } else { -3 }).sum::<i64>() > 0
    };
    words::split(draft) != words::split(request)
        && (draft.len() / 3..=2 * draft.len() + 40).contains(&request.len())
        && is_latin(draft) == is_latin(request)
        && adds_no_value(request, draft).is_ok()
        && still_asks(draft, request)
}

/// A weak writer reports the thing as done, or asks whether it is. Only English gives that away.
fn still_asks(draft: &str, request: &str) -> bool {
    static STATEMENT: Pattern =
        Pattern::new(r"^(?:the|you|your|it|this|that|i\swill|i'll|i\shave|i've)\b");
    static ASKING: Pattern = Pattern::new(
        r"\? | \b(?:please|needs?|should|i\swant|like|wish|let's)\b | [.,;:]\s(?:so\s)?[a-z]+\s(?:it|them|me|us|the|my|a)\b",
    );
    static CHECKING: Pattern =
        Pattern::new(r"^(?:is|are|was|were|has|have|does|did)\b | \b(?:whether|confirm)\b");
    (!STATEMENT.is_in(request) || ASKING.is_in(request))
        && (!CHECKING.is_in(request) || CHECKING.is_in(draft))
}

/// A request that says all of some tool's name is probably for that tool.
pub fn fits_no_name(request: &str, names: &[Vec<String>]) -> Verdict {
    let said: HashSet<_> = words::terms(request).into_iter().collect();
    let fits = |name: &Vec<String>| !name.is_empty() && name.iter().all(|term| said.contains(term));
    if names.iter().any(fits) { Err("a tool would serve the request".into()) } else { Ok(()) }
}
