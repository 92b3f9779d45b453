//! What a report says about a suggested change.

mod trial;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::jury::{Ballot, JuryRecord};
use crate::score::paired::Difference;
use crate::suite::Task;
use crate::surface::Tool;

const HYPOTHESIS: &str = "Made from the declaration alone: check it against the handler.";
const AS_ANSWERED: &str = "Made from the maintainer's answers, word for word.";

/// A change to one tool. Nothing applies it, and it has no part in the score.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Suggestion {
    /// The tool's name.
    pub tool: String,
    /// Where the change came from.
    pub kind: Method,
    /// Why it is not to be applied unread.
    pub hypothesis: String,
    /// The rules whose findings it takes away.
    pub mends: Vec<String>,
    /// An RFC 6902 patch of the tool.
    pub patch: Vec<Value>,
    /// Each sentence of a rewrite, with the parts of the surface that support it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<Claim>,
    /// How a rewrite did before the jury.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trial: Option<Trial>,
}

/// Where a suggestion came from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// A rule's own repair, which no jury has tried.
    Structural,
    /// A language model's new description.
    Rewrite,
    /// The maintainer's answers to open questions.
    Answer,
}

/// One sentence of a rewrite.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    /// What it says.
    pub sentence: String,
    /// JSON pointers into the report's `surface`.
    pub supports: Vec<String>,
}

/// The jury's ballots on tasks that the rewrite's author never saw, without and with the rewrite.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Trial {
    /// What the figures come to.
    pub verdict: Verdict,
    /// The change on the tool's own tasks. Null when none was scored.
    pub gain: Option<Difference>,
    /// The change on each neighbour's tasks, and on the no-call tasks.
    pub neighbours: Vec<Effect>,
    /// False when a ballot is missing. Such a trial confirms nothing.
    pub complete: bool,
    /// Who judged.
    pub jury: JuryRecord,
    /// The held-out tasks.
    pub tasks: Vec<Task>,
    /// The ballots on the surface as it is.
    pub before: Vec<Ballot>,
    /// The ballots with the rewrite.
    pub after: Vec<Ballot>,
}

/// What a rewrite did to the tasks of another tool.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Effect {
    /// That tool, or null for the no-call tasks.
    pub tool: Option<String>,
    /// The change.
    pub difference: Difference,
}

/// What a trial showed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// A real gain on the tool's tasks, which the others' losses do not outweigh.
    Helps,
    /// Neither of the others.
    NoEvidence,
    /// A real loss on the tool's tasks, a neighbour's, or the no-call tasks.
    Harms,
}

impl Suggestion {
    pub fn new(kind: Method, tool: &Tool, changed: &Value, mends: Vec<String>) -> Self {
        let steps = json_patch::diff(&tool.json, changed).0.into_iter();
        Self {
            tool: tool.name().into(),
            kind,
            hypothesis: if kind == Method::Answer { AS_ANSWERED } else { HYPOTHESIS }.into(),
            mends,
            patch: steps.map(|step| serde_json::json!(step)).collect(),
            claims: Vec::new(),
            trial: None,
        }
    }

    /// `None` when the patch does not fit. Copies are refused, since a few could fill the memory.
    pub fn applied_to(&self, tool: &Tool) -> Option<Value> {
        let is_plain =
            |step: &Value| matches!(step["op"].as_str(), Some("add" | "remove" | "replace"));
        let steps = Some(&self.patch).filter(|steps| steps.iter().all(is_plain))?;
        let patch: json_patch::Patch = serde_json::from_value(steps.clone().into()).ok()?;
        let mut changed = tool.json.clone();
        json_patch::patch(&mut changed, &patch).ok().map(|()| changed)
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.trial.as_ref().map(|trial| trial.verdict)
    }
}
