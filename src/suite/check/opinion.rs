//! One checker's reply about one request.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::suite::{Answer, Expectation, Matcher, path};

/// A checker can think of another reading of almost anything. From this confidence on, it is no guess.
pub const SURE: f64 = 70.0;

/// One checker's reply about one request, given without sight of the intended answer.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Opinion {
    /// The checker's model.
    pub checker: String,
    /// The call that it would make.
    pub call: Answer,
    /// Other tools that, by their declarations, would do the job as well.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
    /// What it had to guess.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guesses: Vec<Guess>,
    /// What it would ask about, but is sure enough of. These cost no points.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Guess>,
    /// What is wrong with the request itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// What it said on seeing both calls, where its own was not the intended one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_look: Option<SecondLook>,
}

/// Something that the declarations leave open.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Guess {
    /// The parameter of the checker's call, or the path to a field. Null for the choice of tool.
    pub parameter: Option<String>,
    /// The values, or the names of tools, that an agent could send. Null is to leave it out, or to call nothing.
    pub readings: Vec<Value>,
    /// The checker's chance, from 0 to 100, that its own reading works. Absent where it gave none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// What the checker would ask the maintainer.
    pub question: String,
}

/// A checker's reply on seeing two calls, without being told whose they are.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SecondLook {
    /// Which of them the declarations allow.
    pub ruling: Ruling,
    /// Where both are right, the parameters whose value does not matter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub free: Vec<String>,
}

/// Which of two calls the declarations allow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ruling {
    /// The intended one.
    Intended,
    /// Both do the job.
    Both,
    /// They do not say. That adds a guess.
    Open,
    /// They rule the intended one out.
    NotIntended,
}

impl Guess {
    /// With only the readings that the schema allows and that really differ. `None` unless two are left.
    pub fn vetted(mut self, call: &Answer, matcher: &Matcher) -> Option<Self> {
        match &self.parameter {
            None => {
                let is_tool = |it: &Value| it.as_str().is_some_and(|name| matcher.declares(name));
                let readings = self.readings.into_iter().filter(|it| it.is_null() || is_tool(it));
                self.readings = readings.unique_by(Value::to_string).collect();
            }
            Some(at) => {
                let (name, own) = (call.tool.as_deref()?, call.arguments.as_ref()?);
                let (tool, mut kept) = (matcher.tool(name)?, Vec::<Map<_, _>>::new());
                self.readings.retain(|reading| {
                    let call = path::with_value(tool, own, at, reading).filter(|call| {
                        matcher.allows(name, call).is_ok()
                            && kept.iter().all(|other| matcher.tells_apart(name, call, other))
                    });
                    call.map(|call| kept.push(call)).is_some()
                });
            }
        }
        Some(self).filter(|it| it.readings.len() > 1 && !it.question.trim().is_empty())
    }

    pub fn is_only_a_doubt(&self) -> bool {
        self.confidence.is_some_and(|confidence| confidence >= SURE)
    }

    /// The tools that it cannot tell from the expected one, and that would be wrong.
    pub fn rivals(&self, expect: &Expectation) -> Vec<Option<&str>> {
        let tools = self.readings.iter().map(Value::as_str).filter(|_| self.parameter.is_none());
        let (accepted, rivals): (Vec<_>, Vec<_>) = tools.partition(|tool| expect.accepts(*tool));
        if accepted.is_empty() { Vec::new() } else { rivals }
    }
}

impl Opinion {
    pub fn leaves_tool_open(&self, expect: &Expectation) -> bool {
        self.guesses.iter().any(|guess| !guess.rivals(expect).is_empty())
    }

    /// Its guesses at values, unless they are about a tool that is plainly not the one.
    pub fn open_values(&self, expect: &Expectation) -> impl Iterator<Item = &Guess> {
        let matters = expect.tool.is_some()
            && (expect.accepts(self.call.tool.as_deref()) || self.leaves_tool_open(expect));
        self.guesses.iter().filter(move |guess| matters && guess.parameter.is_some())
    }

    pub fn leaves_anything_open(&self, expect: &Expectation) -> bool {
        self.leaves_tool_open(expect) || self.open_values(expect).next().is_some()
    }

    /// Whether its call is valid and would be marked wrong, with no guess to explain that.
    pub fn disputes(&self, expect: &Expectation, matcher: &Matcher) -> bool {
        !self.call.meets(expect, matcher)
            && self.call.is_valid(matcher)
            && !self.leaves_anything_open(expect)
    }

    pub fn take_doubts_as_guesses(&mut self) {
        self.guesses.append(&mut self.doubts);
    }

    pub fn ruling(&self) -> Option<Ruling> {
        self.second_look.as_ref().map(|look| look.ruling)
    }
}
