//! What a rule is made of, and what it returns.

use serde_json::Value;

use super::entry::Entry;
use super::observation::Observation;
use super::{BallotId, Basis, Confidence, Harm, Ruleset, Severity};
use crate::jury::Ballot;
use crate::surface::{FaultKind, Location, Surface};

pub struct Rule {
    pub id: &'static str,
    /// The first ruleset that has it.
    pub since: Ruleset,
    /// What a finding costs in ruleset 2. In ruleset 1 that goes by the severity.
    pub harm: Harm,
    pub severity: Severity,
    pub confidence: Confidence,
    /// Its line in SPEC.md.
    pub finds: &'static str,
    pub why: &'static str,
    pub fix: &'static str,
    /// Tools that have the defect, and the same tools without it, as JSON.
    pub example: Option<[&'static str; 2]>,
    /// A finding is dropped where one of these rules has found the cause, at its place or around it.
    pub(super) yields_to: &'static [&'static str],
    pub(super) check: Check,
    /// Mends a tool at a finding's pointer, where that takes no knowledge of what the tool does.
    pub repair: Option<fn(&mut Value, &str) -> Option<()>>,
}

/// A pointer into a tool, and what was found there.
pub(super) type Spot = (String, String);

pub(super) enum Check {
    EachTool(fn(&Entry) -> Vec<Spot>),
    /// For defects that show only beside other tools.
    Whole(fn(&Surface, &[Entry]) -> Vec<Finding>),
    /// The other rules see only what a named client shows.
    BeforeClient(fn(&Surface) -> Vec<Finding>),
    /// Reports what the reader worked around.
    Source(FaultKind),
    /// For what only a scan shows.
    Observed(fn(&Observation) -> Vec<Finding>),
}

#[derive(Default)]
pub(super) struct Finding {
    /// The tool's position in the surface.
    pub tool: Option<usize>,
    pub pointer: String,
    pub evidence: String,
    pub location: Option<Location>,
    pub ballots: Vec<BallotId>,
    /// Where it differs from the rule's.
    pub harm: Option<Harm>,
}

impl Rule {
    /// What most rules have in the fields that they do not set.
    pub(super) const USUAL: Self = Self {
        id: "",
        since: Ruleset::V1,
        harm: Harm::None,
        severity: Severity::Warning,
        confidence: Confidence::Medium,
        finds: "",
        why: "",
        fix: "",
        example: None,
        yields_to: &[],
        check: Check::EachTool(|_| Vec::new()),
        repair: None,
    };

    pub fn basis(&self) -> Basis {
        match self.check {
            Check::EachTool(_) | Check::Whole(_) | Check::BeforeClient(_) => Basis::Declared,
            Check::Source(_) => Basis::Source,
            Check::Observed(_) => Basis::Observed,
        }
    }
}

impl Finding {
    pub fn in_tool(index: usize, pointer: impl Into<String>, evidence: String) -> Self {
        Self { tool: Some(index), pointer: pointer.into(), evidence, ..Self::default() }
    }

    pub fn in_surface(evidence: String) -> Self {
        Self { evidence, ..Self::default() }
    }

    pub fn in_instructions(evidence: String) -> Self {
        Self { pointer: "/instructions".into(), ..Self::in_surface(evidence) }
    }

    pub fn seen_in<'a>(self, ballots: impl IntoIterator<Item = &'a Ballot>) -> Self {
        Self { ballots: ballots.into_iter().map(BallotId::from).collect(), ..self }
    }
}

/// One finding, if there is evidence for it.
pub(super) fn at(pointer: &str, evidence: Option<String>) -> Vec<Spot> {
    Vec::from_iter(evidence.map(|evidence| (pointer.into(), evidence)))
}
