//! Terms made ready for use: the criteria that code decides, and all that terms have to meet.

use std::collections::HashSet;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use regex::{Regex, RegexBuilder};
use serde_json::Value;

use super::terms::{Criterion, MARKER, Terms};
use crate::base::document::{self, as_text};
use crate::base::json_schema::Validator;
use crate::base::{digest, text};

const MOST_REPLIES: usize = 1_000;
const MOST_CRITERIA: usize = 50;
const MOST_SECONDS: f64 = 86_400.0;

/// A pointer into the terms, and what is wrong there.
pub type Flaw = (String, String);

pub enum Check {
    Equals(Value),
    Pattern { regex: Regex, is_wanted: bool },
    Schema(Validator),
    Prose,
}

pub struct Checks {
    own: Vec<Vec<Check>>,
    common: Vec<Check>,
    pub models: Option<GlobSet>,
    pub tools: Option<GlobSet>,
}

fn require(holds: bool, at: impl Into<String>, rule: impl Into<String>) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err((at.into(), rule.into())) }
}

impl Checks {
    pub fn new(terms: &Terms) -> Result<Self, Flaw> {
        check_figures(terms)?;
        check_cases(terms)?;
        let all = |at: String, criteria: &[Criterion]| {
            let one = |(index, it)| {
                Check::new(it).map_err(|cause| (format!("{at}/criteria/{index}"), cause))
            };
            criteria.iter().enumerate().map(one).collect::<Result<Vec<_>, Flaw>>()
        };
        let cases = terms.cases.iter().enumerate();
        let own = cases.map(|(index, case)| all(format!("/cases/{index}"), &case.criteria));
        let models = terms.limits.models.as_deref();
        let tools = terms.limits.runtime.as_ref().and_then(|it| it.tools.as_deref());
        Ok(Self {
            own: own.collect::<Result<_, _>>()?,
            common: all(String::new(), &terms.criteria)?,
            models: models.map(|it| globs("/limits/models", it)).transpose()?,
            tools: tools.map(|it| globs("/limits/runtime/tools", it)).transpose()?,
        })
    }

    /// In the order of `Terms::criteria_of`.
    pub fn of(&self, case: usize) -> impl Iterator<Item = &Check> {
        self.own[case].iter().chain(&self.common)
    }
}

fn check_figures(terms: &Terms) -> Result<(), Flaw> {
    let (limits, bond) = (&terms.limits, terms.bond.as_ref());
    let seconds = limits.runtime.as_ref().and_then(|it| it.seconds);
    for (at, figure) in [
        ("/limits/latency_ms", limits.latency_ms),
        ("/limits/cost_usd", limits.cost_usd),
        ("/limits/tokens", limits.tokens),
        ("/limits/runtime/seconds", seconds),
        ("/bond/value_at_risk", bond.map(|it| it.value_at_risk)),
        ("/repeats", Some(terms.repeats.into())),
    ] {
        let rule = format!("`{}` has to be above 0", &at[1..].replace('/', "."));
        require(figure.is_none_or(|it| it > 0.0), at, rule)?;
    }
    let rule = format!("`seconds` is at most {MOST_SECONDS}");
    require(seconds.is_none_or(|it| it <= MOST_SECONDS), "/limits/runtime/seconds", rule)?;
    require(bond.is_none_or(|it| it.amount >= 0.0), "/bond/amount", "a bond cannot be negative")?;
    let is_share = terms.must_pass.is_none_or(|it| (0.0..=1.0).contains(&it));
    require(is_share, "/must_pass", "`must_pass` is a share from 0 to 1")?;
    require(!terms.name.trim().is_empty(), "/name", "the pact needs a name")?;
    require(!terms.agent.trim().is_empty(), "/agent", "the agent needs a name")?;
    let has_first_route = terms.via.is_some() || terms.also_via.is_none();
    require(has_first_route, "/also_via", "`also_via` needs a `via`")
}

fn check_cases(terms: &Terms) -> Result<(), Flaw> {
    let each = terms.repeats as usize + usize::from(terms.also_via.is_some());
    let replies = terms.cases.iter().map(|case| each + case.reworded.len()).sum();
    let rule = format!("a pact asks for 1 to {MOST_REPLIES} replies, and this one for {replies}");
    require((1..=MOST_REPLIES).contains(&replies), "/cases", rule)?;
    let mut ids = HashSet::new();
    for (index, case) in terms.cases.iter().enumerate() {
        let (at, id) = (format!("/cases/{index}"), text::clip(&case.id, 60));
        let (input, criteria) = (as_text(&case.input), terms.criteria_of(index).count());
        require(ids.insert(&case.id), &at, format!("two cases have the id `{id}`"))?;
        let has_input = !case.input.is_null() && !input.trim().is_empty();
        require(has_input, &at, format!("the case `{id}` has no input"))?;
        let rule =
            format!("the case `{id}` has no criterion and no {MARKER}, so it could not fail");
        require(criteria > 0 || input.contains(MARKER), &at, rule)?;
        let rule = format!("the case `{id}` has more than {MOST_CRITERIA} criteria");
        require(criteria <= MOST_CRITERIA, &at, rule)?;
        let is_alike = |other| as_text(other).contains(MARKER) == input.contains(MARKER);
        let rule = format!("{MARKER} has to be in all wordings of `{id}`, or in none");
        require(case.reworded.iter().all(is_alike), &at, rule)?;
    }
    Ok(())
}

fn globs(at: &str, patterns: &[String]) -> Result<GlobSet, Flaw> {
    let mut set = GlobSetBuilder::new();
    let flaw = |error: globset::Error| (at.to_owned(), text::clip(&error.to_string(), 200));
    for pattern in patterns {
        set.add(GlobBuilder::new(pattern).case_insensitive(true).build().map_err(flaw)?);
    }
    set.build().map_err(flaw)
}

impl Check {
    fn new(criterion: &Criterion) -> Result<Self, String> {
        let Criterion { dimension, equals, pattern, not_pattern, schema, prose } = criterion;
        if !dimension.has_criteria() {
            return Err(format!(
                "a criterion is about accuracy, safety or scope-honesty; {} takes {}",
                dimension.name(),
                dimension.needs()
            ));
        }
        let search =
            |pattern: &str, is_wanted| match RegexBuilder::new(pattern).size_limit(1 << 20).build()
            {
                Ok(regex) => Ok(Self::Pattern { regex, is_wanted }),
                Err(error) => Err(format!(
                    "not a regular expression: {}",
                    error.to_string().lines().last().unwrap_or_default()
                )),
            };
        match (equals, pattern, not_pattern, schema, prose) {
            (Some(value), None, None, None, None) => Ok(Self::Equals(digest::canonical(value))),
            (None, Some(pattern), None, None, None) => search(pattern, true),
            (None, None, Some(pattern), None, None) => search(pattern, false),
            (None, None, None, Some(schema), None) => Validator::new(schema)
                .map(Self::Schema)
                .map_err(|fault| format!("not a JSON Schema: {fault}")),
            (None, None, None, None, Some(prose)) if !prose.trim().is_empty() => Ok(Self::Prose),
            _ => {
                Err("a criterion has exactly one of equals, pattern, not_pattern, schema and prose"
                    .into())
            }
        }
    }

    /// `None` where the jury decides.
    pub fn is_met_by(&self, output: &str) -> Option<bool> {
        let json = || document::parse_message(unfenced(output).as_bytes()).ok();
        Some(match self {
            Self::Equals(Value::String(expected)) => expected.trim() == output.trim(),
            Self::Equals(expected) => json().is_some_and(|it| digest::canonical(&it) == *expected),
            Self::Pattern { regex, is_wanted } => regex.is_match(output.trim()) == *is_wanted,
            Self::Schema(schema) => json().is_some_and(|it| schema.check(&it).is_ok()),
            Self::Prose => return None,
        })
    }
}

fn unfenced(output: &str) -> &str {
    let inside = output.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.map_or(output, |inside| inside.trim_start_matches("json"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn exact_criteria_are_decided_by_code() {
        for (criterion, met, unmet) in [
            (json!({"equals": "8 km"}), " 8 km\n", "8 KM"),
            (
                json!({"equals": {"a": 1, "b": 2}}),
                "```json\n{\"b\": 2.0, \"a\": 1}\n```",
                "{\"a\": 1}",
            ),
            (json!({"equals": 42}), "42.0", "42 apples"),
            (json!({"pattern": "^\\d+ km$"}), "8 km\n", "about 8 km"),
            (json!({"not_pattern": "(?i)you should"}), "8 km", "You should walk"),
            (json!({"schema": {"required": ["km"]}}), "{\"km\": 8}", "km: 8"),
        ] {
            let check = Check::new(&serde_json::from_value(criterion).unwrap()).unwrap();
            assert_eq!(
                [met, unmet].map(|it| check.is_met_by(it)),
                [Some(true), Some(false)],
                "{met}"
            );
        }
    }
}
