//! One request, and the answers that are right for it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::matching::is_prose;
use super::{Matcher, View, path};
use crate::base::digest;

/// An expected value of the form `{"$any": [...]}` is met by any of those listed.
pub const ANY_OF: &str = "$any";
const SEAL_LENGTH: usize = 12;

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
    /// The start of the SHA-256 of `request` and `expect` as rubric 2.0 generated them. Once a person edits either, it no longer matches, and the task is theirs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seal: Option<String>,
    /// Whether it is kept only if the check drops another.
    #[serde(skip)]
    pub is_spare: bool,
}

/// What a generated task tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A plain need.
    Everyday,
    /// Amounts, dates and choices as people say them, not as the parameter takes them.
    Values,
    /// Circumstances that call for this tool and not for the most similar one.
    Situation,
    /// Under rubric 1.0 and from templates, a call with the required arguments.
    Plain,
    /// Under rubric 1.0, a call that also sets an optional argument.
    Optional,
    /// Under rubric 1.0, a call that has to be told from one to the most similar tool.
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
    /// Parameters, or dotted paths to fields, whose value is not compared. One that `arguments` lists has to be given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub free: Vec<String>,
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

impl Answer {
    /// Whether the schema allows its arguments, if it has any.
    pub fn is_valid(&self, matcher: &Matcher) -> bool {
        self.call().is_none_or(|(tool, given)| matcher.allows(tool, given).is_ok())
    }

    pub fn meets(&self, expect: &Expectation, matcher: &Matcher) -> bool {
        expect.accepts(self.tool.as_deref())
            && self.call().is_none_or(|(tool, given)| matcher.fault(expect, tool, given).is_none())
    }

    pub fn call(&self) -> Option<(&str, &Map<String, Value>)> {
        self.tool.as_deref().zip(self.arguments.as_ref())
    }
}

impl Expectation {
    pub fn accepts(&self, tool: Option<&str>) -> bool {
        self.answers().any(|(accepted, _)| accepted == tool)
    }

    /// The tool and the values of each right answer.
    pub fn answers(&self) -> impl Iterator<Item = (Option<&str>, Option<&Map<String, Value>>)> {
        let others = self.or.iter().map(|answer| (&answer.tool, &answer.arguments));
        let all = std::iter::once((&self.tool, &self.arguments)).chain(others);
        all.map(|(tool, arguments)| (tool.as_deref(), arguments.as_ref()))
    }
}

impl Task {
    /// The tool that it expects, or else the one that it comes close to.
    pub fn subject(&self) -> Option<&str> {
        self.expect.tool.as_deref().or(self.near.as_deref())
    }

    /// Whether its answer is a model's, and so has to be checked.
    pub fn is_generated(&self) -> bool {
        self.seal.as_ref().is_some_and(|seal| *seal == self.own_seal())
    }

    /// Whether the right answer is to ask for a value.
    pub fn lacks_a_value(&self) -> bool {
        self.expect.tool.is_none()
            && (self.kind == Some(Kind::MissingValue) || self.omits.is_some())
    }

    /// A generated task does not expect exact prose.
    pub(super) fn free_its_prose(&mut self, matcher: &Matcher) {
        let Some(tool) = self.expect.tool.as_deref().and_then(|name| matcher.tool(name)) else {
            return;
        };
        let mut pending = Vec::from_iter(self.expect.arguments.clone().unwrap_or_default());
        while let Some((at, value)) = pending.pop() {
            match value {
                Value::Array(items) => pending.extend(items.into_iter().map(|it| (at.clone(), it))),
                Value::Object(fields) => {
                    pending.extend(fields.into_iter().map(|(key, it)| (format!("{at}.{key}"), it)))
                }
                Value::String(text) if !self.expect.free.contains(&at) => {
                    let shape = path::declared(tool, &at).map(|it| it.with_all_branches());
                    let is_prose = shape.is_some_and(|shape| is_prose(&at, &text, &shape));
                    self.expect.free.extend(is_prose.then_some(at));
                }
                _ => {}
            }
        }
    }

    /// The same task on a surface whose tools have other names.
    pub fn renamed(mut self, name_of: impl Fn(&str) -> String) -> Self {
        let (is_generated, expect) = (self.is_generated(), &mut self.expect);
        let others = expect.or.iter_mut().map(|answer| &mut answer.tool);
        let names = others.chain([&mut expect.tool, &mut self.near]).flatten();
        names.for_each(|name| *name = name_of(name));
        if is_generated { self.sealed() } else { self }
    }

    pub(super) fn sealed(self) -> Self {
        Self { seal: Some(self.own_seal()), ..self }
    }

    fn own_seal(&self) -> String {
        digest::of_json(&(&self.request, &self.expect))[..SEAL_LENGTH].into()
    }

    pub(super) fn call(
        tool: &str,
        index: usize,
        kind: Kind,
        request: String,
        arguments: Option<Map<String, Value>>,
    ) -> Self {
        let expect = Expectation { tool: Some(tool.into()), arguments, ..Default::default() };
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
