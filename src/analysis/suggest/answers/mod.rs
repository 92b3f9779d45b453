//! From the maintainer's answers to changes. Nothing is added to what they said.

pub mod file;
mod typed;

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::{Value, json};

pub use file::Answer;
pub use typed::tasks;

use crate::base::document::as_text;
use crate::base::json_schema::Validator;
use crate::base::{Shape, text};
use crate::report::suggestion::{Method, Suggestion};
use crate::score::Score;
use crate::suite::check::{Marks, Question};
use crate::suite::{Suite, path};
use crate::surface::{Surface, Tool};

/// Which answer cannot be used, in which of its fields, why, and what to do.
pub struct Fault {
    pub answer: usize,
    pub field: &'static str,
    pub cause: String,
    pub fix: String,
}

/// The field, the cause and the fix.
type Slip = (&'static str, String, String);

impl Fault {
    fn of(answer: usize, (field, cause, fix): Slip) -> Self {
        Self { answer, field, cause, fix }
    }
}

impl Answer {
    pub fn to(question: &Question) -> Self {
        let Question { tool, parameter, other_tool, .. } = question.clone();
        Self { tool, parameter, other_tool, ..Self::default() }
    }

    /// The tools that it names.
    fn tools(&self) -> impl Iterator<Item = &String> {
        [&self.tool].into_iter().chain(&self.other_tool)
    }

    fn text_for(&self, tool: &str) -> String {
        let said = if self.answer.is_object() { &self.answer[tool] } else { &self.answer };
        if said.is_null() { String::new() } else { as_text(said).trim().into() }
    }

    fn check(&self, surface: &Surface) -> Result<(), Slip> {
        let names = Vec::from_iter(surface.tool_names());
        if let Some(name) = self.tools().find(|name| !names.contains(&name.as_str())) {
            let cause = format!("the report has no tool `{}`", text::clip(name, 80));
            return Err(("tool", cause, text::suggest(name, names.iter().copied())));
        }
        let is_for_its_tools = |texts: &serde_json::Map<_, _>| {
            self.parameter.is_none() && texts.keys().all(|key| self.tools().any(|tool| tool == key))
        };
        if self.answer.is_array() || !self.answer.as_object().is_none_or(is_for_its_tools) {
            let cause = "`answer` is neither a text, nor one for each tool of a choice";
            return Err(("answer", cause.into(), "put the text in quotes".into()));
        }
        if self.schema.is_some() && self.parameter.is_none() {
            let cause = "`schema` is given without a `parameter`";
            return Err(("schema", cause.into(), "name the parameter, or remove it".into()));
        }
        Ok(())
    }

    fn apply(&self, tool: &mut Tool) -> Result<(), Slip> {
        let (said, mut pointer) = (self.text_for(tool.name()), String::new());
        let mut old = tool.description().to_owned();
        if let Some(at) = &self.parameter {
            let shape = path::declared(tool, at).ok_or_else(|| {
                let known = Shape::of(tool.input_schema()).nested_properties();
                let cause = format!("`{}` has no parameter `{}`", self.tool, text::clip(at, 80));
                ("parameter", cause, text::suggest(at, known.iter().map(|(name, _)| &**name)))
            })?;
            pointer = format!("/inputSchema{}", shape.pointer());
            old = shape.with_all_branches().text("description").unwrap_or_default().into();
        }
        let was_valid = Validator::new(tool.input_schema()).is_ok();
        let Some(owner) = tool.json.pointer_mut(&pointer) else { return Ok(()) };
        if !owner.is_object() {
            *owner = json!({});
        }
        // Several questions may have one answer.
        if !said.is_empty() && (self.replace || !old.contains(&said)) {
            owner["description"] = if self.replace { said } else { joined(&old, &said) }.into();
        }
        self.schema.iter().flatten().for_each(|(keyword, value)| owner[keyword] = value.clone());
        match Validator::new(tool.input_schema()) {
            Err(violation) if was_valid => {
                let cause = format!("it makes the tool's schema invalid: {violation}");
                Err(("schema", cause, "give JSON Schema keywords, such as {enum: [a, b]}".into()))
            }
            _ => Ok(()),
        }
    }
}

fn joined(old: &str, said: &str) -> String {
    let stop = if old.trim_end().ends_with(char::is_alphanumeric) { "." } else { "" };
    format!("{}{stop} {said}", old.trim_end()).trim_start().into()
}

/// The open questions, the dearest first, and then those that the checkers only had doubts about.
pub fn questions(surface: &Surface, suite: &Suite, score: &Score) -> Vec<Question> {
    let ranks: HashMap<_, _> =
        score.questions().iter().map(|it| it.question.subject()).zip(0..).collect();
    let suite = suite.clone().with_doubts_as_guesses();
    let mut all = Vec::from_iter(Marks::of(&suite).questions().into_values());
    // A stranger's report may ask about tools that it does not have.
    let declared = surface.positions();
    all.retain(|it| it.tools().all(|tool| declared.contains_key(&**tool)));
    all.sort_by_cached_key(|it| {
        (*ranks.get(&it.subject()).unwrap_or(&usize::MAX), Reverse(it.tasks.len()))
    });
    all
}

/// One suggestion for each tool that the answers change, and the surface with all of them.
pub fn changes(surface: &Surface, answers: &[Answer]) -> Result<(Vec<Suggestion>, Surface), Fault> {
    let (positions, mut changed) = (surface.positions(), surface.clone());
    let mut mends = IndexMap::<usize, Vec<String>>::new();
    for (index, answer) in answers.iter().enumerate() {
        answer.check(surface).map_err(|slip| Fault::of(index, slip))?;
        let rule = if answer.parameter.is_some() { "open-value" } else { "open-choice" };
        for position in answer.tools().map(|name| positions[&**name]) {
            let before: Value = changed.tools[position].json.clone();
            answer.apply(&mut changed.tools[position]).map_err(|slip| Fault::of(index, slip))?;
            if changed.tools[position].json != before {
                let rules = mends.entry(position).or_default();
                rules.extend(Some(rule.to_owned()).filter(|rule| !rules.contains(rule)));
            }
        }
    }
    mends.sort_keys();
    let suggestion = |(position, mends): (usize, _)| {
        Suggestion::new(
            Method::Answer,
            &surface.tools[position],
            &changed.tools[position].json,
            mends,
        )
    };
    Ok((mends.into_iter().map(suggestion).collect(), changed))
}
