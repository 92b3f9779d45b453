//! Why a grade is not yet one to publish.

use std::collections::HashSet;

use super::{Evidence, Score, Standing};
use crate::base::text::count;
use crate::suite::Task;
use crate::suite::check::Check;
use crate::surface::deprecation;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Unmeasured(&'static str),
    FewJudges { present: usize, wanted: usize },
    FewFamilies { wanted: usize },
    MissingBallots(usize),
    FewTasks { tasks: usize, wanted: usize },
    ThinTools { tools: usize, wanted: usize },
    FewCheckers { wanted: usize },
    UncheckedTasks(usize),
}

pub fn reasons(evidence: &Evidence, score: &Score) -> Vec<Reason> {
    let (judges, firm) = (evidence.jury.judges.iter().zip(&score.judges), &evidence.rubric.firm);
    let present = judges.filter(|(_, figures)| figures.standing != Standing::Absent);
    let families = HashSet::<_>::from_iter(present.clone().map(|(judge, _)| &judge.family)).len();
    let (present, tasks) = (present.count(), evidence.suite.tasks.len());
    let missing = score.judges.iter().map(|judge| judge.missing).sum();
    let Evidence { rubric, suite, surface, .. } = *evidence;
    let replaced = match rubric.is_checked {
        true => deprecation::replacements(&surface.callable()),
        false => Default::default(),
    };
    let tested = score.tools.iter().filter(|tool| !replaced.contains_key(&*tool.name));
    let tools = tested.filter(|tool| tool.tasks < firm.tasks_per_tool).count();
    let checkers = suite.check.iter().flat_map(Check::heard).map(|checker| &checker.family);
    let is_thinly_checked =
        score.guesses.is_some() && HashSet::<_>::from_iter(checkers).len() < firm.families;
    // The writer of rubric 1.0 copied values into its requests, and nothing can check those tasks.
    let is_drawn = |task: &&Task| {
        let is_unsealed = task.kind.is_some() && task.seal.is_none() && task.is_in_the_score();
        rubric.is_checked && suite.recipe.is_some() && is_unsealed
    };
    let drawn = suite.tasks.iter().filter(is_drawn).count() * usize::from(!suite.hides_fields());
    let unchecked = drawn + score.guesses.as_ref().map_or(0, |guesses| guesses.unchecked);

    let unmeasured =
        score.categories.named().map(|(name, it)| (it.value.is_none(), Reason::Unmeasured(name)));
    let shortfalls = [
        (present < firm.judges, Reason::FewJudges { present, wanted: firm.judges }),
        (families < firm.families, Reason::FewFamilies { wanted: firm.families }),
        (missing > 0, Reason::MissingBallots(missing)),
        (tasks < firm.tasks, Reason::FewTasks { tasks, wanted: firm.tasks }),
        (tools > 0, Reason::ThinTools { tools, wanted: firm.tasks_per_tool }),
        (is_thinly_checked, Reason::FewCheckers { wanted: firm.families }),
        (unchecked > 0, Reason::UncheckedTasks(unchecked)),
    ];
    unmeasured.into_iter().chain(shortfalls).filter_map(|(holds, it)| holds.then_some(it)).collect()
}

impl Reason {
    /// What would remove it.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Unmeasured(_) => "use language models and tasks of every kind",
            Self::FewJudges { .. } | Self::FewFamilies { .. } | Self::FewCheckers { .. } => {
                "configure more models, from several families, with `tooljury init`"
            }
            Self::MissingBallots(_) => "run the scan again",
            Self::FewTasks { .. } | Self::ThinTools { .. } => "add tasks",
            Self::UncheckedTasks(_) => "have the tasks written and checked anew",
        }
    }

    /// The reason that a report's sentence stands for. Reports hold sentences alone, so when
    /// `Display` changes, its new wording is added here and the released one stays.
    pub fn of_sentence(sentence: &str) -> Option<Self> {
        let number = |word: &str| word.parse().ok();
        Some(match Vec::from_iter(sentence.split(' '))[..] {
            [name, "not", "measured"] => Self::Unmeasured(
                ["selection", "arguments", "restraint"].into_iter().find(|known| *known == name)?,
            ),
            [present, "judge," | "judges,", "fewer", "than", wanted] => {
                Self::FewJudges { present: number(present)?, wanted: number(wanted)? }
            }
            ["fewer", "than", wanted, "model", "families"] => {
                Self::FewFamilies { wanted: number(wanted)? }
            }
            [ballots, "ballot" | "ballots", "missing"] => Self::MissingBallots(number(ballots)?),
            [tasks, "task," | "tasks,", "fewer", "than", wanted] => {
                Self::FewTasks { tasks: number(tasks)?, wanted: number(wanted)? }
            }
            [tools, "tool" | "tools", "with", "fewer", "than", wanted, "tasks"] => {
                Self::ThinTools { tools: number(tools)?, wanted: number(wanted)? }
            }
            ["checked", "by", "fewer", "than", wanted, "model", "families"] => {
                Self::FewCheckers { wanted: number(wanted)? }
            }
            [tasks, "generated", "task" | "tasks", "not", "checked"] => {
                Self::UncheckedTasks(number(tasks)?)
            }
            _ => return None,
        })
    }
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Unmeasured(name) => write!(f, "{name} not measured"),
            Self::FewJudges { present, wanted } => {
                write!(f, "{}, fewer than {wanted}", count(present, "judge"))
            }
            Self::FewFamilies { wanted } => write!(f, "fewer than {wanted} model families"),
            Self::MissingBallots(ballots) => write!(f, "{} missing", count(ballots, "ballot")),
            Self::FewTasks { tasks, wanted } => {
                write!(f, "{}, fewer than {wanted}", count(tasks, "task"))
            }
            Self::ThinTools { tools, wanted } => {
                write!(f, "{} with fewer than {wanted} tasks", count(tools, "tool"))
            }
            Self::FewCheckers { wanted } => {
                write!(f, "checked by fewer than {wanted} model families")
            }
            Self::UncheckedTasks(tasks) => {
                write!(f, "{} not checked", count(tasks, "generated task"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Reason::{self, *};

    #[test]
    fn released_and_current_sentences_give_their_reason() {
        for (released, reason) in [
            ("arguments not measured", Unmeasured("arguments")),
            ("1 judge, fewer than 5", FewJudges { present: 1, wanted: 5 }),
            ("fewer than 3 model families", FewFamilies { wanted: 3 }),
            ("12 ballots missing", MissingBallots(12)),
            ("9 tasks, fewer than 60", FewTasks { tasks: 9, wanted: 60 }),
            ("2 tools with fewer than 3 tasks", ThinTools { tools: 2, wanted: 3 }),
            ("checked by fewer than 3 model families", FewCheckers { wanted: 3 }),
            ("4 generated tasks not checked", UncheckedTasks(4)),
        ] {
            assert_eq!([released, &reason.to_string()].map(Reason::of_sentence), [Some(reason); 2]);
        }
        assert_eq!(Reason::of_sentence("no ballots missing"), None);
    }
}
