//! One request, and the answers that are right for it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::View;

/// An expected value of the form `{"$any": [...]}` is met by any of those listed.
pub const ANY_OF: &str = "$any";

/// One request, and the right answer to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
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
    /// What a generated task tests. It does not change how the task is scored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    /// The tool that the request was written to come close to, without being for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
    /// The required parameter of that tool whose value the request leaves out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub omits: Option<String>,
    /// Whether the request was reworded by a call that did not see the surface.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reworded: bool,
}

/// What a generated task tests.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A call with the required arguments.
    Plain,
    /// A call that also sets an optional argument.
    Optional,
    /// A call that has to be told from one to the most similar tool.
    Neighbour,
    /// A request that no tool serves.
    NoTool,
    /// A request that leaves out a required value: asking is right, inventing it is wrong.
    MissingValue,
}

/// The call that a request asks for.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Expectation {
    /// The tool to call, or null when the right answer is to call none. The task counts towards this tool.
    pub tool: Option<String>,
    /// The values that the request gives. When absent, any valid arguments are right. A value `{"$any": [...]}` is met by any of those listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Map<String, Value>>,
    /// Other answers that are as right.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub or: Vec<Answer>,
}

/// Another right answer.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    /// The tool to call, or null for no call.
    pub tool: Option<String>,
    /// Its values. When absent, any valid arguments are right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Map<String, Value>>,
}

impl Expectation {
    /// The tool and the values of each right answer.
    pub fn answers(&self) -> impl Iterator<Item = (Option<&str>, Option<&Map<String, Value>>)> {
        let others = self.or.iter().map(|answer| (&answer.tool, &answer.arguments));
        let all = std::iter::once((&self.tool, &self.arguments)).chain(others);
        all.map(|(tool, arguments)| (tool.as_deref(), arguments.as_ref()))
    }
}

impl Task {
    pub(super) fn call(
        tool: &str,
        index: usize,
        kind: Kind,
        request: String,
        arguments: Option<Map<String, Value>>,
    ) -> Self {
        let expect = Expectation { tool: Some(tool.into()), arguments, or: Vec::new() };
        let id = format!("{tool}#{}", index + 1);
        Self { id, request, expect, kind: Some(kind), ..Self::default() }
    }

    pub(super) fn no_call(index: usize, kind: Kind, request: String) -> Self {
        Self { id: Self::no_call_id(index), request, kind: Some(kind), ..Self::default() }
    }

    pub(super) fn no_call_id(index: usize) -> String {
        format!("no-call-{}", index + 1)
    }
}
