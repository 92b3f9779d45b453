//! Tasks: written, checked and frozen before any judge sees them.

mod author;
mod carry_over;
pub mod check;
pub mod context;
mod draw;
mod file;
mod filters;
pub mod import;
mod matching;
mod off_topic;
mod plausible;
mod progress;
mod task;
mod template;
mod view;
pub mod writer;
mod writer_v1;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use crate::model::View;
pub use author::Author;
pub use carry_over::CarryOver;
pub use file::{FORMAT_VERSION, Written, parse};
pub use matching::{Leeway, MatchRules, Matcher, Mistake, path};
#[cfg(test)]
pub use matching::{PROSE_OVERLAP, PROSE_WORDS};
pub use progress::{Progress, Verdict};
pub use task::{ANY_OF, Answer, Expectation, Kind, LookUp, OtherArguments, Step, Task};
pub use template::write as write_with_templates;

use self::check::{Check, Opinion};
use crate::base::{Error, Result, digest, text};

pub const MIN_TASKS: usize = 60;
pub const MIN_TASKS_PER_TOOL: usize = 3;
/// The protocol of a suite that a person wrote.
pub const TYPED: &str = "typed";

/// The frozen tasks that the jury was asked.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Suite {
    /// SHA-256 over the RFC 8785 form of `tasks`.
    pub hash: String,
    /// SHA-256 over the RFC 8785 form of `recipe`, or `typed` when a person wrote the tasks.
    pub protocol: String,
    /// How the tasks were generated. Absent from a typed suite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recipe: Option<Recipe>,
    /// What could not be generated, and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<Gap>,
    /// The tasks.
    pub tasks: Vec<Task>,
    /// What the checkers said about the generated tasks, under rubric 2.0. It is not a part of `hash`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
}

/// Everything besides the surface that decides which tasks are generated.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Recipe {
    /// `templates`, or the name of the language model that wrote the requests.
    pub writer: String,
    /// SHA-256 of the writer's prompts or templates, and of its settings.
    pub prompt_hash: String,
    /// The seed, as a decimal string because RFC 8785 rounds large integers.
    pub seed: String,
    /// The fewest tasks aimed at for each tool.
    pub tasks_per_tool: usize,
    /// The fewest tasks aimed at for the suite.
    pub min_tasks: usize,
    /// SHA-256 of the tasks that a person or another writer added to the generated ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub added: Option<String>,
}

/// A tool for which the writer fell short.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Gap {
    /// The tool's name.
    pub tool: String,
    /// What is lacking, and why.
    pub reason: String,
    /// How many call tasks, until the check has counted them.
    #[serde(skip)]
    lost: usize,
}

/// What the user chose about a generated suite.
#[derive(Clone, Copy)]
pub struct Plan {
    pub seed: u64,
    pub tasks_per_tool: usize,
    pub min_tasks: usize,
}

impl Gap {
    fn of(tool: String, lost: usize, reason: &str) -> Self {
        let reason = format!("{} dropped: {}", text::count(lost, "task"), text::clip(reason, 300));
        Self { tool, reason, lost }
    }
}

pub fn no_usable_task(gaps: &[Gap]) -> Error {
    let reason = gaps.first().map_or("", |gap| &gap.reason);
    Error::incomplete(format!("the writer gave no usable task: {reason}"))
        .fix("name a stronger `writer` for the jury in judges.toml, or type a suite for --suite")
}

impl Plan {
    /// For a suite of the usual size.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, tasks_per_tool: MIN_TASKS_PER_TOOL, min_tasks: MIN_TASKS }
    }

    /// A fifth of the smallest suite or an eighth of a large one's call tasks, and more where
    /// call tasks were dropped and the suite would otherwise be short.
    fn no_call_tasks(&self, tools: usize, call_tasks: usize) -> usize {
        self.min_tasks
            .div_ceil(5)
            .max(tools * self.tasks_per_tool / 8)
            .max(self.min_tasks.saturating_sub(call_tasks))
    }

    fn tasks_for_each_tool(&self, tools: usize, no_call_tasks_at_hand: usize) -> usize {
        let no_call_tasks = self.no_call_tasks(tools, self.min_tasks).min(no_call_tasks_at_hand);
        self.min_tasks.saturating_sub(no_call_tasks).div_ceil(tools).max(self.tasks_per_tool)
    }

    fn recipe(&self, writer: &str, prompts: &impl Serialize) -> Recipe {
        Recipe {
            writer: writer.into(),
            prompt_hash: digest::of_json(&(prompts, off_topic::REQUESTS)),
            seed: self.seed.to_string(),
            tasks_per_tool: self.tasks_per_tool,
            min_tasks: self.min_tasks,
            added: None,
        }
    }
}

impl Suite {
    pub fn freeze(tasks: Vec<Task>, recipe: Option<Recipe>, gaps: Vec<Gap>) -> Self {
        let protocol = recipe.as_ref().map_or(TYPED.into(), digest::of_json);
        Self { hash: digest::of_json(&tasks), protocol, recipe, gaps, tasks, check: None }
    }

    /// This suite and then the `typed` tasks, which become a part of its protocol.
    pub fn with_added(mut self, typed: Option<Self>) -> Result<Self> {
        let Some(typed) = typed else { return Ok(self) };
        let ids: HashSet<_> = self.tasks.iter().map(|task| &task.id).collect();
        if let Some(task) = typed.tasks.iter().find(|task| ids.contains(&task.id)) {
            let id = text::clip(&task.id, 80);
            return Err(Error::input(format!("the suite already has a task `{id}`"))
                .fix("give each task an id of its own"));
        }
        if let Some(recipe) = &mut self.recipe {
            let earlier = recipe.added.take();
            recipe.added = Some(
                earlier.map_or(typed.hash.clone(), |hash| digest::of_json(&[hash, typed.hash])),
            );
        }
        self.tasks.extend(typed.tasks);
        Ok(Self { check: self.check, ..Self::freeze(self.tasks, self.recipe, self.gaps) })
    }

    /// Some of its tasks, with what the check says about them.
    pub fn part(&self, tasks: Vec<Task>) -> Self {
        Self { check: self.check.clone(), ..Self::freeze(tasks, None, Vec::new()) }
    }

    /// As if the checkers had been sure of nothing that they would ask about.
    pub fn with_doubts_as_guesses(mut self) -> Self {
        let checked = self.check.iter_mut().flat_map(|check| &mut check.tasks);
        checked.flat_map(|task| &mut task.opinions).for_each(Opinion::take_doubts_as_guesses);
        self
    }

    pub fn has_generated_tasks(&self) -> bool {
        self.tasks.iter().any(Task::is_generated)
    }

    /// Whether some task hides a part of the surface, as only embedded judges can be asked to bear.
    pub fn hides_fields(&self) -> bool {
        self.tasks.iter().any(|task| !task.view.is_full())
    }
}

#[cfg(test)]
mod progress_tests;
#[cfg(test)]
mod tests;
