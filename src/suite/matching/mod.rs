//! Whether an answer is the one that a task expects. SPEC.md gives the rule in words.

mod values;

use std::sync::OnceLock;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::Expectation;
use crate::base::Shape;
use crate::base::json_schema::Validator;
use crate::surface::{Surface, Tool};

pub use values::{MatchRules, Mistake};

pub struct Matcher<'a> {
    rules: MatchRules,
    /// Each tool with its validator, built when it is first needed. An invalid schema has none.
    tools: IndexMap<&'a str, (&'a Tool, OnceLock<Option<Validator>>)>,
}

impl<'a> Matcher<'a> {
    pub fn new(surface: &'a Surface, rules: MatchRules) -> Self {
        let entry = |tool: &'a Tool| (tool.name(), (tool, OnceLock::new()));
        Self { rules, tools: surface.callable().into_iter().map(entry).collect() }
    }

    pub fn declares(&self, name: &str) -> bool {
        self.tools.contains_key(name)
    }

    /// The first thing wrong with the arguments of a call to an accepted tool.
    pub fn fault(
        &self,
        expect: &Expectation,
        tool: &str,
        given: &Map<String, Value>,
    ) -> Option<String> {
        let accepted = expect.answers().filter(|(name, _)| *name == Some(tool));
        let faults = accepted.map(|(_, expected)| self.check(tool, given, expected).err());
        faults.collect::<Option<Vec<_>>>()?.into_iter().next()
    }

    /// Each top-level parameter that such a call got wrong.
    pub fn mistakes(
        &self,
        expect: &Expectation,
        tool: &str,
        given: &Map<String, Value>,
    ) -> Option<Vec<Mistake>> {
        let (_, expected) = expect.answers().find(|(name, _)| *name == Some(tool))?;
        let shape = Shape::of(self.tools.get(tool)?.0.input_schema()).with_all_branches();
        Some(self.rules.mistakes("", given, expected, &shape))
    }

    fn check(
        &self,
        tool: &str,
        given: &Map<String, Value>,
        expected: Option<&Map<String, Value>>,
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
        self.rules.compare_objects("", given, expected, &shape)
    }
}

#[cfg(test)]
mod tests;
