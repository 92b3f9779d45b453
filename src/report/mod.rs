//! The `agent-tool-report`: everything needed to recompute a score, and nothing about the machine.

pub mod compare;
pub mod envelope;
pub mod kind;
mod lint;
pub mod page;
pub mod ranking;
mod stored;
pub mod suggestion;
pub mod verify;

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::lint::LintReport;
pub use self::stored::{Opened, Stored, fitting};
pub use self::verify::{Recomputable, unknown_rubric};

use self::suggestion::Suggestion;
use crate::jury::{Ballot, JuryRecord, Status, ballots_hash};
use crate::lint::{Defect, defects};
use crate::score::{self, Evidence, Rubric, Score, rubric};
use crate::suite::{Suite, Task};
use crate::surface::client::Setting;
use crate::surface::{Fault, Source, Surface, Tool};

/// How well a jury of models picked and called a set of declared tools. SPEC.md gives the formulas.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "agent-tool-report v1", extend("$id" = "urn:tooljury:agent-tool-report:v1"))]
pub struct Report {
    /// Tells this kind of report from others.
    #[schemars(extend("const" = kind::SCAN))]
    pub kind: String,
    /// The version of this format. A later minor version only adds fields.
    #[schemars(regex(pattern = r"^1\.[0-9]+$"))]
    pub schema_version: String,
    /// When the report was written, in RFC 3339.
    #[schemars(extend("format" = "date-time"))]
    pub created_at: String,
    /// The program that wrote it.
    pub scanner: Scanner,
    /// The formulas and rules that it was scored under.
    pub rubric: RubricRecord,
    /// The figures.
    pub score: Score,
    /// What the rules found.
    pub defects: Vec<Defect>,
    /// Who judged.
    pub jury: JuryRecord,
    /// What was judged.
    pub surface: SurfaceRecord,
    /// The client that showed it, and the other servers beside it. Absent when it was shown alone and as declared.
    #[serde(default, skip_serializing_if = "Setting::is_plain")]
    pub setting: Setting,
    /// SHA-256 over the RFC 8785 form of `setting`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setting_hash: Option<String>,
    /// What the judges were asked.
    pub suite: Suite,
    /// One for each judge, task and repeat.
    pub ballots: Vec<Ballot>,
    /// SHA-256 of what the ballots say, as SPEC.md defines it. A change to one shows even if it moves no figure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ballots_hash: Option<String>,
    /// SHA-256 of all else that can move a figure, as SPEC.md defines it. Absent under rubric 1.0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub circumstances_hash: Option<String>,
    /// What `suggest --store` added. It has no part in the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<Suggestion>,
}

/// The program that wrote a report.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Scanner {
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: String,
}

/// The formulas and rules that a report was scored under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "Rubric", expecting = "struct Rubric")]
pub struct RubricRecord {
    /// The version of SPEC.md's formulas.
    pub version: String,
    /// The version of the set of declared rules.
    pub ruleset: String,
}

/// The declared tools.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SurfaceRecord {
    /// SHA-256 over the RFC 8785 form of `tools` or, where there are `instructions`, of `[tools, instructions]`.
    pub hash: String,
    /// Where the tools were read from.
    #[serde(default)]
    pub sources: Vec<Source>,
    /// What those sources did wrong, and the reader worked around.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Fault>,
    /// What the server tells a model about all of its tools, under rubric 2.0. Those of several sources each have a heading.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub instructions: String,
    /// The tools, whole and in the order of their declaration.
    #[schemars(length(min = 1))]
    pub tools: Vec<Tool>,
}

impl Report {
    pub fn new(
        rubric: &Rubric,
        surface: Surface,
        suite: Suite,
        jury: JuryRecord,
        ballots: Vec<Ballot>,
    ) -> Self {
        let evidence = Evidence {
            rubric,
            surface: &surface,
            suite: &suite,
            jury: &jury,
            ballots: &ballots,
            defects: &[],
        };
        let defects = defects(&surface, rubric.ruleset, evidence.polled());
        let score = score::reported(&Evidence { defects: &defects, ..evidence });
        // The lowest version that has all of its fields.
        let is_later =
            jury.judges.iter().any(|it| it.program_version.is_some() || it.supplied.is_some());
        let has_later_tasks = suite.tasks.iter().any(Task::needs_version_2);
        let schema_version = match (rubric.is_checked || has_later_tasks, is_later) {
            (true, _) => "1.2",
            (false, true) => "1.1",
            (false, false) => "1.0",
        };
        let report = Self {
            circumstances_hash: None,
            kind: kind::SCAN.into(),
            schema_version: schema_version.into(),
            created_at: now(),
            scanner: Scanner::this(),
            rubric: rubric.into(),
            score,
            defects,
            jury,
            setting_hash: surface.setting.hash(),
            setting: surface.setting.clone(),
            surface: surface.into(),
            ballots_hash: Some(ballots_hash(&ballots, &suite.tasks, rubric.matching)),
            suite,
            ballots,
            suggestions: Vec::new(),
        };
        Self { circumstances_hash: rubric.is_checked.then(|| report.circumstances()), ..report }
    }

    /// What a run observed or was told, and no other hash covers.
    fn circumstances(&self) -> String {
        let judges = self
            .jury
            .judges
            .iter()
            .map(|it| (&it.id, (it.identity(), &it.family, it.fills_arguments, it.supplied)));
        let judges = std::collections::BTreeMap::from_iter(judges);
        crate::base::digest::of_json(&(
            &self.rubric,
            &self.surface.faults,
            &self.suite.gaps,
            judges,
        ))
    }

    /// A surface that came out of a report has no file, but that report knows where its defects stand.
    pub fn located_as(mut self, earlier: &Self) -> Self {
        let place = |defect: &Defect| (defect.tool.clone(), defect.pointer.clone());
        let known: HashMap<_, _> =
            earlier.defects.iter().map(|defect| (place(defect), &defect.location)).collect();
        for defect in self.defects.iter_mut().filter(|defect| defect.tool.is_some()) {
            defect.location =
                known.get(&place(defect)).and_then(|location| Option::clone(location));
        }
        self
    }

    /// The names of its sources.
    pub fn subject(&self) -> String {
        Source::names(&self.surface.sources)
    }

    /// The reason given on a judge's first missing ballot.
    pub fn why_missing(&self, judge: &str) -> Option<&str> {
        let is_it = |ballot: &&Ballot| ballot.judge == judge && ballot.status == Status::Missing;
        self.ballots.iter().find(is_it)?.reason.as_deref()
    }

    /// That of the first judge who has one.
    pub fn why_incomplete(&self) -> Option<&str> {
        self.jury.judges.iter().find_map(|judge| self.why_missing(&judge.id))
    }

    /// Whether the rules alone were run, with no task and no judge.
    pub fn is_check(&self) -> bool {
        self.jury.judges.is_empty()
    }

    /// Whether it is a check, or judges took part that only rank names and descriptions.
    pub fn is_screening(&self) -> bool {
        self.is_check() || self.jury.judges.iter().any(|judge| !judge.fills_arguments)
    }

    /// A screening of descriptions that are mostly in another script than the Latin one.
    pub fn is_beyond_its_judges(&self) -> bool {
        let text = self.surface.tools.iter().flat_map(|tool| tool.description().chars());
        let letters = text.filter(|c| c.is_alphabetic());
        self.is_screening()
            && letters.map(|letter| if letter.is_ascii() { -1 } else { 1 }).sum::<i64>() > 0
    }
}

/// In RFC 3339, to the second.
pub fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

impl std::fmt::Display for Scanner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.name, self.version)
    }
}

impl Scanner {
    pub fn this() -> Self {
        Self { name: env!("CARGO_PKG_NAME").into(), version: env!("CARGO_PKG_VERSION").into() }
    }
}

impl From<&Rubric> for RubricRecord {
    fn from(rubric: &Rubric) -> Self {
        Self { version: rubric.version.into(), ruleset: rubric.ruleset.name().into() }
    }
}

impl RubricRecord {
    /// The rubric of this version. A report under an unknown one does not verify, and is read by the default.
    pub fn formulas(&self) -> &'static Rubric {
        rubric::named(&self.version).unwrap_or(rubric::DEFAULT)
    }

    /// Whether the ruleset is the rubric's own, so that the findings can be worked out again.
    pub fn has_known_rules(&self) -> bool {
        self.ruleset == self.formulas().ruleset.name()
    }
}

impl From<Surface> for SurfaceRecord {
    fn from(surface: Surface) -> Self {
        Self {
            hash: surface.hash(),
            sources: surface.sources,
            faults: surface.faults,
            instructions: surface.instructions,
            tools: surface.tools,
        }
    }
}
