//! The mechanical checks on a written request. None asks whether a model would get it right:
//! keeping only those requests would lift the score.

use std::collections::HashSet;

use serde_json::{Map, Value};

use crate::base::document::as_text;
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

fn leaves(value: &Value) -> Vec<&Value> {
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
