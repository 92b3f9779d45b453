//! Free text. It may be reworded, but not across a negation, a number or an operator.

use std::collections::HashSet;

use super::code::OPERATORS;
use crate::base::text::words;

const NEGATIONS: &str = "cannot cant dont doesnt isnt neither never no nobody none nor not nothing \
    without wont jamais kein keine nicht nie non não nunca pas sans sin не нет";
/// Of scripts that have no spaces.
const NEGATING_CHARACTERS: [char; 6] = ['不', '没', '别', '无', '未', '勿'];
const NEGATING_PREFIXES: [&str; 4] = ["de", "dis", "non", "un"];
const NUMBER_WORDS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];
const OTHER_NUMBER_WORDS: &str = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty \
    thirty forty fifty sixty seventy eighty ninety hundred thousand million billion half once twice dozen";

pub fn same(given: &str, expected: &str) -> bool {
    let [given, expected] = [given, expected].map(spelled_out);
    let marks = |text: &str| {
        let is_mark = |it: &char| OPERATORS.contains(it) || NEGATING_CHARACTERS.contains(it);
        String::from_iter(text.chars().filter(is_mark))
    };
    let [own, wanted] = [&given, &expected].map(|text| HashSet::from_iter(words::split(text)));
    let is_reversed = |word: &String| {
        let mut roots = NEGATING_PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix));
        roots.any(|root| root.len() > 3 && own.contains(root) != wanted.contains(root))
    };
    negated(&given) == negated(&expected)
        && numbers(&given) == numbers(&expected)
        && marks(&given) == marks(&expected)
        && !own.symmetric_difference(&wanted).any(is_reversed)
        && super::share_enough(&own, &wanted)
}

fn spelled_out(text: &str) -> String {
    let text = text.to_lowercase().replace('’', "'");
    text.replace("can't", "can not").replace("won't", "will not").replace("n't", " not")
}

/// For each negation, the first word after it that carries meaning.
fn negated(text: &str) -> Vec<String> {
    let words = words::content(text);
    let negations = (0..words.len()).filter(|at| words::is_among(&words[*at], NEGATIONS));
    negations
        .map(|at| words.get(at + 1).map(|next| words::stem(next)).unwrap_or_default())
        .collect()
}

/// In their order, each with its sign and its decimals.
fn numbers(text: &str) -> Vec<String> {
    let number = |word: &str| {
        let is_negative = word.starts_with('-');
        let word = word.trim_matches(|it: char| !it.is_alphanumeric());
        let is_number =
            word.contains(char::is_numeric) || words::is_among(word, OTHER_NUMBER_WORDS);
        let digits = NUMBER_WORDS.iter().position(|it| *it == word).map(|it| it.to_string());
        digits
            .or_else(|| is_number.then(|| format!("{}{word}", if is_negative { "-" } else { "" })))
    };
    text.split_whitespace().filter_map(number).collect()
}
