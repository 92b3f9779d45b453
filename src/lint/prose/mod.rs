//! Telling English that informs from English that only sounds as if it did.

pub mod padding;
pub mod shorthand;

use crate::base::text::words;

/// Short words are no evidence, since many languages and most abbreviations share them.
pub fn is_english(text: &str) -> bool {
    let is_telling =
        |word: &&str| word.chars().nth(4).is_some() && !word.contains(char::is_uppercase);
    let text = text.split(|c: char| !c.is_alphabetic());
    let (known, unknown): (Vec<_>, Vec<_>) = text
        .filter(|word| is_telling(word) || !word.is_ascii())
        .partition(|word| words::is_english(word));
    known.len() >= unknown.len()
}
