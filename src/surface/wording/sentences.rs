//! Taking a description apart.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::{Match, Regex};

use crate::base::text::words;
use crate::surface::Tool;

pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| {
        let abbreviation = r"(?-u:\b)(?:e\.g|i\.e|etc|vs)\.";
        let end = r"[.!?]\s|[.!?]$|[。！？]|\s\|\s|\n\s*(?:\n|[-*•#])";
        Regex::new(&format!(r"{abbreviation}|({end})|(\n)\s*[A-ZÀ-ÞА-Я]"))
            .expect("the pattern is fixed")
    });
    let breaks = BREAK.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    let mut start = 0;
    let bounds = breaks.map(|found| found.range()).chain(std::iter::once(text.len()..text.len()));
    let pieces = bounds.map(move |gap| &text[std::mem::replace(&mut start, gap.end)..gap.start]);
    pieces.map(str::trim).filter(|piece| piece.contains(char::is_alphanumeric))
}

/// The tools' names that are code, in lower case.
pub(super) fn identifiers(tools: &[&Tool]) -> HashSet<String> {
    let names = tools.iter().map(|tool| tool.name());
    names.filter(|name| words::is_identifier(name)).map(str::to_lowercase).collect()
}

pub(super) fn without(identifiers: &HashSet<String>, text: &str) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let word = "[A-Za-z0-9_]+(?:[./:&-]+[A-Za-z0-9_]+)*";
        Regex::new(&format!(r#"[`'"]?{word}(?:\(\))?[`'"]?"#)).expect("the pattern is fixed")
    });
    let is_identifier = |token: &Match| {
        identifiers
            .contains(&token.as_str().trim_matches(['`', '\'', '"', '(', ')']).to_ascii_lowercase())
    };
    let (mut kept, mut done) = (String::with_capacity(text.len()), 0);
    for token in TOKEN.find_iter(text).filter(is_identifier) {
        kept += &text[std::mem::replace(&mut done, token.end())..token.start()];
    }
    (kept + &text[done..]).trim().to_owned()
}
