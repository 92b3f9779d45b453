//! Comparing given values with expected ones. An error says what differs first.

use std::collections::HashSet;

use serde_json::{Map, Value};

use crate::base::Shape;
use crate::base::text::{self, words};
use crate::suite::ANY_OF;

/// A rubric's rules for whether a given value meets an expected one.
#[derive(Clone, Copy)]
pub struct MatchRules {
    /// An expected string of this many words, which its schema leaves free, may be reworded.
    pub free_text_words: usize,
    /// The share of their words that two free texts must have in common (Dice's coefficient).
    pub free_text_overlap: f64,
}

/// What is wrong with one parameter of a call.
pub struct Mistake {
    pub parameter: String,
    pub is_declared: bool,
    pub reason: String,
}

impl MatchRules {
    /// Those of rubric 1.0.
    pub const V1: Self = Self { free_text_words: 4, free_text_overlap: 0.7 };

    pub(super) fn compare_objects(
        self,
        path: &str,
        given: &Map<String, Value>,
        expected: Option<&Map<String, Value>>,
        shape: &Shape,
    ) -> Result<(), String> {
        let first = self.mistakes(path, given, expected, shape).into_iter().next();
        first.map_or(Ok(()), |mistake| Err(mistake.reason))
    }

    /// With nothing `expected`, only the names are checked.
    pub(super) fn mistakes(
        self,
        path: &str,
        given: &Map<String, Value>,
        expected: Option<&Map<String, Value>>,
        shape: &Shape,
    ) -> Vec<Mistake> {
        let (declared, required) = (shape.properties(), shape.required());
        let shape_of = |name: &str| {
            let own = declared.get(name).cloned();
            own.unwrap_or_else(|| shape.other_properties()).with_all_branches()
        };
        let at = |name: &str| {
            text::clip(&if path.is_empty() { name.into() } else { format!("{path}.{name}") }, 80)
        };

        let mut mistakes = Vec::new();
        let mut mistake = |name: &String, reason| {
            let is_declared = declared.contains_key(name.as_str());
            mistakes.push(Mistake { parameter: name.clone(), is_declared, reason });
        };
        for (name, wanted) in expected.into_iter().flatten() {
            let shape = shape_of(name);
            let compared = match given.get(name) {
                Some(value) => self.compare(&at(name), value, wanted, &shape),
                None if options(wanted).iter().any(|option| self.is_default(option, &shape)) => {
                    Ok(())
                }
                None => Err(format!("`{}` is missing", at(name))),
            };
            compared.unwrap_or_else(|reason| mistake(name, reason));
        }
        let is_unexpected =
            |name: &String| !expected.is_some_and(|expected| expected.contains_key(name));
        let is_extra = |name: &String| is_unexpected(name) && !required.contains(name.as_str());
        for (name, value) in given.iter().filter(|(name, _)| is_extra(name)) {
            if !declared.contains_key(name.as_str()) && !shape.invites_other_properties() {
                mistake(name, format!("`{}` is not a declared parameter", at(name)));
            } else if expected.is_some() && !self.is_default(value, &shape_of(name)) {
                mistake(name, format!("`{}` was not asked for", at(name)));
            }
        }
        mistakes
    }

    fn compare(
        self,
        path: &str,
        given: &Value,
        expected: &Value,
        shape: &Shape,
    ) -> Result<(), String> {
        let tries =
            options(expected).iter().map(|option| self.compare_one(path, given, option, shape));
        tries.reduce(|first, next| first.or_else(|reason| next.or(Err(reason)))).unwrap_or(Ok(()))
    }

    fn compare_one(
        self,
        path: &str,
        given: &Value,
        expected: &Value,
        shape: &Shape,
    ) -> Result<(), String> {
        let is_same = match (given, expected) {
            (Value::Object(given), Value::Object(expected)) => {
                return self.compare_objects(path, given, Some(expected), shape);
            }
            (Value::Array(given), Value::Array(expected)) if given.len() == expected.len() => {
                for (index, (given, expected)) in given.iter().zip(expected).enumerate() {
                    let shape = shape.item(index).with_all_branches();
                    self.compare(&format!("{path}[{index}]"), given, expected, &shape)?;
                }
                true
            }
            (Value::String(given), Value::String(expected)) => {
                self.same_text(given, expected, shape)
            }
            (Value::Number(given), Value::Number(expected)) => {
                match (given.as_i128(), expected.as_i128()) {
                    (Some(given), Some(expected)) => given == expected,
                    _ => given.as_f64() == expected.as_f64(),
                }
            }
            // A request cannot say whether 42 is a number or a string; the schema has allowed this one.
            (Value::Number(number), Value::String(text))
            | (Value::String(text), Value::Number(number)) => *text == number.to_string(),
            _ => given == expected,
        };
        let shown = |value: &Value| text::clip(&value.to_string(), 60);
        is_same
            .then_some(())
            .ok_or_else(|| format!("`{path}` is {}, not {}", shown(given), shown(expected)))
    }

    /// Whether giving this value is the same as leaving the parameter out.
    fn is_default(self, value: &Value, shape: &Shape) -> bool {
        match (shape.get("default").filter(|default| !default.is_null()), value) {
            (_, Value::Null) => true,
            (Some(default), _) => {
                value == default
                    || (!value.is_object() && self.compare("", value, default, shape).is_ok())
            }
            (None, Value::Array(items)) => items.is_empty(),
            (None, Value::Object(fields)) => fields.is_empty(),
            (None, _) => *value == "" || *value == false,
        }
    }

    fn same_text(self, given: &str, expected: &str, shape: &Shape) -> bool {
        if shape.get("enum").or(shape.get("const")).is_some() {
            return given == expected;
        }
        let is_free = shape.get("format").or(shape.get("pattern")).is_none()
            && expected.split_whitespace().count() >= self.free_text_words;
        let loose = loosened(expected);
        given == expected
            || (!loose.is_empty() && loosened(given) == loose)
            || (is_free && self.overlaps(given, expected))
    }

    /// Rewording may change some words, but no number.
    fn overlaps(self, given: &str, expected: &str) -> bool {
        let [given, expected] = [given, expected]
            .map(|text| HashSet::<_>::from_iter(words::split(&text.to_lowercase())));
        let keeps_numbers =
            given.symmetric_difference(&expected).all(|word| !word.contains(char::is_numeric));
        let shared = given.intersection(&expected).count() as f64;
        keeps_numbers
            && 2.0 * shared / (given.len() + expected.len()) as f64 >= self.free_text_overlap
    }
}

/// The values that an expected one stands for.
fn options(expected: &Value) -> &[Value] {
    let listed = expected.as_object().filter(|fields| fields.len() == 1);
    let listed = listed.and_then(|fields| fields.get(ANY_OF)?.as_array());
    listed.filter(|options| !options.is_empty()).map_or(std::slice::from_ref(expected), |all| all)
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
