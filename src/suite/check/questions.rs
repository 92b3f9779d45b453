//! The open questions: one for each parameter or pair of tools that had to be guessed.

use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Mark, Marks, Subject};
use crate::base::text::clip;

/// Something that only the maintainer can answer.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    /// The tool that it is about.
    pub tool: String,
    /// The parameter, or the dotted path to a field. Null for a choice of tool.
    pub parameter: Option<String>,
    /// In a choice, the other tool. Null where the alternative is to call none.
    pub other_tool: Option<String>,
    /// In a checker's words.
    pub question: String,
    /// A request that raises it.
    pub request: String,
    /// What an agent could send for that request: values, or names of tools.
    pub readings: Vec<Value>,
    /// The ids of the tasks that it leaves unsettled, that of `request` first.
    pub tasks: Vec<String>,
}

impl<'a> Marks<'a> {
    /// In the order of their subjects.
    pub fn questions(&self) -> IndexMap<&Subject<'a>, Question> {
        let mut raised = IndexMap::<_, Vec<_>>::new();
        for mark in self.unsettled.values() {
            mark.subjects.keys().for_each(|subject| raised.entry(subject).or_default().push(mark));
        }
        raised.sort_keys();
        raised
            .into_iter()
            .map(|(subject, marks)| (subject, Question::new(subject, marks)))
            .collect()
    }
}

impl Question {
    fn new(subject: &Subject, mut marks: Vec<&Mark>) -> Self {
        // The plainest example is a call that raises nothing else.
        marks.sort_by_key(|mark| (mark.task.expect.tool.is_none(), mark.subjects.len()));
        let guess = marks[0].subjects[subject];
        let (tool, parameter, other_tool, readings) = match subject {
            Subject::Choice(tool, other) => {
                (tool, None, other.map(String::from), vec![(*tool).into(), (*other).into()])
            }
            Subject::Parameter(tool, at) => (tool, Some(at.clone()), None, guess.readings.clone()),
        };
        Self {
            tool: tool.to_string(),
            parameter,
            other_tool,
            question: guess.question.clone(),
            request: marks[0].task.request.clone(),
            readings,
            tasks: marks.iter().map(|mark| mark.task.id.clone()).collect(),
        }
    }

    /// The one or two that it is about.
    pub fn tools(&self) -> impl Iterator<Item = &String> {
        [&self.tool].into_iter().chain(&self.other_tool)
    }

    /// `refund.amount`, `hold or quarantine`, or `search or no tool`.
    pub fn subject(&self) -> String {
        match &self.parameter {
            Some(parameter) => format!("{}.{parameter}", self.tool),
            None => format!("{} or {}", self.tool, self.other_tool.as_deref().unwrap_or("no tool")),
        }
    }

    /// For "refund $42.50" an agent could send 42.5 or 4250.
    pub fn example(&self) -> String {
        let reading = |it: &Value| match (it, &self.parameter) {
            (Value::Null, _) => "nothing".into(),
            (Value::String(tool), None) => clip(tool, 80),
            (value, _) => clip(&value.to_string(), 60),
        };
        let verb = if self.parameter.is_some() { "send" } else { "call" };
        let readings = self.readings.iter().map(reading).join(" or ");
        format!("For \"{}\" an agent could {verb} {readings}.", clip(&self.request, 200))
    }
}
