//! Requests whose answer is known. They stand among the real ones, and their tools among the real
//! tools, so a checker that is weak, or that a description has talked round, fails them.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::suite::check::Opinion;
use crate::suite::{Expectation, Matcher};
use crate::surface::{Surface, Tool};

pub const SOURCE: &str = include_str!("controls.json");
/// How many of them a checker may get wrong in one window.
pub const MOST_WRONG: usize = 1;

#[derive(Deserialize)]
pub struct Control {
    pub request: String,
    /// `None` where the declarations leave it open.
    expect: Option<Expectation>,
}

pub static CONTROLS: LazyLock<(Surface, Vec<Control>)> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        tools: Vec<Tool>,
        controls: Vec<Control>,
    }
    let File { tools, controls } = serde_json::from_str(SOURCE).expect("the file is fixed");
    (Surface::of_tools(tools), controls)
});

impl Control {
    pub fn is_met_by(&self, opinion: &Opinion, matcher: &Matcher) -> bool {
        let Some(expect) = &self.expect else { return !opinion.guesses.is_empty() };
        let Opinion { call: answer, guesses, .. } = opinion;
        guesses.is_empty() && answer.call().is_some() && answer.meets(expect, matcher)
    }
}
