//! Putting text in front of a person.

use unicode_width::UnicodeWidthChar;

/// Makes untrusted text safe for one line of a terminal: escape sequences, bidirectional controls
/// and invisible characters are spelled out instead of acted on.
pub fn inert(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\r' | '\t' => shown.push(' '),
            // XML has no way to hold the last two.
            _ if character.is_control()
                || is_invisible(character)
                || matches!(character, '\u{fffe}' | '\u{ffff}') =>
            {
                shown.extend(character.escape_unicode());
            }
            _ => shown.push(character),
        }
    }
    shown
}

pub fn is_invisible(character: char) -> bool {
    matches!(character,
        '\u{061c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// One line of at most `columns`, ending in an ellipsis where something was cut.
pub fn clip(text: &str, columns: usize) -> String {
    let spaced = text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let mut clipped = String::new();
    let mut used = 0;
    for character in spaced {
        used += character.width().unwrap_or(1).max(1);
        if used > columns {
            clipped.pop();
            clipped.push('…');
            break;
        }
        clipped.push(character);
    }
    clipped
}

/// Lower-case ASCII words with hyphens between, for a file's name or an anchor.
pub fn slug(text: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric());
    let joined = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    joined[..joined.len().min(60)].to_lowercase()
}

/// "1 tool", "2 tools".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few items, and how many more there are.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    fn shown(items: &mut dyn Iterator<Item = String>) -> String {
        let first = Vec::from_iter(items.take(8).map(|item| clip(&item, 80))).join(", ");
        match items.count() {
            0 => first,
            more => format!("{first} and {more} more"),
        }
    }
    shown(&mut items.into_iter().map(|item| item.as_ref().into()))
}

/// What to say about a name that is not known: the one that it is a slip for, or else all of them.
pub fn suggest<'a>(typed: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    match closest(typed, known.clone()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of {}", list(known)),
    }
}

fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name))
        .filter(|(likeness, _)| *likeness >= 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelled_out() {
        assert_eq!(inert("a\x1b[2J\u{202e}b\nc"), "a\\u{1b}[2J\\u{202e}b c");
    }

    #[test]
    fn clipping_counts_columns() {
        assert_eq!(clip("one\n  two", 7), "one two");
        assert_eq!(clip("one two three", 7), "one tw…");
        assert_eq!(clip("検索する道具", 7), "検索…");
    }
}
