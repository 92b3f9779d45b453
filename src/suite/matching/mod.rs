//! Whether an answer is the one that a task expects. SPEC.md gives the rule in words.

mod code;
pub mod matchers;
mod optional;
pub mod path;
mod prose;
mod text;
mod text_v1;
mod values;

use std::collections::HashSet;
use std::sync::OnceLock;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use self::values::Comparer;
use super::{Expectation, OtherArguments, Task};
use crate::base::Shape;
use crate::base::json_schema::Validator;
use crate::surface::{Surface, Tool};

pub use optional::is_note;
pub use text::is_prose;
pub use values::Mistake;

/// An expected string of this many words, which its schema leaves free, may be reworded.
pub const PROSE_WORDS: usize = 4;
/// The share of their words that two free texts must have in common (Dice's coefficient).
pub const PROSE_OVERLAP: f64 = 0.7;
/// A longer list is compared in order, since every pair of items would have to be tried.
const LARGEST_SET: usize = 200;

/// Which rubric's rules say whether a given value meets an expected one.
#[derive(Clone, Copy, PartialEq)]
pub enum MatchRules {
    V1,
    V2,
}

/// How a task loosens the comparison.
#[derive(Clone, Copy, Default)]
pub struct Leeway<'a> {
    /// The paths at which any value is right.
    free: &'a [String],
    has_matchers: bool,
    ignores_others: bool,
}

impl<'a> Leeway<'a> {
    pub fn of(expect: &'a Expectation) -> Self {
        Self { free: &expect.free, has_matchers: expect.matchers, ignores_others: false }
    }

    pub fn of_task(task: &'a Task) -> Self {
        let ignores_others = task.other_arguments == Some(OtherArguments::Ignore);
        Self { ignores_others, ..Self::of(&task.expect) }
    }
}

pub struct Matcher<'a> {
    pub rules: MatchRules,
    /// Each tool with its validator, built when it is first needed. An invalid schema has none.
    tools: IndexMap<&'a str, (&'a Tool, OnceLock<Option<Validator>>)>,
}

impl<'a> Matcher<'a> {
    pub fn new(surface: &'a Surface, rules: MatchRules) -> Self {
        let entry = |tool: &'a Tool| (tool.name(), (tool, OnceLock::new()));
        Self {
            rules,
            tools: surface
                .callable()
                .into_iter()
                .chain(&surface.setting.beside)
                .map(entry)
                .collect(),
        }
    }

    pub fn declares(&self, name: &str) -> bool {
        self.tools.contains_key(name)
    }

    pub fn tool(&self, name: &str) -> Option<&'a Tool> {
        self.tools.get(name).map(|(tool, _)| *tool)
    }

    /// The first thing wrong with the arguments of a call to an accepted tool.
    pub fn fault(
        &self,
        expect: &Expectation,
        tool: &str,
        given: &Map<String, Value>,
    ) -> Option<String> {
        self.fault_with(Leeway::of(expect), expect, tool, given)
    }

    pub fn fault_with(
        &self,
        leeway: Leeway,
        expect: &Expectation,
        tool: &str,
        given: &Map<String, Value>,
    ) -> Option<String> {
        let accepted = expect.answers().filter(|(name, _)| *name == Some(tool));
        let faults = accepted.map(|(_, expected)| self.check(tool, given, expected, leeway).err());
        faults.collect::<Option<Vec<_>>>()?.into_iter().next()
    }

    /// Each top-level parameter that such a call got wrong.
    pub fn mistakes(
        &self,
        leeway: Leeway,
        expect: &Expectation,
        tool: &str,
        given: &Map<String, Value>,
    ) -> Option<Vec<Mistake>> {
        let (_, expected) = expect.answers().find(|(name, _)| *name == Some(tool))?;
        let comparer = Comparer { rules: self.rules, tool: self.tool(tool)?, leeway };
        let shape = Shape::of(comparer.tool.input_schema()).with_all_branches();
        Some(comparer.mistakes("", given, expected, &shape))
    }

    /// Whether the tool's schema allows these arguments, and declares each of them.
    pub fn allows(&self, tool: &str, given: &Map<String, Value>) -> Result<(), String> {
        self.check(tool, given, None, Leeway::default())
    }

    /// Whether either of two calls to a tool would be wrong where the other is expected.
    pub fn tells_apart(&self, tool: &str, a: &Map<String, Value>, b: &Map<String, Value>) -> bool {
        self.check(tool, a, Some(b), Leeway::default())
            .and(self.check(tool, b, Some(a), Leeway::default()))
            .is_err()
    }

    pub(super) fn check(
        &self,
        tool: &str,
        given: &Map<String, Value>,
        expected: Option<&Map<String, Value>>,
        leeway: Leeway,
    ) -> Result<(), String> {
        let Some((tool, validator)) = self.tools.get(tool) else {
            return Err("the tool is not declared".into());
        };
        if !tool.takes_arguments() {
            return Ok(());
        }
        if let Some(validator) = validator.get_or_init(|| Validator::new(tool.input_schema()).ok())
        {
            let checked = validator.check(&given.clone().into());
            checked.map_err(|violation| format!("invalid: {violation}"))?;
        }
        let shape = Shape::of(tool.input_schema()).with_all_branches();
        Comparer { rules: self.rules, tool, leeway }.compare_objects("", given, expected, &shape)
    }
}

fn share_enough(given: &HashSet<String>, expected: &HashSet<String>) -> bool {
    let shared = given.intersection(expected).count() as f64;
    2.0 * shared / (given.len() + expected.len()) as f64 >= PROSE_OVERLAP
}

#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_v1;
