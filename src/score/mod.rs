//! The score, as a pure function of the ballots and the defects. SPEC.md gives every formula.

mod baselines;
pub mod declaration;
mod origins;
pub mod paired;
mod panel;
mod provisional;
pub mod rubric;
pub mod statistics;
mod tally;
mod types;

use std::collections::BTreeMap;

pub use types::{
    Baselines, Categories, Category, Confusion, Grade, JudgeScore, OriginScore, Score, Standing,
    ToolScore,
};

use self::panel::Panel;
use self::statistics::{mean, rounded};
use self::tally::Judged;
use crate::jury::{Ballot, JuryRecord, Outcome};
use crate::lint::Defect;
use crate::suite::Suite;
use crate::surface::Surface;

/// All that a score is computed from.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub surface: &'a Surface,
    pub suite: &'a Suite,
    pub jury: &'a JuryRecord,
    pub ballots: &'a [Ballot],
    pub defects: &'a [Defect],
}

pub fn compute(evidence: &Evidence) -> Score {
    let declaration = declaration::value(evidence.surface, evidence.defects);
    let panel = Panel::new(evidence, declaration, None);
    let judges = judge_scores(evidence, &panel);
    let complete = judges.iter().all(|judge| judge.missing == 0);
    let assuming = |credit| Panel::new(evidence, declaration, Some(credit)).score().map(rounded);
    let category = |category: Judged| Category {
        value: panel.category(category).map(rounded),
        weight: category.weight(),
    };
    let value = panel.score().map(rounded);
    let tools = tool_scores(evidence, &panel);

    let mut score = Score {
        value,
        interval: panel.interval().map(|ends| ends.map(rounded)),
        grade: value.map(Grade::of),
        provisional: false,
        provisional_reasons: Vec::new(),
        complete,
        bounds: if complete { None } else { assuming(0.0).zip(assuming(1.0)).map(Into::into) },
        untrimmed: value.and(mean(panel.present().map(|judge| panel.total(judge)))).map(rounded),
        effective_tasks: panel.effective_tasks().map(rounded),
        categories: Categories {
            selection: category(Judged::Selection),
            arguments: category(Judged::Arguments),
            restraint: category(Judged::Restraint),
            declaration: Category {
                value: Some(rounded(declaration)),
                weight: rubric::DECLARATION,
            },
        },
        baselines: baselines::compute(evidence),
        untested: tools
            .iter()
            .filter(|tool| tool.tasks == 0)
            .map(|tool| tool.name.clone())
            .collect(),
        judges,
        origins: origins::scores(evidence, &panel, &tools),
        tools,
    };
    score.provisional_reasons = provisional::reasons(evidence, &score);
    score.provisional = !score.provisional_reasons.is_empty();
    score
}

/// The score alone, for when it is wanted many times over.
pub fn value(evidence: &Evidence) -> Option<f64> {
    Panel::new(evidence, declaration::value(evidence.surface, evidence.defects), None)
        .score()
        .map(rounded)
}

fn judge_scores(evidence: &Evidence, panel: &Panel) -> Vec<JudgeScore> {
    let judges = evidence.jury.judges.iter().zip(&panel.standings).enumerate();
    let figures = judges.map(|(index, (judge, &standing))| {
        let shown =
            |value: Option<f64>| value.filter(|_| standing != Standing::Absent).map(rounded);
        JudgeScore {
            id: judge.id.clone(),
            standing,
            total: shown(Some(panel.total(index))),
            selection: shown(panel.value(index, Judged::Selection)),
            arguments: shown(panel.value(index, Judged::Arguments)),
            restraint: shown(panel.value(index, Judged::Restraint)),
            missing: panel.tally.missing(index),
        }
    });
    figures.collect()
}

fn tool_scores<'a>(evidence: &Evidence<'a>, panel: &Panel<'a>) -> Vec<ToolScore> {
    let kept: Vec<_> = panel.kept().collect();
    let figures = declaration::by_tool(evidence.surface, evidence.defects).into_iter().map(
        |(name, declaration)| {
            let tasks = panel.tally.tasks_of(name);
            let value = |category| {
                let values =
                    kept.iter().filter_map(|judge| panel.tally.value_on(*judge, category, tasks));
                mean(values)
                    .filter(|_| {
                        panel.measures(category) && panel.tally.applies(category, Some(name))
                    })
                    .map(rounded)
            };
            let ballots = kept
                .iter()
                .flat_map(|judge| tasks.iter().flat_map(|task| panel.tally.cast(*judge, *task)));
            ToolScore {
                name: name.into(),
                tasks: tasks.len(),
                selection: value(Judged::Selection),
                arguments: value(Judged::Arguments),
                declaration: rounded(declaration),
                confused_with: confusions(ballots.copied()),
            }
        },
    );
    figures.collect()
}

fn confusions<'a>(ballots: impl Iterator<Item = &'a Ballot>) -> Vec<Confusion> {
    let mut counts = BTreeMap::<_, usize>::new();
    for tool in ballots
        .filter(|ballot| ballot.outcome == Outcome::WrongTool)
        .filter_map(|ballot| ballot.tool.clone())
    {
        *counts.entry(tool).or_default() += 1;
    }
    let mut confusions: Vec<_> =
        counts.into_iter().map(|(tool, ballots)| Confusion { tool, ballots }).collect();
    confusions.sort_by_key(|confusion| std::cmp::Reverse(confusion.ballots));
    confusions
}

#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;
