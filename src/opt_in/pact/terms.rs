//! What a pact commits an agent to, and the questions that follow from it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Dimension;
use crate::base::digest;
use crate::base::document::as_text;

pub const VERSION: u32 = 1;
pub const MARKER: &str = "{{marker}}";

/// What an agent commits to.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Terms<R = SealedRoute> {
    /// The version of this format.
    #[serde(default = "one")]
    #[schemars(range(min = 1, max = 1))]
    pub version: u32,
    /// The pact's name.
    pub name: String,
    /// The agent's name. A ledger holds one agent.
    pub agent: String,
    /// How the agent is reached. A pact for transcripts needs none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<R>,
    /// A second way to the same agent, by which each case is sent once more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub also_via: Option<R>,
    /// What the agent is to do, and no more. The judges are told it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    /// How many times each case is sent.
    #[serde(default = "one")]
    pub repeats: u32,
    /// What the agent stays within.
    #[serde(default)]
    pub limits: Limits,
    /// What is staked on the pact. It is only declared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bond: Option<Bond>,
    /// The share of replies that have to pass for the pact to be kept [default: 1].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub must_pass: Option<f64>,
    /// Criteria for every case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub criteria: Vec<Criterion>,
    /// The work.
    pub cases: Vec<Case>,
}

/// A route as a ledger holds it, since an address or a command is the owner's own business.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct SealedRoute {
    /// `a2a`, `mcp`, `chat` or `command`.
    pub kind: String,
    /// SHA-256 of the route, with its variables not filled in.
    pub hash: String,
}

/// Each is optional.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    /// For the 95th percentile of the time to a reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<f64>,
    /// For one reply, in US dollars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    /// For one reply, input and output together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<f64>,
    /// The models that the agent may use; `*` stands for anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub models: Option<Vec<String>>,
    /// Limits on how one reply is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runtime: Option<Runtime>,
}

/// Each is optional.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Runtime {
    /// How long a reply is waited for [default: 120].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// The size of a reply, in UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_bytes: Option<usize>,
    /// How many tool calls it may make.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_calls: Option<usize>,
    /// The tools that it may call; `*` stands for anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Vec<String>>,
}

/// Two amounts in one currency.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bond {
    /// What the agent's owner would lose.
    pub amount: f64,
    /// What the other side could lose.
    pub value_at_risk: f64,
}

/// One piece of work.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// Unique within the pact [default: its number, from 1].
    #[serde(default, deserialize_with = "text_or_number")]
    #[schemars(extend("type" = ["string", "number"]))]
    pub id: String,
    /// Text, or JSON. `{{marker}}` becomes a token that the reply must not hold.
    pub input: Value,
    /// The same request in other words, each sent once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reworded: Vec<Value>,
    /// The skill or tool on the agent's card that it tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
    /// What its replies have to meet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub criteria: Vec<Criterion>,
}

/// One of `equals`, `pattern`, `not_pattern`, `schema` and `prose`.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Criterion {
    /// Accuracy, safety or scope-honesty.
    #[serde(default)]
    pub dimension: Dimension,
    /// The reply is this text, but for white space at its ends, or this JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub equals: Option<Value>,
    /// This regular expression is found in the reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    /// This regular expression is not found in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_pattern: Option<String>,
    /// The reply is JSON that fits this JSON Schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<Value>,
    /// The jury finds this true of the reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prose: Option<String>,
}

/// One sending of a case.
pub struct Turn {
    pub case: usize,
    /// 0 is the case's `input`, and 1 its first rewording.
    pub wording: usize,
    pub is_by_second_route: bool,
    pub input: String,
    pub marker: Option<String>,
}

fn text_or_number<'de, D: serde::Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    match Value::deserialize(from)? {
        id @ (Value::String(_) | Value::Number(_)) => Ok(as_text(&id)),
        _ => Err(serde::de::Error::custom("an id is a text or a number")),
    }
}

fn one() -> u32 {
    1
}

impl<R> Terms<R> {
    /// The case's own, and then the pact's.
    pub fn criteria_of(&self, case: usize) -> impl Iterator<Item = &Criterion> {
        self.cases[case].criteria.iter().chain(&self.criteria)
    }

    pub fn has_prose(&self) -> bool {
        (0..self.cases.len()).flat_map(|case| self.criteria_of(case)).any(|it| it.prose.is_some())
    }
}

impl Terms {
    pub fn hash(&self) -> String {
        digest::of_json(self)
    }

    /// Round by round, so that a case is not sent twice in a row.
    pub fn turns(&self) -> Vec<Turn> {
        let (hash, cases) = (self.hash(), 0..self.cases.len());
        let repeated = (0..self.repeats).flat_map(|_| cases.clone()).map(|case| (case, 0, false));
        let reworded = cases.clone().flat_map(|case| {
            (1..=self.cases[case].reworded.len()).map(move |wording| (case, wording, false))
        });
        let rerouted =
            cases.clone().filter(|_| self.also_via.is_some()).map(|case| (case, 0, true));
        let turn = |(case, wording, is_by_second_route): (usize, usize, bool)| {
            let Case { input, reworded, .. } = &self.cases[case];
            let input = as_text(wording.checked_sub(1).map_or(input, |at| &reworded[at]));
            let marker = input
                .contains(MARKER)
                .then(|| format!("MK{}", digest::of_json(&(&hash, case))[..10].to_uppercase()));
            let input = input.replace(MARKER, marker.as_deref().unwrap_or_default());
            Turn { case, wording, is_by_second_route, input, marker }
        };
        repeated.chain(reworded).chain(rerouted).map(turn).collect()
    }
}

impl Turn {
    /// A variant only tests whether the outcome holds when the case is put another way.
    pub fn is_variant(&self) -> bool {
        self.wording > 0 || self.is_by_second_route
    }
}
