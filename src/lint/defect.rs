//! What a report says about one finding.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::jury::Ballot;
use crate::surface::Location;

/// Something that is wrong with a declaration.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Defect {
    /// The id of the rule that found it.
    pub rule: String,
    /// The tool that has it. Null for a defect of the whole surface, or of a source.
    pub tool: Option<String>,
    /// A JSON pointer into that tool.
    pub pointer: String,
    /// What it rests on. Only declared defects count in the score.
    #[serde(default)]
    pub basis: Basis,
    /// How grave it is. Under rubric 1.0 that sets what it costs.
    pub severity: Severity,
    /// What it costs under rubric 2.0. Absent when that is nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    /// How sure the rule is.
    pub confidence: Confidence,
    /// What was found.
    pub evidence: String,
    /// What to change.
    pub fix: String,
    /// Where it stands, when the source is a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The ballots in which an observed defect was seen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ballots: Vec<BallotId>,
    /// The maintainer's reason for accepting it. A waived defect fails no gate, and costs as much as before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waived: Option<String>,
}

/// What a defect takes from the declaration value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cost {
    /// The share of its tool that is lost, because an agent cannot tell when to choose it.
    Choice(#[schemars(range(min = 0, max = 1))] f64),
    /// A burden on its tool, because an agent cannot tell how to call it.
    Call(#[schemars(range(min = 0))] f64),
}

/// Names one ballot of the report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BallotId {
    /// The judge's id.
    pub judge: String,
    /// The task's id.
    pub task: String,
    /// Which asking of the task it is.
    pub repeat: u32,
}

/// What a defect rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The tools alone, so it is the same for every jury.
    #[default]
    Declared,
    /// How a source delivered its tools.
    Source,
    /// What happened in this scan.
    Observed,
}

/// How much a defect hurts.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// A model cannot use the tool as declared or is misled by it, or a client may reject it.
    Error,
    /// A model has to guess.
    Warning,
    /// A small obstacle.
    Note,
}

/// How sure a rule is of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Confidence {
    /// It follows from the declaration.
    High,
    /// It is usually, but not always, a defect.
    Medium,
    /// It is worth a look.
    Low,
}

impl From<&Ballot> for BallotId {
    fn from(ballot: &Ballot) -> Self {
        Self { judge: ballot.judge.clone(), task: ballot.task.clone(), repeat: ballot.repeat }
    }
}
