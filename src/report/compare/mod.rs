//! Two reports side by side: whether they compare, and what differs.

mod paired;

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::{Value, json};

pub use paired::{Flip, Paired};

use super::{Report, Stored};
use crate::base::{Shape, digest};
use crate::jury::discrepancy::{self, Discrepancy};
use crate::lint::{Basis, Defect, Severity};
use crate::score::{self, Categories, Grade, OpenQuestion, Score, Search};
use crate::suite::TYPED;
use crate::surface::Tool;

#[derive(Serialize)]
pub struct Comparison {
    kind: &'static str,
    schema_version: &'static str,
    /// Whether the two scores measure the same thing.
    pub comparable: bool,
    /// Why they do not.
    pub reasons: Vec<String>,
    pub finding: Finding,
    pub a: Side,
    pub b: Side,
    pub configuration: Vec<Discrepancy>,
    pub tools: ToolChanges,
    /// For each rule whose declared findings differ.
    pub defects: Vec<RuleChange>,
    /// Between two screenings, the warnings and errors without a waiver that only the second has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub new_findings: Vec<Defect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub questions: Option<QuestionChanges>,
    /// Null without a common task.
    pub paired: Option<Paired>,
}

/// What the two reports show together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finding {
    /// One jury, and a real gain on the common tasks.
    Improved,
    /// One jury, and a real drop or, between two screenings, a new warning or error.
    Regressed,
    /// One jury, and no change that chance could not explain.
    NoRealChange,
    /// One jury, and a drop that the tasks are too few to confirm or to rule out.
    Inconclusive,
    /// One jury, but no common task, or ballots are missing.
    Undecided,
    /// One surface before two juries. Neither is the winner.
    JudgeSensitivity,
    /// Surface and jury both differ, or the rubric does.
    Unrelated,
}

/// Worked out from the ballots, whatever the report states.
#[derive(Serialize)]
pub struct Side {
    pub sources: String,
    pub tools: usize,
    pub tasks: usize,
    pub jury: String,
    pub rubric: String,
    pub value: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub grade: Option<Grade>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub screening: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agreement: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<Search>,
    pub complete: bool,
    pub categories: Categories,
}

#[derive(Serialize)]
pub struct ToolChanges {
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub changed: Vec<String>,
    /// For each OpenAPI operation that kept its route and not its name, the new name. The lists above have both.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub renamed: IndexMap<String, String>,
    /// For each tool that both have, the parameters and fields that only the first declares.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub removed_parameters: IndexMap<String, Vec<String>>,
    /// Each changed tool's two declarations, and under `None` the server's instructions.
    #[serde(skip)]
    pub declarations: Vec<(Option<String>, [Value; 2])>,
}

/// Of two reports that both have a check.
#[derive(Serialize)]
pub struct QuestionChanges {
    /// Open in the first report, about tools that the second still has, and not open there.
    pub settled: Vec<OpenQuestion>,
    pub new: Vec<OpenQuestion>,
}

#[derive(Serialize)]
pub struct RuleChange {
    pub rule: String,
    pub new: usize,
    pub gone: usize,
}

impl Comparison {
    pub fn of(a: &Stored, b: &Stored) -> Self {
        let (first, second) = (&a.report, &b.report);
        let same_rubric = first.rubric.version == second.rubric.version;
        let same_jury = first.jury.fingerprint == second.jury.fingerprint;
        let same_protocol =
            first.suite.protocol == second.suite.protocol && first.suite.protocol != TYPED;
        let conditions = [
            (same_rubric, "the rubrics differ"),
            (first.rubric.ruleset == second.rubric.ruleset, "the rulesets differ"),
            (
                checkers(first).zip(checkers(second)).is_none_or(|(a, b)| a == b),
                "the checkers differ",
            ),
            (same_jury, "the juries are configured differently"),
            (
                first.setting.client == second.setting.client
                    && first.setting.beside.iter().map(|it| &it.json).eq(second
                        .setting
                        .beside
                        .iter()
                        .map(|it| &it.json)),
                "the clients or the other servers differ",
            ),
            (
                first.suite.hash == second.suite.hash || same_protocol,
                "the suites are neither the same nor generated in the same way",
            ),
        ];
        let reasons: Vec<_> = conditions
            .into_iter()
            .filter(|(holds, _)| !holds)
            .map(|(_, reason)| reason.into())
            .collect();

        let scores = [a, b].map(|stored| score::reported(&stored.evidence()));
        let sides = [Side::of(a, &scores[0]), Side::of(b, &scores[1])];
        let paired = Paired::of(a, b);
        let are_screenings = sides.iter().all(|side| side.screening);
        let [mut new_findings, gone] = [[second, first], [first, second]].map(|[this, that]| {
            if are_screenings { grave_findings_only_in(this, that) } else { Vec::new() }
        });
        new_findings.retain(|defect| defect.waived.is_none());
        let finding = match paired
            .as_ref()
            .map(|paired| &paired.difference)
            .filter(|_| sides.iter().all(|side| side.complete && side.value.is_some()))
        {
            _ if same_rubric && !same_jury && first.surface.hash == second.surface.hash => {
                Finding::JudgeSensitivity
            }
            _ if !same_rubric || !same_jury => Finding::Unrelated,
            _ if !new_findings.is_empty() => Finding::Regressed,
            None if first.is_check() && !gone.is_empty() && sides[1].value > sides[0].value => {
                Finding::Improved
            }
            None if first.is_check() => Finding::NoRealChange,
            None => Finding::Undecided,
            Some(difference) if difference.is_gain() => Finding::Improved,
            Some(difference) if difference.is_loss() => Finding::Regressed,
            Some(difference) if difference.tasks_to_settle().is_some() => Finding::Inconclusive,
            Some(_) => Finding::NoRealChange,
        };
        let (tools, defects) = (ToolChanges::of(a, b), rule_changes(a, b));
        let questions = QuestionChanges::of([a, b], &scores);
        let [a, b] = sides;
        Self {
            kind: "agent-tool-comparison",
            schema_version: "1.0",
            comparable: reasons.is_empty(),
            reasons,
            finding,
            a,
            b,
            configuration: discrepancy::between(&first.jury, &second.jury),
            tools,
            defects,
            new_findings,
            questions,
            paired,
        }
    }
}

impl Comparison {
    /// How far the score fell on the common tasks or, between two screenings, on the whole.
    pub fn drop(&self) -> Option<f64> {
        let [before, after] = match self.a.screening && self.b.screening {
            true => [self.a.value?, self.b.value?],
            false => self.paired.as_ref()?.scores?,
        };
        Some(score::statistics::rounded(before - after))
    }
}

impl Side {
    fn of(stored: &Stored, score: &Score) -> Self {
        Self {
            sources: stored.report.subject(),
            tools: score.tools.len(),
            tasks: stored.report.suite.tasks.len(),
            jury: stored.report.jury.name.clone(),
            rubric: stored.report.rubric.version.clone(),
            value: score.value,
            interval: score.interval,
            grade: score.grade,
            screening: score.screening,
            agreement: score.agreement,
            search: score.search,
            complete: score.complete,
            categories: score.categories.clone(),
        }
    }
}

fn checkers(report: &Report) -> Option<BTreeSet<&String>> {
    Some(report.suite.check.as_ref()?.heard().map(|checker| &checker.model).collect())
}

impl QuestionChanges {
    fn of([a, b]: [&Stored; 2], [first, second]: &[Score; 2]) -> Option<Self> {
        a.report.suite.check.as_ref().and(b.report.suite.check.as_ref())?;
        let (before, after) =
            (&first.guesses.as_ref()?.questions, &second.guesses.as_ref()?.questions);
        let only = |these: &[OpenQuestion], those: &[OpenQuestion]| {
            let known = HashSet::<_>::from_iter(those.iter().map(|it| it.question.subject()));
            Vec::from_iter(
                these.iter().filter(|it| !known.contains(&it.question.subject())).cloned(),
            )
        };
        let (mut settled, declared) = (only(before, after), b.surface.positions());
        settled.retain(|it| declared.contains_key(&*it.question.tool));
        Some(Self { settled, new: only(after, before) })
    }
}

impl ToolChanges {
    fn of(a: &Stored, b: &Stored) -> Self {
        let [before, after]: [IndexMap<_, _>; 2] = [a, b].map(|stored| {
            stored
                .surface
                .callable()
                .into_iter()
                .map(|tool| (tool.name().to_owned(), digest::of_json(tool)))
                .collect()
        });
        let only = |these: &IndexMap<String, _>, those: &IndexMap<String, _>| {
            these.keys().filter(|name| !those.contains_key(*name)).cloned().collect()
        };
        let changed =
            after.iter().filter(|(name, hash)| before.get(*name).is_some_and(|old| old != *hash));
        let positions = [a, b].map(|it| (it, it.surface.positions()));
        let both = |name: &String| {
            positions.each_ref().map(|(it, at)| it.surface.tools[at[&**name]].json.clone())
        };
        let instructions = [a, b].map(|it| json!({"instructions": it.surface.instructions}));
        let instructions = (instructions[0] != instructions[1]).then_some((None, instructions));
        Self {
            declarations: changed
                .clone()
                .map(|(name, _)| (Some(name.clone()), both(name)))
                .chain(instructions)
                .collect(),
            added: only(&after, &before),
            removed: only(&before, &after),
            renamed: a
                .surface
                .renamings(&b.surface)
                .into_iter()
                .map(|(old, new)| (old.into(), new.into()))
                .collect(),
            removed_parameters: removed_parameters(a, b),
            changed: changed.map(|(name, _)| name.clone()).collect(),
        }
    }
}

/// Their findings go with them, so a value can rise when a tool has lost what it needs.
fn removed_parameters(a: &Stored, b: &Stored) -> IndexMap<String, Vec<String>> {
    let paths = |tool: &Tool| -> IndexSet<_> {
        Shape::of(tool.input_schema())
            .nested_properties()
            .into_iter()
            .map(|(path, _)| path)
            .collect()
    };
    let positions = b.surface.positions();
    let of_tool = |old: &Tool| {
        let new = &b.surface.tools[*positions.get(old.name())?];
        let gone = (old.input_schema() != new.input_schema()).then(|| &paths(old) - &paths(new))?;
        let is_outermost = |path: &&String| {
            !path.match_indices(['.', '[']).any(|(end, _)| gone.contains(&path[..end]))
        };
        let outermost = Vec::from_iter(gone.iter().filter(is_outermost).cloned());
        (!outermost.is_empty()).then(|| (old.name().to_owned(), outermost))
    };
    a.surface.callable().into_iter().filter_map(of_tool).collect()
}

fn grave_findings_only_in(this: &Report, that: &Report) -> Vec<Defect> {
    let known: HashSet<_> = that.defects.iter().map(identity).collect();
    let errors = that.defects.iter().filter(|it| it.severity == Severity::Error);
    let errors: HashSet<_> = errors.map(|it| (&it.tool, &it.pointer)).collect();
    let is_new = |it: &&Defect| match it.severity {
        _ if known.contains(&identity(it)) => false,
        Severity::Error => true,
        // A poor description where there was none is progress.
        Severity::Warning => !errors.contains(&(&it.tool, &it.pointer)),
        Severity::Note => false,
    };
    this.defects.iter().filter(is_new).cloned().collect()
}

fn identity(defect: &Defect) -> (&String, &Option<String>, &String) {
    (&defect.rule, &defect.tool, &defect.pointer)
}

fn rule_changes(a: &Stored, b: &Stored) -> Vec<RuleChange> {
    let [before, after]: [HashSet<_>; 2] = [a, b].map(|stored| {
        let declared =
            stored.report.defects.iter().filter(|defect| defect.basis == Basis::Declared);
        declared.map(identity).collect()
    });
    let mut counts = HashMap::<_, [usize; 2]>::new();
    for finding in before.symmetric_difference(&after) {
        counts.entry(finding.0).or_default()[usize::from(before.contains(finding))] += 1;
    }
    let mut changes = Vec::from_iter(counts.into_iter().map(|(rule, [new, gone])| RuleChange {
        rule: rule.clone(),
        new,
        gone,
    }));
    changes.sort_by(|a, b| (b.new + b.gone, &a.rule).cmp(&(a.new + a.gone, &b.rule)));
    changes
}
