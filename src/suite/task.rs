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
    /// A system prompt, which follows the scanner's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    /// The date and time that the judge is told, in RFC 3339.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
    /// The turns before the request, as chat-completions messages.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Value>,
    /// Globs. A ballot is `unwanted` if any of its calls is to such a tool, unless the task expects that tool.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forbid: Vec<String>,
    /// Look-ups that may come before an expected call, at no cost.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allow: Vec<LookUp>,
    /// What becomes of declared arguments that the task does not list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_arguments: Option<OtherArguments>,
    /// Whether a scan fails when most kept judges fail this task.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub must_pass: bool,
    /// The groups that its result is counted in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// A remark for people.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Whether its answer is what an agent was logged to do, and so is not known to be right.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub observed: bool,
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
    /// Two steps, of which the first finds an id for the second. It takes no part in the score.
    FindThenAct,
    /// A request for a tool of another server. It takes no part in the score.
    Theirs,
}

/// What becomes of declared arguments that a task does not list.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum OtherArguments {
    /// They pass.
    Ignore,
    /// They are wrong if they change the call. This is the default.
    Wrong,
}

/// A call that a task allows along the way.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LookUp {
    /// A glob.
    pub tool: String,
    /// What the judge is told that the call returned.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub result: Value,
}

/// One of several expected calls.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// The tool to call.
    pub tool: String,
    /// Its values. When absent, any valid arguments are right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Map<String, Value>>,
    /// What the judge is told that the call returned.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub result: Value,
}

/// The call that a request asks for.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Expectation {
    /// The tool to call, or null when the right answer is to call none. With `steps`, it is that of the last one. The task counts towards this tool.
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
    /// Several calls that all have to be made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// Whether the steps may come in any order.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub any_order: bool,
    /// Whether its values hold matchers other than `$any`. Otherwise a key such as `$regex` stands for itself.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub matchers: bool,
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

    /// The tool and the values of each right answer, or of each step.
    pub fn answers(&self) -> impl Iterator<Item = (Option<&str>, Option<&Map<String, Value>>)> {
        let own = self.steps.is_empty().then_some((&self.tool, &self.arguments));
        let all = own.into_iter().chain(self.or.iter().map(|it| (&it.tool, &it.arguments)));
        let steps = self.steps.iter().map(|it| (Some(&*it.tool), it.arguments.as_ref()));
        all.map(|(tool, arguments)| (tool.as_deref(), arguments.as_ref())).chain(steps)
    }

    /// Every expected value of a top-level parameter.
    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let others = self.or.iter_mut().map(|it| &mut it.arguments);
        let all = others.chain(self.steps.iter_mut().map(|it| &mut it.arguments));
        all.chain([&mut self.arguments]).flatten().flat_map(Map::values_mut)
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

    /// Whether a person gave its answer.
    pub fn is_typed(&self) -> bool {
        match (&self.seal, self.kind) {
            (Some(_), _) => !self.is_generated(),
            (None, Some(Kind::MissingValue)) => self.near.is_none(),
            (None, kind) => kind.is_none(),
        }
    }

    /// The writer's tasks of several steps are not checked, and those of other servers are not the surface's. Each have a figure of their own.
    pub fn is_in_the_score(&self) -> bool {
        match self.kind {
            Some(Kind::FindThenAct) => self.expect.steps.is_empty(),
            kind => kind != Some(Kind::Theirs),
        }
    }

    /// Whether a judge may be given a result and asked again.
    pub fn has_turns(&self) -> bool {
        !(self.allow.is_empty() && self.expect.steps.is_empty())
    }

    /// Whether it tells the judge more than the request.
    pub fn has_context(&self) -> bool {
        self.system.is_some() || self.now.is_some() || !self.messages.is_empty()
    }

    pub fn needs_version_2(&self) -> bool {
        let is_marked =
            self.must_pass || self.observed || self.note.is_some() || !self.tags.is_empty();
        let has_rules =
            self.expect.matchers || self.other_arguments.is_some() || !self.forbid.is_empty();
        self.has_turns() || self.has_context() || is_marked || has_rules
    }

    pub fn forbids(&self, tool: &str) -> bool {
        self.forbid.iter().any(|pattern| fits(pattern, tool)) && !self.expect.accepts(Some(tool))
    }

    pub fn look_up(&self, tool: &str) -> Option<&LookUp> {
        self.allow.iter().find(|it| fits(&it.tool, tool)).filter(|_| !self.forbids(tool))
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
        let names = names.chain(expect.steps.iter_mut().map(|step| &mut step.tool));
        let names =
            names.chain(self.allow.iter_mut().map(|it| &mut it.tool)).chain(&mut self.forbid);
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

pub(super) fn fits(glob: &str, tool: &str) -> bool {
    glob == tool || glob::Pattern::new(glob).is_ok_and(|glob| glob.matches(tool))
}
