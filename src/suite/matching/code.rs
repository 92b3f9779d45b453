//! Code, queries, paths and patterns. They keep every operator and word.

pub const OPERATORS: [char; 18] =
    ['<', '>', '=', '*', '/', '\\', '^', '+', '|', '&', '%', '$', '{', '}', '[', ']', '~', '#'];
const QUOTES: [char; 3] = ['"', '\'', '`'];

struct Token {
    text: String,
    is_quoted: bool,
}

/// Only the amount of white space and the kind of quote may differ.
pub fn same_literal(given: &str, expected: &str) -> bool {
    let [given, expected] = [given, expected].map(|text| text.replace('\'', "\""));
    given.split_whitespace().eq(expected.split_whitespace())
}

/// White space between tokens, and the quotes around one, may differ.
pub fn same_program(given: &str, expected: &str, ignores_case: bool) -> bool {
    let (given, expected) = (tokens(given), tokens(expected));
    let is_same = |(a, b): (&Token, &Token)| {
        let folds = ignores_case && !a.is_quoted && !b.is_quoted;
        a.text == b.text || (folds && a.text.to_lowercase() == b.text.to_lowercase())
    };
    given.len() == expected.len() && given.iter().zip(&expected).all(is_same)
}

/// Each word, each quoted string and each other mark.
fn tokens(text: &str) -> Vec<Token> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let quoted = rest.strip_prefix(QUOTES).and_then(|inner| inner.split_once(first));
        let (token, after) = quoted.unwrap_or_else(|| match is_word(first) {
            true => rest.split_at(rest.find(|it| !is_word(it)).unwrap_or(rest.len())),
            false => rest.split_at(first.len_utf8()),
        });
        tokens.push(Token { text: token.into(), is_quoted: quoted.is_some() });
        rest = after.trim_start();
    }
    tokens
}
