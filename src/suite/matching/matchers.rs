//! Expected values that stand for more than one value, such as `{"$range": [1, 10]}`.

use std::cmp::Ordering;

use regex::Regex;
use serde_json::{Map, Value};

use super::values::Comparer;
use crate::base::Shape;
use crate::base::document::{child_pointer, items};
use crate::base::text::{self, clip};
use crate::suite::ANY_OF;

/// Each with what it takes.
pub const MATCHERS: [(&str, &str); 10] = [
    (ANY_OF, "a list of values"),
    ("$contains", "a text, or an item of a list"),
    ("$regex", "a regular expression without look-around"),
    ("$range", "[low, high], both numbers or both dates, of which one may be null"),
    ("$unordered", "a list"),
    ("$present", "true or false"),
    ("$type", "string, number, integer, boolean, array, object or null"),
    ("$not", "a value or a matcher"),
    ("$ignore", "true"),
    ("$exactly", "a value"),
];
const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "array", "object", "null"];

/// A key that starts with `$$` stands for one with a single `$`.
fn is_matcher(key: &str) -> bool {
    key.starts_with('$') && !key.starts_with("$$")
}

impl Comparer<'_> {
    pub(super) fn matchers_in(self, expected: &Value) -> Option<&Map<String, Value>> {
        let fields = expected.as_object().filter(|_| self.leeway.has_matchers)?;
        fields.keys().any(|key| is_matcher(key)).then_some(fields)
    }

    pub(super) fn apply(
        self,
        name: &str,
        operand: &Value,
        path: &str,
        given: &Value,
        shape: &Shape,
    ) -> Result<(), String> {
        let meets =
            |given, expected, shape: &Shape| self.compare(path, given, expected, shape).is_ok();
        let holds = match (name, given, operand) {
            (ANY_OF, ..) => items(operand).any(|option| meets(given, option, shape)),
            ("$contains", Value::String(given), Value::String(part)) => {
                given.to_lowercase().contains(&part.to_lowercase())
            }
            ("$contains", Value::Array(given), _) => {
                let shape = shape.item(0).with_all_branches();
                given.iter().any(|item| meets(item, operand, &shape))
            }
            ("$regex", Value::String(given), Value::String(pattern)) => {
                Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(given))
            }
            ("$range", ..) => [(&operand[0], Ordering::Less), (&operand[1], Ordering::Greater)]
                .iter()
                .all(|(end, beyond)| {
                    end.is_null() || order(given, end).is_some_and(|it| it != *beyond)
                }),
            ("$unordered", Value::Array(given), Value::Array(expected)) => {
                given.len() == expected.len()
                    && self.compare_lists(path, given, expected, shape, true).is_ok()
            }
            ("$present", ..) => *operand == !given.is_null(),
            ("$type", _, Value::String(kind)) => is_of_type(given, kind),
            ("$not", ..) => !meets(given, operand, shape),
            ("$ignore", ..) => true,
            ("$exactly", ..) => return self.compare(path, given, &escaped(operand, true), shape),
            _ => false,
        };
        let shown = |value: &Value| clip(&value.to_string(), 60);
        holds.then_some(()).ok_or_else(|| {
            format!(
                "`{}` is {}, which fails {name} {}",
                clip(path, 80),
                shown(given),
                shown(operand)
            )
        })
    }

    /// A value that is left out meets a matcher if its default does.
    pub(super) fn takes_absence(self, name: &str, operand: &Value, shape: &Shape) -> bool {
        match name {
            ANY_OF => items(operand).any(|option| self.may_be_absent(option, shape)),
            "$present" => *operand == false,
            "$not" => !self.may_be_absent(operand, shape),
            "$ignore" => true,
            "$exactly" => self.is_default(&escaped(operand, true), shape),
            _ => shape
                .get("default")
                .is_some_and(|it| self.apply(name, operand, "", it, shape).is_ok()),
        }
    }
}

fn is_of_type(value: &Value, kind: &str) -> bool {
    match value {
        Value::Null => kind == "null",
        Value::Bool(_) => kind == "boolean",
        Value::Number(it) => {
            kind == "number"
                || (kind == "integer" && it.as_f64().is_some_and(|it| it.fract() == 0.0))
        }
        Value::String(_) => kind == "string",
        Value::Array(_) => kind == "array",
        Value::Object(_) => kind == "object",
    }
}

/// Of two numbers, two instants, or else two dates with or without a time.
fn order(given: &Value, end: &Value) -> Option<Ordering> {
    fn both<T: std::str::FromStr + PartialOrd>(given: &str, end: &str) -> Option<Ordering> {
        given.parse::<T>().ok()?.partial_cmp(&end.parse().ok()?)
    }
    match (given, end) {
        (Value::String(given), Value::String(end)) if end.len() == "2027-01-31".len() => {
            both::<jiff::civil::Date>(given.get(..end.len())?, end)
        }
        (Value::String(given), Value::String(end)) => both::<jiff::Timestamp>(given, end)
            .or_else(|| both::<jiff::civil::DateTime>(given, end)),
        (Value::String(given), _) => given.parse::<f64>().ok()?.partial_cmp(&end.as_f64()?),
        _ => given.as_f64()?.partial_cmp(&end.as_f64()?),
    }
}

/// The same value, written so that no key in it is read as a matcher, or none but `$any`.
pub fn escaped(value: &Value, also_any: bool) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| escaped(item, also_any)).collect(),
        Value::Object(fields) => Value::from_iter(fields.iter().map(|(key, field)| {
            let is_marked = key.starts_with('$') && (also_any || key != ANY_OF);
            (if is_marked { format!("${key}") } else { key.clone() }, escaped(field, also_any))
        })),
        scalar => scalar.clone(),
    }
}

pub(super) fn unescaped(fields: &Map<String, Value>) -> Map<String, Value> {
    let name = |key: &str| key.strip_prefix('$').unwrap_or(key).to_owned();
    fields.iter().map(|(key, field)| (name(key), field.clone())).collect()
}

/// The keys at any depth that version 1 takes as they stand, and version 2 does not.
pub fn marked_keys(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(marked_keys).collect(),
        Value::Object(fields) => {
            let own = fields.keys().filter(|key| key.starts_with('$') && *key != ANY_OF);
            own.map(String::as_str).chain(fields.values().flat_map(marked_keys)).collect()
        }
        _ => Vec::new(),
    }
}

/// The pointer to the first matcher that is unknown or badly written, the cause, and the fix.
pub fn fault_in(value: &Value, at: &str) -> Option<(String, String, String)> {
    let fields = match value {
        Value::Object(fields) => fields,
        Value::Array(items) => {
            return items
                .iter()
                .zip(0..)
                .find_map(|(item, index)| fault_in(item, &format!("{at}/{index}")));
        }
        _ => return None,
    };
    let has_matcher = fields.keys().any(|key| is_matcher(key));
    fields.iter().find_map(|(key, operand)| {
        let (at, shown) = (child_pointer(at, key), clip(key, 40));
        let known = MATCHERS.iter().find(|(name, _)| name == key);
        let literally =
            "a key that the tool itself takes goes inside `$exactly`, or starts with `$$`";
        match known {
            None if is_matcher(key) => {
                let nearest = text::suggest(key, MATCHERS.iter().map(|(name, _)| *name));
                Some((
                    at,
                    format!("has the unknown matcher `{shown}`"),
                    format!("{nearest} ({literally})"),
                ))
            }
            None if has_matcher => {
                Some((at, format!("has the field `{shown}` beside a matcher"), literally.into()))
            }
            Some((_, takes)) if !is_well_formed(key, operand) => {
                Some((at, format!("has a `{key}` that cannot be used"), format!("give it {takes}")))
            }
            Some(("$exactly", _)) => None,
            _ => fault_in(operand, &at),
        }
    })
}

fn is_well_formed(name: &str, operand: &Value) -> bool {
    match (name, operand) {
        (ANY_OF, Value::Array(options)) => !options.is_empty(),
        ("$regex", Value::String(pattern)) => Regex::new(pattern).is_ok(),
        ("$range", Value::Array(ends)) => match &ends[..] {
            [end, Value::Null] | [Value::Null, end] => order(end, end).is_some(),
            [low, high] => order(low, low).and(order(low, high)).is_some_and(Ordering::is_le),
            _ => false,
        },
        ("$type", Value::String(kind)) => TYPES.contains(&&**kind),
        ("$ignore", Value::Bool(flag)) => *flag,
        ("$unordered", Value::Array(_)) | ("$present", Value::Bool(_)) => true,
        _ => ["$contains", "$not", "$exactly"].contains(&name),
    }
}
