//! The score, as a pure function of the ballots and the defects. SPEC.md gives every formula.

mod baselines;
pub mod declaration;
mod guesses;
mod origins;
pub mod paired;
mod parts;
pub mod provisional;
pub mod rubric;
mod scorer;
mod screening;
mod setting;
pub mod statistics;
mod tally;
mod types;

use std::collections::BTreeMap;

pub use rubric::Rubric;
pub use types::{
    Baselines, Beside, Categories, Category, Confusion, Crossing, Grade, Guesses, JudgeScore,
    OpenQuestion, OriginScore, Part, Parts, Restraint, Retrieval, Score, Search, Standing,
    ToolScore, Unsettled, Withheld,
};

use self::scorer::Scorer;
use self::statistics::{mean, rounded};
use self::tally::Judged;
use crate::jury::{Ballot, JudgeRecord, JuryRecord, Outcome};
use crate::lint::{Defect, Polled};
use crate::model::embedded;
use crate::suite::Suite;
use crate::surface::Surface;

/// All that a score is computed from.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub rubric: &'a Rubric,
    pub surface: &'a Surface,
    pub suite: &'a Suite,
    pub jury: &'a JuryRecord,
    pub ballots: &'a [Ballot],
    pub defects: &'a [Defect],
}

impl<'a> Evidence<'a> {
    /// What the observed rules may rest on. Embedded judges' mistakes are no evidence against a tool.
    pub fn polled(&self) -> Option<Polled<'a>> {
        let Self { rubric: &Rubric { matching, is_checked, .. }, suite, jury, ballots, .. } = *self;
        (!self.is_screening()).then_some(Polled { suite, jury, ballots, matching, is_checked })
    }

    fn is_screening(&self) -> bool {
        let is_embedded = |judge: &JudgeRecord| judge.protocol == embedded::PROTOCOL;
        self.rubric.is_checked && self.jury.judges.iter().all(is_embedded)
    }

    fn declaration(&self) -> f64 {
        declaration::value(self.rubric, self.surface.tool_names(), self.defects)
    }
}

/// The figures that a report states.
pub fn reported(evidence: &Evidence) -> Score {
    let score = compute(evidence);
    if evidence.is_screening() { screening::of(evidence, score) } else { score }
}

/// What the ballots come to, whoever cast them. Studies of judges need that of embedded ones too.
pub fn compute(evidence: &Evidence) -> Score {
    let declaration = evidence.declaration();
    let scorer = Scorer::new(evidence, declaration, None);
    let judges = judge_scores(evidence, &scorer);
    let complete = judges.iter().all(|judge| judge.missing == 0);
    let assuming = |credit| Scorer::new(evidence, declaration, Some(credit)).score().map(rounded);
    let category = |category: Judged| Category {
        value: scorer.category(category).map(rounded),
        weight: category.weight(evidence.rubric),
    };
    let withheld = guesses::withheld(evidence, &scorer);
    let value = scorer.score().filter(|_| withheld.is_none()).map(rounded);
    let tools = tool_scores(evidence, &scorer);

    let mut score = Score {
        value,
        interval: value.and(scorer.interval()).map(|ends| ends.map(rounded)),
        grade: value.map(|value| evidence.rubric.grade(value)),
        screening: false,
        agreement: None,
        search: None,
        provisional: false,
        provisional_reasons: Vec::new(),
        complete,
        bounds: if complete || withheld.is_some() {
            None
        } else {
            assuming(0.0).zip(assuming(1.0)).map(Into::into)
        },
        untrimmed: value.and(mean(scorer.present().map(|judge| scorer.total(judge)))).map(rounded),
        effective_tasks: scorer.effective_tasks().map(rounded),
        categories: Categories {
            selection: category(Judged::Selection),
            arguments: category(Judged::Arguments),
            restraint: category(Judged::Restraint),
            declaration: Category {
                value: Some(rounded(declaration)),
                weight: evidence.rubric.weights.declaration,
            },
        },
        withheld,
        guesses: guesses::compute(evidence, &scorer),
        restraint: restraint(evidence, &scorer),
        retrieval: setting::retrieval(evidence, &scorer),
        beside: setting::beside(evidence, &scorer),
        parts: parts::by_origin(evidence, &scorer),
        tags: parts::by_tag(evidence, &scorer),
        must_pass_failed: parts::broken_must_pass(evidence, &scorer),
        baselines: baselines::compute(evidence),
        untested: tools
            .iter()
            .filter(|tool| tool.tasks == 0)
            .map(|tool| tool.name.clone())
            .collect(),
        judges,
        origins: origins::scores(evidence, &scorer, &tools),
        tools,
    };
    score.provisional_reasons =
        provisional::reasons(evidence, &score).iter().map(ToString::to_string).collect();
    score.provisional = !score.provisional_reasons.is_empty();
    score
}

/// The score alone, for when it is wanted many times over.
pub fn value(evidence: &Evidence) -> Option<f64> {
    Scorer::new(evidence, evidence.declaration(), None).score().map(rounded)
}

fn restraint(evidence: &Evidence, scorer: &Scorer) -> Option<Restraint> {
    let no_calls = scorer.tally.strata(Judged::Restraint).flatten();
    let (asking, declining): (Vec<usize>, _) =
        no_calls.partition(|task| evidence.suite.tasks[**task].lacks_a_value());
    let [asking, declining] = [asking, declining].map(|tasks| {
        let value = |judge| scorer.tally.value_on(judge, Judged::Restraint, &tasks);
        mean(scorer.kept().filter_map(value)).map(rounded)
    });
    (evidence.rubric.is_checked && scorer.measures(Judged::Restraint))
        .then_some(Restraint { asking, declining })
}

fn judge_scores(evidence: &Evidence, scorer: &Scorer) -> Vec<JudgeScore> {
    let judges = evidence.jury.judges.iter().zip(&scorer.standings).enumerate();
    let figures = judges.map(|(index, (judge, &standing))| {
        let shown =
            |value: Option<f64>| value.filter(|_| standing != Standing::Absent).map(rounded);
        JudgeScore {
            id: judge.id.clone(),
            standing,
            total: shown(Some(scorer.total(index))),
            selection: shown(scorer.value(index, Judged::Selection)),
            arguments: shown(scorer.value(index, Judged::Arguments)),
            restraint: shown(scorer.value(index, Judged::Restraint)),
            missing: scorer.tally.missing(index),
        }
    });
    figures.collect()
}

fn tool_scores<'a>(evidence: &Evidence<'a>, scorer: &Scorer<'a>) -> Vec<ToolScore> {
    let kept: Vec<_> = scorer.kept().collect();
    let figures =
        declaration::by_tool(evidence.rubric, evidence.surface.tool_names(), evidence.defects)
            .into_iter()
            .map(|(name, toll)| {
                let tasks = scorer.tally.tasks_of(name);
                let value = |category| {
                    let values = kept
                        .iter()
                        .filter_map(|judge| scorer.tally.value_on(*judge, category, tasks));
                    mean(values)
                        .filter(|_| {
                            scorer.measures(category) && scorer.tally.applies(category, Some(name))
                        })
                        .map(rounded)
                };
                let ballots = kept.iter().flat_map(|judge| {
                    tasks.iter().flat_map(|task| scorer.tally.cast(*judge, *task))
                });
                ToolScore {
                    name: name.into(),
                    tasks: tasks.len(),
                    selection: value(Judged::Selection),
                    arguments: value(Judged::Arguments),
                    declaration: rounded(toll.value()),
                    confused_with: confusions(ballots.copied()),
                }
            });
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
