//! A suite as it stands in a file. Its schema is published, and lists the keys that version 2 knows.

use std::collections::HashSet;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::base::document::{as_text, fields};
use crate::suite::check::Check;
use crate::suite::matching::matchers;
use crate::suite::{
    Answer, Expectation, Gap, Kind, LookUp, OtherArguments, Recipe, Step, Task, View,
};

/// Requests, each with its right answer. docs/cases.md explains the keys.
#[derive(Deserialize, JsonSchema)]
#[schemars(title = "agent-tool-suite v2", extend("$id" = "urn:tooljury:agent-tool-suite:v2", "additionalProperties" = false))]
pub struct Written {
    /// Where an editor finds this schema.
    #[serde(default, rename = "$schema")]
    _schema: Option<String>,
    /// The version of this format.
    #[serde(default, rename = "version")]
    #[schemars(extend("const" = 2))]
    _version: Value,
    /// What `tooljury tasks` froze the tasks as. Delete it to edit them.
    pub(super) hash: Option<String>,
    /// How the tasks were made. It is worked out again when the file is read.
    #[serde(default, rename = "protocol")]
    _protocol: Value,
    /// How the tasks were generated.
    pub(super) recipe: Option<Recipe>,
    /// What could not be generated, and why.
    #[serde(default)]
    pub(super) gaps: Vec<Gap>,
    /// What the checkers said about the generated tasks.
    pub(super) check: Option<Check>,
    /// A system prompt for each task that has none of its own.
    system: Option<String>,
    /// The date and time, in RFC 3339, for each task that has none of its own.
    now: Option<String>,
    /// Tools that no task may call, unless it expects them. They are globs.
    #[serde(default)]
    forbid: Several<String>,
    /// Look-ups that every task allows.
    #[serde(default)]
    allow: Several<WrittenLookUp>,
    /// Whether every task has to pass, unless it says otherwise.
    must_pass: Option<bool>,
    /// What becomes of unlisted arguments, unless a task says otherwise.
    other_arguments: Option<OtherArguments>,
    /// A remark for people.
    #[serde(default, rename = "note")]
    _note: Value,
    /// The tasks.
    pub(super) tasks: Vec<WrittenTask>,
}

/// One request, and the right answer to it.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("additionalProperties" = false))]
pub(super) struct WrittenTask {
    /// Unique within the suite. By default it is made from the task's position.
    #[serde(default)]
    id: Value,
    /// What the user says. It reaches the judge word for word.
    request: String,
    /// The right answer.
    expect: WrittenExpectation,
    /// A system prompt.
    system: Option<String>,
    /// The date and time, in RFC 3339.
    now: Option<String>,
    /// The turns before the request, as chat-completions messages.
    #[serde(default)]
    messages: Vec<Map<String, Value>>,
    /// Tools that make a ballot wrong if any of its calls uses one. They are globs.
    #[serde(default)]
    forbid: Several<String>,
    /// Look-ups that may come first at no cost.
    #[serde(default)]
    allow: Several<WrittenLookUp>,
    /// Whether a scan exits with 1 when most kept judges fail it.
    must_pass: Option<bool>,
    /// `ignore` lets arguments pass that it does not list.
    other_arguments: Option<OtherArguments>,
    /// The groups that its result is counted in.
    #[serde(default)]
    tags: Several<String>,
    /// A remark for people.
    note: Option<String>,
    /// Whether its answer is what an agent was logged to do, and so is not known to be right.
    #[serde(default)]
    observed: bool,
    /// What the task tests. Give a no-call task `missing-value` if the right answer is to ask.
    kind: Option<Kind>,
    /// Of a generated task: what the judge sees of each tool.
    #[serde(default)]
    view: View,
    /// Of a generated task: the tool that it comes close to.
    near: Option<String>,
    /// Of a generated task: the parameter whose value it leaves out.
    omits: Option<String>,
    /// Of a generated task: whether it was reworded.
    #[serde(default)]
    reworded: bool,
    /// Of a generated task: the start of its hash.
    seal: Option<String>,
}

/// The call that a request asks for. It needs `tool` or `steps`.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("additionalProperties" = false))]
struct WrittenExpectation {
    /// The tool to call, null for no call, or a list of those if any of them is right.
    #[serde(default, deserialize_with = "tools")]
    #[schemars(with = "Several<Option<String>>")]
    tool: Vec<Option<String>>,
    /// The values that the request gives. Each may be a matcher, such as `{"$range": [1, 10]}`. When absent, any valid arguments are right.
    arguments: Option<Map<String, Value>>,
    /// Other answers that are as right.
    #[serde(default)]
    or: Vec<WrittenExpectation>,
    /// Parameters, or dotted paths to fields, whose value is not compared.
    #[serde(default)]
    free: Vec<String>,
    /// Several calls that all have to be made, each with the result that the judge is given.
    #[serde(default)]
    steps: Vec<Step>,
    /// Whether the steps may come in any order.
    #[serde(default)]
    any_order: bool,
    /// Whether the values hold matchers. It is worked out again when the file is read.
    #[serde(default, rename = "matchers")]
    _matchers: bool,
}

/// A glob, alone or with a result.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "give a tool's name or a glob, or an object with `tool` and `result`"
)]
enum WrittenLookUp {
    Glob(String),
    WithResult(LookUp),
}

/// One value, or a list of them.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "give a name, or a list of names")]
enum Several<T> {
    Many(Vec<T>),
    One(T),
}

impl<T> Default for Several<T> {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl<T> Several<T> {
    fn all(&self) -> &[T] {
        match self {
            Self::Many(all) => all,
            Self::One(one) => std::slice::from_ref(one),
        }
    }
}

fn tools<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Vec<Option<String>>, D::Error> {
    let tools = Several::deserialize(input).ok().map(|it| it.all().to_vec());
    let tools = tools.filter(|tools| !tools.is_empty());
    tools.ok_or_else(|| serde::de::Error::custom("give a tool's name, null, or a list of those"))
}

/// The keys of the suite itself, or of one of the types under it.
pub(super) fn keys(of: Option<&str>) -> impl Iterator<Item = &'static str> + Clone {
    static SCHEMA: LazyLock<Value> = LazyLock::new(|| schemars::schema_for!(Written).to_value());
    let schema = of.map_or(&*SCHEMA, |name| &SCHEMA["$defs"][name]);
    fields(&schema["properties"]).map(|(key, _)| &**key)
}

impl WrittenExpectation {
    fn into_answers(self) -> Vec<Answer> {
        let is_alone = self.tool.len() == 1;
        let answer = |tool: Option<String>| Answer {
            arguments: self.arguments.clone().filter(|_| is_alone || tool.is_some()),
            tool,
        };
        let others = self.or.into_iter().flat_map(Self::into_answers);
        self.tool.into_iter().map(answer).chain(others).collect()
    }

    fn is_single(&self) -> bool {
        !self.tool.is_empty() && self.steps.is_empty() && self.or.iter().all(Self::is_single)
    }

    /// `None` unless it has either a `tool` or `steps`. A saved one names the last step's tool as well.
    fn read(mut self) -> Option<Expectation> {
        let free = std::mem::take(&mut self.free);
        let Some(last) = self.steps.last() else {
            let mut or = self.is_single().then(|| self.into_answers())?;
            let Answer { tool, arguments } = or.remove(0);
            return Some(Expectation { tool, arguments, or, free, ..Expectation::default() });
        };
        let (tool, any_order) = (Some(last.tool.clone()), self.any_order);
        let has_more = self.arguments.is_some() || !self.or.is_empty();
        (!has_more && self.tool.iter().all(|own| *own == tool)).then(|| Expectation {
            tool,
            free,
            steps: self.steps,
            any_order,
            ..Default::default()
        })
    }
}

impl WrittenTask {
    /// It takes on what `suite` says for all tasks. `None` when its `expect` is neither one call nor steps.
    pub(super) fn read(self, index: usize, suite: &Written, has_matchers: bool) -> Option<Task> {
        let look_up = |it: &WrittenLookUp| match it.clone() {
            WrittenLookUp::Glob(tool) => LookUp { tool, result: Value::Null },
            WrittenLookUp::WithResult(look_up) => look_up,
        };
        let (mut seen, forbidden) = (HashSet::new(), [self.forbid.all(), suite.forbid.all()]);
        let other_arguments = self.other_arguments.or(suite.other_arguments);
        let mut task = Task {
            id: if self.id.is_null() { format!("task-{}", index + 1) } else { as_text(&self.id) },
            request: self.request,
            expect: self.expect.read()?,
            system: self.system.or_else(|| suite.system.clone()).filter(|it| !it.trim().is_empty()),
            now: self.now.or_else(|| suite.now.clone()),
            messages: self.messages.into_iter().map(Value::Object).collect(),
            forbid: forbidden
                .into_iter()
                .flatten()
                .filter(|it| seen.insert(*it))
                .cloned()
                .collect(),
            allow: self.allow.all().iter().chain(suite.allow.all()).map(look_up).collect(),
            other_arguments: other_arguments.filter(|it| *it == OtherArguments::Ignore),
            must_pass: self.must_pass.or(suite.must_pass).unwrap_or(false),
            tags: self.tags.all().into(),
            note: self.note,
            observed: self.observed,
            view: self.view,
            kind: self.kind,
            near: self.near,
            omits: self.omits,
            reworded: self.reworded,
            seal: self.seal,
            is_spare: false,
        };
        // A writer knows no matchers, so its `$regex` is the tool's own word.
        task.expect.matchers = has_matchers
            && !task.is_generated()
            && task.expect.values_mut().any(|value| !matchers::marked_keys(value).is_empty());
        Some(task)
    }
}
