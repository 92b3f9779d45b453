//! Tasks: drawn, written, filtered and frozen before any judge sees them.

mod draw;
mod file;
mod model_writer;
mod off_topic;
mod plausible;
mod template;
mod view;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use model_writer::write as write_with_model;
pub use template::write as write_with_templates;
pub use view::View;

use crate::digest;

pub const MIN_TASKS: usize = 60;
pub const MIN_TASKS_PER_TOOL: usize = 3;
/// The protocol of a suite that a person wrote.
const TYPED: &str = "typed";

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
}

/// A tool for which the writer fell short.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Gap {
    /// The tool's name.
    pub tool: String,
    /// What is lacking, and why.
    pub reason: String,
}

/// One request, and the right answer to it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Task {
    /// Unique within the suite.
    pub id: String,
    /// What the user says. It reaches the judge word for word.
    pub request: String,
    /// The right answer.
    pub expect: Expectation,
    /// What the judge sees of each tool. Absent when it sees everything.
    #[serde(default, skip_serializing_if = "View::is_full")]
    pub view: View,
}

/// The call that a request asks for.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Expectation {
    /// The tool to call, or null when the right answer is to call none.
    pub tool: Option<String>,
    /// The values that the request gives. When absent, any valid arguments are right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Map<String, Value>>,
}

/// What the user chose about a generated suite.
#[derive(Clone, Copy)]
pub struct Plan {
    pub seed: u64,
    pub tasks_per_tool: usize,
    pub min_tasks: usize,
}

impl Plan {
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
        }
    }
}

impl Suite {
    fn freeze(tasks: Vec<Task>, recipe: Option<Recipe>, gaps: Vec<Gap>) -> Self {
        let protocol = recipe.as_ref().map_or(TYPED.into(), digest::of_json);
        Self { hash: digest::of_json(&tasks), protocol, recipe, gaps, tasks }
    }

    /// Whether some task hides a part of the surface, as only embedded judges can be asked to bear.
    pub fn hides_fields(&self) -> bool {
        self.tasks.iter().any(|task| !task.view.is_full())
    }
}

impl Task {
    fn call(
        tool: &str,
        index: usize,
        request: String,
        arguments: Option<Map<String, Value>>,
        view: View,
    ) -> Self {
        let expect = Expectation { tool: Some(tool.into()), arguments };
        Self { id: format!("{tool}#{}", index + 1), request, expect, view }
    }

    fn no_call(index: usize, request: &str, view: View) -> Self {
        let expect = Expectation { tool: None, arguments: None };
        Self { id: format!("no-call-{}", index + 1), request: request.into(), expect, view }
    }
}

#[cfg(test)]
mod tests;
