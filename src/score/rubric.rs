//! The rubrics: all that decides a score, besides its evidence. A test keeps SPEC.md equal to them.

use std::borrow::Cow;

use super::Grade;
use crate::lint::Ruleset;
use crate::suite::MatchRules;
use crate::surface::{Surface, Tool};

/// That of a new scan.
pub const DEFAULT: &Rubric = &V2;
/// A released one never changes. Another formula, weight or rule for arguments is another version.
const ALL: [&Rubric; 2] = [&V1, &V2];

pub struct Rubric {
    pub version: &'static str,
    pub ruleset: Ruleset,
    pub weights: Weights,
    /// The lowest score of A, B, C and D.
    pub grade_floors: [f64; 4],
    /// What an error, a warning and a note add to a tool's burden, unless each finding states its cost.
    pub(super) costs: Option<[f64; 3]>,
    /// A judge with a larger share of its ballots missing is absent.
    pub max_missing: f64,
    /// The baselines ignore a word that more tools than this hold.
    pub most_holders: usize,
    pub firm: Firm,
    pub matching: MatchRules,
    /// Whether the writer proposes whole tasks, checkers say what they had to guess, and a guess earns nothing.
    pub is_checked: bool,
}

#[derive(Clone, Copy)]
pub struct Weights {
    pub selection: f64,
    pub arguments: f64,
    pub restraint: f64,
    pub declaration: f64,
}

/// The fewest of each in a grade that is not provisional.
#[derive(Clone, Copy)]
pub struct Firm {
    pub judges: usize,
    pub families: usize,
    pub tasks: usize,
    pub tasks_per_tool: usize,
}

const V1: Rubric = Rubric {
    version: "1.0",
    ruleset: Ruleset::V1,
    weights: Weights { selection: 45.0, arguments: 30.0, restraint: 10.0, declaration: 15.0 },
    grade_floors: [90.0, 80.0, 70.0, 60.0],
    costs: Some([1.0, 0.25, 0.05]),
    max_missing: 0.1,
    most_holders: 100,
    firm: Firm { judges: 5, families: 3, tasks: 60, tasks_per_tool: 3 },
    matching: MatchRules::V1,
    is_checked: false,
};

const V2: Rubric = Rubric {
    version: "2.0",
    ruleset: Ruleset::V2,
    costs: None,
    matching: MatchRules::V2,
    is_checked: true,
    ..V1
};

pub fn named(version: &str) -> Option<&'static Rubric> {
    ALL.into_iter().find(|rubric| rubric.version == version)
}

impl Rubric {
    /// The part of a surface that it reads. Rubric 1.0 knows no instructions, and 2.0 no tool that is hidden from models.
    pub fn view_of<'a>(&self, surface: &'a Surface) -> Cow<'a, Surface> {
        let mut view = Cow::Borrowed(surface);
        let hidden = surface.tools.iter().filter(|tool| !tool.is_for_models()).count();
        if self.is_checked && (1..surface.tools.len()).contains(&hidden) {
            view.to_mut().tools.retain(Tool::is_for_models);
        } else if !self.is_checked && !surface.instructions.is_empty() {
            view.to_mut().instructions.clear();
        }
        view
    }

    pub fn grade(&self, score: f64) -> Grade {
        let mut letters =
            [Grade::A, Grade::B, Grade::C, Grade::D].into_iter().zip(self.grade_floors);
        letters.find(|(_, floor)| score >= *floor).map_or(Grade::F, |(letter, _)| letter)
    }
}
