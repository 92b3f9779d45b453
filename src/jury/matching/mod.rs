//! Whether an answer is the one that a task expects. SPEC.md gives the rule in words.

mod values;

use std::sync::OnceLock;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::{Ballot, Outcome, Status};
use crate::json_schema::{Shape, Validator};
use crate::suite::Task;
use crate::surface::{Surface, Tool};

pub use values::Slip;
#[cfg(test)]
pub use values::{FREE_TEXT_OVERLAP, FREE_TEXT_WORDS};

pub struct Matcher<'a> {
    /// Each tool with its validator, built when it is first needed. An invalid schema has none.
    tools: IndexMap<&'a str, (&'a Tool, OnceLock<Option<Validator>>)>,
}

impl<'a> Matcher<'a> {
    pub fn new(surface: &'a Surface) -> Self {
        let entry = |tool: &'a Tool| (tool.name(), (tool, OnceLock::new()));
        Self { tools: surface.callable().into_iter().map(entry).collect() }
    }

    pub fn declares(&self, name: &str) -> bool {
        self.tools.contains_key(name)
    }

    /// The outcome and, when the arguments are wrong, the first thing wrong with them.
    pub fn outcome(&self, ballot: &Ballot, task: &Task) -> (Outcome, Option<String>) {
        let outcome = by_choice(ballot, task);
        let fault = match (outcome, &ballot.tool, &ballot.arguments) {
            (Outcome::Right, Some(tool), Some(given)) => {
                let accepted = task.expect.answers().filter(|(name, _)| *name == Some(tool));
                let faults = accepted.map(|(_, expected)| self.check(tool, given, expected).err());
                faults.collect::<Option<Vec<_>>>().and_then(|faults| faults.into_iter().next())
            }
            _ => None,
        };
        (if fault.is_some() { Outcome::WrongArguments } else { outcome }, fault)
    }

    /// Each top-level parameter that a ballot with wrong arguments got wrong.
    pub fn slips(&self, ballot: &Ballot, task: &Task) -> Vec<Slip> {
        let slips = || {
            let (name, given) = (ballot.tool.as_deref()?, ballot.arguments.as_ref()?);
            let (_, expected) = task.expect.answers().find(|(tool, _)| *tool == Some(name))?;
            let shape = Shape::of(self.tools.get(name)?.0.input_schema()).with_all_branches();
            Some(values::slips("", given, expected, &shape))
        };
        slips().unwrap_or_default()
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
            validator
                .check(&given.clone().into())
                .map_err(|violation| format!("invalid: {violation}"))?;
        }
        values::compare_objects(
            "",
            given,
            expected,
            &Shape::of(tool.input_schema()).with_all_branches(),
        )
    }
}

/// The outcome as far as the choice of a tool decides it.
pub fn by_choice(ballot: &Ballot, task: &Task) -> Outcome {
    let is_accepted = task.expect.answers().any(|(tool, _)| tool == ballot.tool.as_deref());
    match (ballot.status, &task.expect.tool, &ballot.tool) {
        (Status::Missing, ..) => Outcome::Unscored,
        (Status::Malformed, ..) => Outcome::Malformed,
        _ if is_accepted => Outcome::Right,
        (_, None, _) => Outcome::Unwanted,
        (_, _, None) => Outcome::Declined,
        _ => Outcome::WrongTool,
    }
}

#[cfg(test)]
mod tests;
