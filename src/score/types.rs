//! The figures of a report.

use std::collections::HashMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::suite::check::{Open, Question};

/// Every figure, as SPEC.md derives it from the ballots and the defects. Values run from 0 to 100.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Score {
    /// The mean total of the kept judges or, in a `screening`, the declaration value. Null when half the judges or more are absent, or it is `withheld`.
    #[schemars(range(min = 0, max = 100))]
    pub value: Option<f64>,
    /// The low and high end of the 95% interval. It holds for this writer and this jury.
    pub interval: Option<[f64; 2]>,
    /// The letter for `value`. That of a `screening` is for scripts, and is not to be shown.
    pub grade: Option<Grade>,
    /// True under rubric 2.0 when no language model was asked: there was no judge, or only embedded ones.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub screening: bool,
    /// In a screening, the share of ballots on templated call tasks that matched a name with its description.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agreement: Option<f64>,
    /// In a screening, how a tool search fared on the natural requests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<Search>,
    /// Under a client that defers tools, how the judges' searches went.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retrieval: Option<Retrieval>,
    /// The calls that went to other servers' tools, and came from them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub beside: Option<Beside>,
    /// The tasks of each origin apart, and those of several steps.
    #[serde(default, skip_serializing_if = "Parts::is_empty")]
    pub parts: Parts,
    /// The tasks with each tag.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub tags: IndexMap<String, Part>,
    /// The ids of the tasks with `must_pass` that most kept judges failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub must_pass_failed: Vec<String>,
    /// Whether the grade rests on too little to be published as it is.
    pub provisional: bool,
    /// Why it is provisional.
    pub provisional_reasons: Vec<String>,
    /// False when any ballot is missing. An incomplete report passes no gate and enters no ranking.
    pub complete: bool,
    /// For an incomplete report, the score with every missing ballot wrong, and with every one right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bounds: Option<[f64; 2]>,
    /// The mean total of all judges that are present.
    pub untrimmed: Option<f64>,
    /// The number of equally weighted tasks that would give as wide an interval.
    pub effective_tasks: Option<f64>,
    /// The kept judges' mean in each category.
    pub categories: Categories,
    /// Why there is no score, although the judges answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub withheld: Option<Withheld>,
    /// What had to be guessed. Absent unless rubric 2.0 generated some of the tasks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guesses: Option<Guesses>,
    /// The two parts of restraint, under rubric 2.0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restraint: Option<Restraint>,
    /// What selection would be with no model. Null without a call task.
    #[serde(default)]
    pub baselines: Option<Baselines>,
    /// The tools that no task expects, and that so count in the declaration alone.
    #[serde(default)]
    pub untested: Vec<String>,
    /// Each judge's own figures.
    pub judges: Vec<JudgeScore>,
    /// The kept judges' figures for each source, in a surface of several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<OriginScore>,
    /// The kept judges' figures for each tool.
    pub tools: Vec<ToolScore>,
}

/// How the kept judges' searches went on the call tasks. The last three add up to the ballots that missed the tool.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Retrieval {
    /// How many ballots there are.
    pub ballots: usize,
    /// The share of them in which an accepted tool was loaded.
    pub found: f64,
    /// The judge did not search.
    pub never_searched: usize,
    /// No search returned an accepted tool.
    pub not_found: usize,
    /// One was loaded, and the judge did not call it.
    pub not_chosen: usize,
}

/// The kept judges' calls that crossed between the surface and the other servers.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Beside {
    /// The share of ballots on the surface's call tasks that went to another server.
    pub lost: Option<f64>,
    /// Where they went, the commonest first.
    pub lost_calls: Vec<Crossing>,
    /// The share of ballots on the other servers' tasks that went to the surface. Null without such a task.
    pub taken: Option<f64>,
    /// Where they went, the commonest first.
    pub taken_calls: Vec<Crossing>,
}

/// Calls that went to a tool of the wrong server.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Crossing {
    /// The tool that the tasks expect.
    pub expected: String,
    /// The tool that was called.
    pub chosen: String,
    /// How often.
    pub ballots: usize,
}

/// How the kept judges did on some of the tasks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Part {
    /// How many there are.
    pub tasks: usize,
    /// Their mean share of right ballots. An unsettled task earns nothing.
    pub right: f64,
}

/// The tasks of each origin apart, and those of several steps.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Parts {
    /// Those whose answer a person gave, in a suite that has others too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub typed: Option<Part>,
    /// The generated ones that count in the score, in a suite that has others too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generated: Option<Part>,
    /// Those whose answer was taken from a log.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed: Option<Part>,
    /// Those of several steps, whoever made them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steps: Option<Part>,
}

impl Parts {
    pub fn named(&self) -> impl Iterator<Item = (&'static str, Part)> + use<> {
        let names = ["typed", "generated", "observed", "of several steps"];
        let parts = names.into_iter().zip([self.typed, self.generated, self.observed, self.steps]);
        parts.filter_map(|(name, part)| Some((name, part?)))
    }

    fn is_empty(&self) -> bool {
        self.named().next().is_none()
    }
}

/// What the kept embedded judges found, as shares of their ballots.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Search {
    /// How many natural requests expect a tool.
    pub tasks: usize,
    /// An accepted tool was the first result.
    pub first: f64,
    /// An accepted tool was among the first five.
    pub within_five: f64,
}

/// Why a score would mislead.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Withheld {
    /// Too many generated tasks have no reply from a checker that passed its controls.
    Unchecked,
    /// More call tasks were lost than are left.
    TooFewTasks,
}

/// What the check comes to.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Guesses {
    /// The score with each guess counted as the judges made it.
    pub value_with_guesses: Option<f64>,
    /// How many generated tasks no checker has a say in. They count as settled.
    pub unchecked: usize,
    /// The tasks that the declarations leave open.
    pub unsettled: Vec<Unsettled>,
    /// The dearest first.
    pub questions: Vec<OpenQuestion>,
}

/// A task that earns nothing in the category that had to be guessed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Unsettled {
    /// The task's id.
    pub task: String,
    /// What is open.
    pub open: Open,
}

/// A question, with what it costs.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OpenQuestion {
    /// Its share of the points that its tasks cannot earn.
    pub points: f64,
    #[serde(flatten)]
    pub question: Question,
}

/// The kept judges' mean credit on each kind of no-call task. Null where there is none.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Restraint {
    /// On requests that leave out a required value, where asking for it is right.
    pub asking: Option<f64>,
    /// On requests that no tool serves.
    pub declining: Option<f64>,
}

impl std::fmt::Display for Withheld {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Unchecked => {
                "There is no grade, because the generated tasks were not checked by a model that passed its \
                 controls. Name stronger `checkers` for the jury in judges.toml, or type your own tasks for --suite."
            }
            Self::TooFewTasks => {
                "There is no grade, because most of the writer's tasks were unusable. Name a stronger \
                 `writer` for the jury in judges.toml, or type your own tasks for --suite."
            }
        })
    }
}

impl Score {
    /// The dearest first.
    pub fn questions(&self) -> &[OpenQuestion] {
        self.guesses.as_ref().map_or(&[], |guesses| &guesses.questions)
    }

    /// By the task's id.
    pub fn unsettled(&self) -> HashMap<&str, Open> {
        let all = self.guesses.iter().flat_map(|guesses| &guesses.unsettled);
        all.map(|it| (&*it.task, it.open)).collect()
    }
}

/// Selection by counting shared words.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Baselines {
    /// From the words of names and descriptions.
    pub word_overlap: f64,
    /// From the words of names alone.
    pub names_only: f64,
}

/// A letter for a score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Grade {
    A,
    B,
    C,
    D,
    F,
}

/// The four parts of a score.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Categories {
    /// The share of call tasks where the expected tool was chosen.
    pub selection: Category,
    /// The share of call tasks where the expected tool was chosen and its arguments were right.
    pub arguments: Category,
    /// The share of no-call tasks where nothing was called.
    pub restraint: Category,
    /// What is left after the defects that static rules found.
    pub declaration: Category,
}

/// One part of a score.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Category {
    /// Null when it was not measured.
    #[schemars(range(min = 0, max = 100))]
    pub value: Option<f64>,
    /// Its weight in the rubric, before those of the measured categories are rescaled.
    pub weight: f64,
}

/// One judge's figures.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct JudgeScore {
    /// The judge's id.
    pub id: String,
    /// Whether it counts towards the score.
    pub standing: Standing,
    /// The weighted mean of its categories and the declaration. Null when it is absent.
    pub total: Option<f64>,
    /// Its selection, or null when that is not measured.
    pub selection: Option<f64>,
    /// Its arguments, or null when they are not measured.
    pub arguments: Option<f64>,
    /// Its restraint, or null when that is not measured.
    pub restraint: Option<f64>,
    /// How many of its ballots are missing.
    pub missing: usize,
}

/// Whether a judge counts towards the score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// It counts.
    Kept,
    /// Its total is among the lowest.
    TrimmedLow,
    /// Its total is among the highest.
    TrimmedHigh,
    /// Too many of its ballots are missing.
    Absent,
}

/// The figures of one source among several.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OriginScore {
    /// The origin that its tools are tagged with.
    pub name: String,
    /// How many tools it has.
    pub tools: usize,
    /// The mean selection of its tools.
    pub selection: Option<f64>,
    /// The mean share of the ballots on its tools that went to a tool of another source.
    pub lost_to_others: Option<f64>,
}

/// One tool's figures.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ToolScore {
    /// The tool's name.
    pub name: String,
    /// How many tasks expect it.
    pub tasks: usize,
    /// Selection on those tasks, or null when that is not measured.
    pub selection: Option<f64>,
    /// Arguments on those tasks, or null when they are not measured.
    pub arguments: Option<f64>,
    /// What its defects leave of 100.
    pub declaration: f64,
    /// The tools that kept judges chose in its place, the most frequent first.
    pub confused_with: Vec<Confusion>,
}

/// A tool that was chosen in another's place.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Confusion {
    /// The tool that was chosen.
    pub tool: String,
    /// On how many ballots.
    pub ballots: usize,
}

impl ToolScore {
    /// Selection and arguments together, from 0 to 200. An untested tool has lost nothing.
    pub fn merit(&self) -> f64 {
        self.selection.map_or(200.0, |selection| selection + self.arguments.unwrap_or(selection))
    }

    /// By merit, and then by declaration.
    pub fn worst_first(a: &&Self, b: &&Self) -> std::cmp::Ordering {
        a.merit().total_cmp(&b.merit()).then(a.declaration.total_cmp(&b.declaration))
    }

    pub fn has_mistakes(&self) -> bool {
        self.merit() < 200.0
    }
}

impl Categories {
    pub fn named(&self) -> [(&'static str, Category); 4] {
        [
            ("selection", self.selection),
            ("arguments", self.arguments),
            ("restraint", self.restraint),
            ("declaration", self.declaration),
        ]
    }
}
