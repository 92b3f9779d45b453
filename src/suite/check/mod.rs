//! What checkers had to guess. Writer and judge read one declaration, so where it is silent they
//! make the same guess, and the guess looks right.

mod marks;
mod opinion;
mod questions;
mod review;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use marks::{Mark, Marks, Open, Subject};
#[cfg(test)]
pub use opinion::SURE;
pub use opinion::{Guess, Opinion, Ruling, SecondLook};
pub use questions::Question;
pub use review::{Case, Review};

use crate::base::digest;

/// What the checkers said about the generated tasks. It holds for one surface.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    /// SHA-256 over the RFC 8785 form of the other fields, as a list in their order.
    pub hash: String,
    /// That of the surface.
    pub surface_hash: String,
    /// How many call tasks the writer failed to write, or the check dropped with none to replace them.
    pub lost_tasks: usize,
    /// Who checked.
    pub checkers: Vec<Checker>,
    /// The replies, for each task that got any.
    pub tasks: Vec<CheckedTask>,
}

/// A model that checked tasks.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Checker {
    /// The model that was asked for.
    pub model: String,
    /// Its family.
    pub family: String,
    /// How many requests with a known answer it was given.
    pub controls: usize,
    /// How many of those it got right. Where it failed them, its replies were left out.
    pub controls_right: usize,
}

/// What the checkers said about one task.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CheckedTask {
    /// The task's id.
    pub task: String,
    /// SHA-256 of the task's seal and of the declarations that bear on it. When that changes, it is checked again.
    pub context: String,
    /// One for each checker that answered and passed its controls.
    pub opinions: Vec<Opinion>,
}

impl Check {
    pub fn own_hash(&self) -> String {
        digest::of_json(&(&self.surface_hash, self.lost_tasks, &self.checkers, &self.tasks))
    }

    /// The models that have a say in some task.
    pub fn heard(&self) -> impl Iterator<Item = &Checker> {
        let opinions = || self.tasks.iter().flat_map(|task| &task.opinions);
        self.checkers.iter().filter(move |it| opinions().any(|said| said.checker == it.model))
    }
}

/// One of one, two of two, or two of three.
fn is_majority(votes: usize, opinions: &[Opinion]) -> bool {
    2 * votes > opinions.len()
}
