//! Whether two strings are the same under rubric 1.0.

use std::collections::HashSet;

use crate::base::Shape;
use crate::base::text::words;

pub fn same(given: &str, expected: &str, shape: &Shape) -> bool {
    let is_free = shape.get("format").or(shape.get("pattern")).is_none()
        && expected.split_whitespace().count() >= super::PROSE_WORDS;
    let loose = loosened(expected);
    (!loose.is_empty() && loosened(given) == loose) || (is_free && overlaps(given, expected))
}

/// Rewording may change some words, but no number.
fn overlaps(given: &str, expected: &str) -> bool {
    let [given, expected] =
        [given, expected].map(|text| HashSet::<_>::from_iter(words::split(&text.to_lowercase())));
    given.symmetric_difference(&expected).all(|word| !word.contains(char::is_numeric))
        && super::share_enough(&given, &expected)
}

/// The Berkeley Function Calling Leaderboard's normal form, except that a mark before a digit
/// survives where it changes a number: 1.5 is not 15, and -5 is not 5.
fn loosened(text: &str) -> String {
    let characters: Vec<char> = text.to_lowercase().replace('\'', "\"").chars().collect();
    let is_digit =
        |at: Option<usize>| at.and_then(|at| characters.get(at)).is_some_and(char::is_ascii_digit);
    let matters = |at: usize| match characters[at] {
        '.' => is_digit(at.checked_sub(1)) && is_digit(Some(at + 1)),
        '-' => at == 0 && is_digit(Some(1)),
        other => !other.is_whitespace() && !",/_*^".contains(other),
    };
    (0..characters.len()).filter(|at| matters(*at)).map(|at| characters[at]).collect()
}
