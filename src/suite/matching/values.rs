//! Comparing given values with expected ones. An error says what differs first.

use serde_json::{Map, Value};

use super::{Leeway, MatchRules, matchers, optional, path, text, text_v1};
use crate::base::Shape;
use crate::base::text::clip;
use crate::suite::ANY_OF;
use crate::surface::Tool;

/// Compares the arguments of one call.
#[derive(Clone, Copy)]
pub struct Comparer<'a> {
    pub rules: MatchRules,
    pub tool: &'a Tool,
    pub leeway: Leeway<'a>,
}

/// What is wrong with one parameter of a call.
pub struct Mistake {
    pub parameter: String,
    pub is_declared: bool,
    pub reason: String,
}

impl Comparer<'_> {
    pub fn compare_objects(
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
    pub fn mistakes(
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
        let at = |name: &str| if path.is_empty() { name.into() } else { format!("{path}.{name}") };
        let shown = |name: &str| clip(&at(name), 80);

        let mut mistakes = Vec::new();
        let mut mistake = |name: &String, reason| {
            let is_declared = declared.contains_key(name.as_str());
            mistakes.push(Mistake { parameter: name.clone(), is_declared, reason });
        };
        for (name, wanted) in expected.into_iter().flatten() {
            let shape = shape_of(name);
            let compared = match given.get(name) {
                Some(value) => self.compare(&at(name), value, wanted, &shape),
                None if self.may_be_absent(wanted, &shape) => Ok(()),
                None => Err(format!("`{}` is missing", shown(name))),
            };
            compared.unwrap_or_else(|reason| mistake(name, reason));
        }
        let is_unexpected =
            |name: &String| !expected.is_some_and(|expected| expected.contains_key(name));
        let is_extra = |name: &String| is_unexpected(name) && !required.contains(name.as_str());
        let changes_nothing = |name: &str, value: &Value, shape: &Shape| {
            self.is_default(value, shape)
                || self.leeway.ignores_others
                || self.is_free(&at(name))
                || (self.rules == MatchRules::V2 && optional::is_note(self.tool, name, shape))
        };
        for (name, value) in given.iter().filter(|(name, _)| is_extra(name)) {
            if !declared.contains_key(name.as_str()) && !shape.invites_other_properties() {
                mistake(name, format!("`{}` is not a declared parameter", shown(name)));
            } else if expected.is_some() && !changes_nothing(name, value, &shape_of(name)) {
                mistake(name, format!("`{}` was not asked for", shown(name)));
            }
        }
        mistakes
    }

    fn is_free(self, at: &str) -> bool {
        let is_it = |free: &String| path::without_positions(free) == path::without_positions(at);
        self.leeway.free.iter().any(is_it)
    }

    pub(super) fn may_be_absent(self, expected: &Value, shape: &Shape) -> bool {
        match self.matchers_in(expected) {
            Some(all) => all.iter().all(|(name, it)| self.takes_absence(name, it, shape)),
            None => options(expected).iter().any(|option| self.is_default(option, shape)),
        }
    }

    pub(super) fn compare(
        self,
        path: &str,
        given: &Value,
        expected: &Value,
        shape: &Shape,
    ) -> Result<(), String> {
        if self.is_free(path) && !optional::is_empty(given) {
            return Ok(());
        }
        if let Some(all) = self.matchers_in(expected) {
            return all.iter().try_for_each(|(name, it)| self.apply(name, it, path, given, shape));
        }
        let tries =
            options(expected).iter().map(|option| self.compare_one(path, given, option, shape));
        tries.reduce(|first, next| first.or_else(|reason| next.or(Err(reason)))).unwrap_or(Ok(()))
    }

    pub(super) fn compare_one(
        self,
        path: &str,
        given: &Value,
        expected: &Value,
        shape: &Shape,
    ) -> Result<(), String> {
        let is_optional =
            |it: &Value| self.matchers_in(it).is_some() && self.may_be_absent(it, &shape.item(0));
        let is_same = match (given, expected) {
            (Value::Object(given), Value::Object(expected)) if self.leeway.has_matchers => {
                return self.compare_objects(
                    path,
                    given,
                    Some(&matchers::unescaped(expected)),
                    shape,
                );
            }
            (Value::Object(given), Value::Object(expected)) => {
                return self.compare_objects(path, given, Some(expected), shape);
            }
            (Value::Array(given), Value::Array(expected))
                if expected.get(given.len()..).is_some_and(|rest| rest.iter().all(is_optional)) =>
            {
                let is_set =
                    self.rules == MatchRules::V2 && shape.all("uniqueItems").any(|it| *it == true);
                return self.compare_lists(path, given, &expected[..given.len()], shape, is_set);
            }
            (Value::String(given), Value::String(expected)) => {
                self.same_text(path, given, expected, shape)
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
        let shown = |value: &Value| clip(&value.to_string(), 60);
        is_same.then_some(()).ok_or_else(|| {
            format!("`{}` is {}, not {}", clip(path, 80), shown(given), shown(expected))
        })
    }

    /// They are of one length.
    pub(super) fn compare_lists(
        self,
        path: &str,
        given: &[Value],
        expected: &[Value],
        shape: &Shape,
        is_set: bool,
    ) -> Result<(), String> {
        let compare = |at: usize, wanted: usize| {
            let shape = shape.item(wanted).with_all_branches();
            self.compare(&format!("{path}[{at}]"), &given[at], &expected[wanted], &shape)
        };
        let in_order = (0..given.len()).try_for_each(|at| compare(at, at));
        if in_order.is_ok() || !is_set || given.len() > super::LARGEST_SET {
            return in_order;
        }
        let meets = |at| (0..expected.len()).filter(|it| compare(at, *it).is_ok()).collect();
        let candidates: Vec<Vec<usize>> = (0..given.len()).map(meets).collect();
        let mut partners = vec![None; expected.len()];
        let is_matched = (0..given.len())
            .all(|at| pair(at, &candidates, &mut partners, &mut vec![false; expected.len()]));
        in_order.or_else(|reason| is_matched.then_some(()).ok_or(reason))
    }

    /// Whether giving this value is the same as leaving the parameter out.
    pub(super) fn is_default(self, value: &Value, shape: &Shape) -> bool {
        let declared = shape.get("default").filter(|default| !default.is_null()).cloned();
        let stated = || (self.rules == MatchRules::V2).then(|| optional::stated_default(shape))?;
        match (declared.or_else(stated), value) {
            (_, Value::Null) => true,
            (Some(default), _) => {
                *value == default
                    || (!value.is_object() && self.compare("", value, &default, shape).is_ok())
            }
            (None, _) => optional::is_empty(value) || *value == false,
        }
    }

    fn same_text(self, path: &str, given: &str, expected: &str, shape: &Shape) -> bool {
        let is_listed = shape.get("enum").or(shape.get("const")).is_some();
        given == expected
            || match self.rules {
                _ if is_listed => false,
                MatchRules::V1 => text_v1::same(given, expected, shape),
                MatchRules::V2 => text::same(path, given, expected, shape),
            }
    }
}

/// The values that an expected one stands for.
fn options(expected: &Value) -> &[Value] {
    let listed = expected.as_object().filter(|fields| fields.len() == 1);
    let listed = listed.and_then(|fields| fields.get(ANY_OF)?.as_array());
    listed.filter(|options| !options.is_empty()).map_or(std::slice::from_ref(expected), |all| all)
}

/// Finds a given item a partner, moving earlier items to other partners where needed (Kuhn, 1955).
fn pair(
    item: usize,
    candidates: &[Vec<usize>],
    partners: &mut [Option<usize>],
    tried: &mut [bool],
) -> bool {
    for &wanted in &candidates[item] {
        if !std::mem::replace(&mut tried[wanted], true)
            && partners[wanted].is_none_or(|other| pair(other, candidates, partners, tried))
        {
            partners[wanted] = Some(item);
            return true;
        }
    }
    false
}
