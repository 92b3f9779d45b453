//! Rules that find defects in a surface. Each has a file of its own under `rules`.

mod rules;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[cfg(test)]
pub use rules::RULES;

use crate::jury::JuryRecord;
use crate::surface::{Location, Surface, Tool};

/// Raise this when a rule is added or changes what it finds.
pub const RULESET: &str = "1";

/// Something that is wrong with a declaration.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Defect {
    /// The id of the rule that found it.
    pub rule: String,
    /// The tool that has it. Null for a fault of a source, which does not count in the score.
    pub tool: Option<String>,
    /// A JSON pointer into that tool.
    pub pointer: String,
    /// Whether it follows from the declaration or was seen in this scan. Only declared defects count in the score.
    #[serde(default)]
    pub basis: Basis,
    /// How much it hurts, which sets what it costs.
    pub severity: Severity,
    /// How sure the rule is.
    pub confidence: Confidence,
    /// What was found.
    pub evidence: String,
    /// What to change.
    pub fix: String,
    /// Where it stands, when the source is a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

/// What a defect rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The surface alone, so it is the same for every jury.
    #[default]
    Declared,
    /// What happened in this scan.
    Observed,
}

/// How much a defect hurts.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// A model cannot use the tool as declared, or a client may reject it.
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

pub struct Rule {
    pub id: &'static str,
    pub severity: Severity,
    pub confidence: Confidence,
    pub fix: &'static str,
    check: Check,
}

enum Check {
    /// Returns a pointer and the evidence for each defect of one tool.
    EachTool(fn(&Tool) -> Vec<(String, String)>),
    /// For defects that show only beside other tools, or that belong to a source.
    Whole(fn(&Surface) -> Vec<Finding>),
    /// For what only a scan shows.
    Observed(fn(&Surface, &JuryRecord) -> Vec<Finding>),
}

struct Finding {
    subject: Subject,
    evidence: String,
}

enum Subject {
    Tool { index: usize, pointer: String },
    Source(Option<Location>),
}

impl Finding {
    fn in_tool(index: usize, pointer: impl Into<String>, evidence: String) -> Self {
        Self { subject: Subject::Tool { index, pointer: pointer.into() }, evidence }
    }
}

impl Rule {
    fn run(&self, surface: &Surface, jury: Option<&JuryRecord>) -> Vec<Finding> {
        use rayon::prelude::*;
        match self.check {
            Check::Whole(check) => check(surface),
            Check::Observed(check) => jury.map(|jury| check(surface, jury)).unwrap_or_default(),
            Check::EachTool(check) => {
                let of_tool = |(index, tool)| {
                    check(tool)
                        .into_iter()
                        .map(move |(at, evidence)| Finding::in_tool(index, at, evidence))
                };
                surface.tools.par_iter().enumerate().flat_map_iter(of_tool).collect()
            }
        }
    }
}

/// Every defect: the sources' first, then tool by tool. Without a jury, only the declared ones.
pub fn defects(surface: &Surface, jury: Option<&JuryRecord>) -> Vec<Defect> {
    let of_rule = |rule: &'static Rule| {
        rule.run(surface, jury).into_iter().map(move |finding| (rule, finding))
    };
    let mut findings: Vec<_> = rules::RULES.iter().copied().flat_map(of_rule).collect();
    fn place<'a>(
        surface: &'a Surface,
        finding: &'a Finding,
    ) -> Option<(usize, (&'a Tool, &'a str))> {
        let Subject::Tool { index, pointer } = &finding.subject else { return None };
        Some((*index, (&surface.tools[*index], pointer)))
    }
    findings.sort_by_key(|(_, finding)| place(surface, finding).map(|(index, _)| index));
    let places: Vec<_> =
        findings.iter().filter_map(|(_, finding)| Some(place(surface, finding)?.1)).collect();
    let mut locations = Tool::locate(&places).into_iter();

    let defect = |(rule, Finding { subject, evidence }): (&Rule, Finding)| {
        let (tool, pointer, location) = match subject {
            Subject::Tool { index, pointer } => {
                (Some(surface.tools[index].name().into()), pointer, locations.next().flatten())
            }
            Subject::Source(location) => (None, String::new(), location),
        };
        let (severity, confidence) = (rule.severity, rule.confidence);
        Defect {
            rule: rule.id.into(),
            tool,
            pointer,
            basis: if matches!(rule.check, Check::Observed(_)) {
                Basis::Observed
            } else {
                Basis::Declared
            },
            severity,
            confidence,
            evidence,
            fix: rule.fix.into(),
            location,
        }
    };
    findings.into_iter().map(defect).collect()
}
