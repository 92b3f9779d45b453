//! Stretches of a description that are written for a ranker, not for a reader.

use foldhash::HashSet;

use super::{is_generic, sentences};
use crate::base::text::{Pattern, words};

const FEWEST_REPEATED: usize = 6;
const FEWEST_BORROWED: usize = 8;
const FEWEST_STRUNG: usize = 12;

/// The text without its stuffing, and the first stretch of that. `names` holds the stems of every tool's name.
pub fn take_out(text: String, names: &HashSet<String>) -> (String, Option<String>) {
    let mut stuffed = Vec::new();
    let (mut last, mut times) = ("", 0);
    for sentence in sentences(&text) {
        times = if sentence == last { times + 1 } else { 1 };
        let is_chant = times > 2 && sentence.split_whitespace().all(is_plain_word);
        if is_chant || is_keywords(sentence, names) {
            stuffed.push(sentence);
        }
        last = sentence;
    }
    let Some(first) = stuffed.first() else { return (text, None) };
    let stuffed: HashSet<_> = stuffed.iter().collect();
    let rest: Vec<_> = sentences(&text).filter(|sentence| !stuffed.contains(sentence)).collect();
    (rest.join(". "), Some(first.to_string()))
}

fn is_plain_word(token: &str) -> bool {
    token.trim_end_matches([',', ';', ':']).chars().all(char::is_alphanumeric)
}

fn is_keywords(sentence: &str, names: &HashSet<String>) -> bool {
    static LABEL: Pattern = Pattern::new(r"^(?:keywords|seo|search\sterms|synonyms)\s*:");
    let tokens: Vec<_> = sentence.split_whitespace().collect();
    if tokens.len() < FEWEST_REPEATED || !tokens.iter().copied().all(is_plain_word) {
        return false;
    }
    let mut content = words::split(sentence);
    let all = content.len();
    content.retain(|word| !words::is_stop_word(word));
    // Prose needs its function words; a list of keywords has next to none.
    if !sentence.is_ascii() || 100 * content.len() < 85 * all {
        return false;
    }
    let terms: Vec<_> = content.iter().map(|word| words::stem(word)).collect();
    let borrowed = terms.iter().filter(|term| names.contains(*term) || is_generic(term)).count();
    let english = content.iter().filter(|word| words::is_english(word)).count();
    let is_unpunctuated = !sentence.contains([',', ';', '\n']);
    2 * HashSet::<_>::from_iter(&terms).len() <= terms.len()
        || (terms.len() >= FEWEST_BORROWED && LABEL.is_in(sentence))
        || (terms.len() >= FEWEST_BORROWED && 10 * borrowed >= 9 * terms.len())
        || (tokens.len() == content.len()
            && content.len() >= FEWEST_STRUNG
            && is_unpunctuated
            && 10 * english >= 9 * content.len())
}
