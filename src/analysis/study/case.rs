//! The ballots of any number of judges on one surface and one suite.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;

use crate::base::digest;
use crate::jury::{Ballot, JudgeRecord, JuryRecord};
use crate::lint::Defect;
use crate::report::Stored;
use crate::score::{Evidence, Rubric};
use crate::suite::{Suite, Task};
use crate::surface::{Source, Surface};

pub struct Case {
    pub name: String,
    rubric: &'static Rubric,
    pub surface: Surface,
    pub suite: Suite,
    pub jury: JuryRecord,
    pub ballots: Vec<Ballot>,
    pub defects: Vec<Defect>,
    /// Where the expected tool stood in the list, from 0 to 1, by judge and task.
    pub positions: HashMap<(String, String), f64>,
}

impl Case {
    /// Reports on the same tools and tasks, under one rubric and one check, become one case, so that judges who never ran together can be compared.
    pub fn pool(reports: Vec<Stored>) -> Vec<Self> {
        let mut cases = IndexMap::<_, Self>::new();
        let mut names = HashSet::new();
        let mut counted = HashSet::new();
        for Stored { mut report, surface, .. } in reports {
            let scoring = (
                report.rubric.version.clone(),
                report.suite.check.as_ref().map(|it| it.hash.clone()),
            );
            let key =
                (report.surface.hash, report.suite.hash.clone(), report.jury.repeats, scoring);
            // The same model with the same answers in an earlier report is that judge again.
            let marked = |judge: &JudgeRecord| {
                let cast = report.ballots.iter().filter(|it| it.judge == judge.id);
                let answers =
                    cast.map(|it| digest::of_json(&(&it.task, it.repeat, &it.tool, &it.arguments)));
                digest::of_json(&(&key, judge.identity(), BTreeSet::from_iter(answers)))
            };
            let marks = Vec::from_iter(report.jury.judges.iter().map(marked));
            let mut is_new = marks.iter().map(|mark| !counted.contains(mark));
            report.jury.judges.retain(|_| is_new.next() == Some(true));
            counted.extend(marks);
            let case = cases.entry(key).or_insert_with(|| {
                let name = unused(Source::names(&surface.sources), &mut names);
                let rubric = report.rubric.formulas();
                Self::new(name, rubric, surface, report.suite, &report.jury, report.defects)
            });
            case.add_jury(report.jury, report.ballots);
        }
        cases.into_values().collect()
    }

    /// With the trim and repeats of `like`, and no judge yet.
    pub fn new(
        name: String,
        rubric: &'static Rubric,
        surface: Surface,
        suite: Suite,
        like: &JuryRecord,
        defects: Vec<Defect>,
    ) -> Self {
        let jury =
            JuryRecord::new(like.name.clone(), like.trim, like.repeats, like.window, Vec::new());
        let (ballots, positions) = (Vec::new(), HashMap::new());
        Self { name, rubric, surface, suite, jury, ballots, defects, positions }
    }

    pub fn add_jury(&mut self, jury: JuryRecord, ballots: Vec<Ballot>) {
        let mut taken = self.jury.judges.iter().map(|judge| judge.id.clone()).collect();
        let ids: HashMap<_, _> = jury
            .judges
            .iter()
            .map(|judge| (judge.id.clone(), unused(judge.id.clone(), &mut taken)))
            .collect();
        let tasks: HashMap<_, _> = self.suite.tasks.iter().map(|task| (&task.id, task)).collect();
        for layout in jury.layouts.iter().filter(|layout| layout.tools.len() > 1) {
            let place = |task: &Task| {
                layout.tools.iter().position(|tool| Some(tool) == task.expect.tool.as_ref())
            };
            for (task, place) in
                layout.tasks.iter().filter_map(|id| Some((id, place(tasks.get(id)?)?)))
            {
                let position = place as f64 / (layout.tools.len() - 1) as f64;
                self.positions
                    .extend(ids.values().map(|judge| ((judge.clone(), task.clone()), position)));
            }
        }
        let known = ballots
            .into_iter()
            .filter(|ballot| tasks.contains_key(&ballot.task) && ballot.repeat < self.jury.repeats);
        self.ballots.extend(known.filter_map(|ballot| {
            Some(Ballot { judge: ids.get(&ballot.judge)?.clone(), ..ballot })
        }));
        for mut judge in jury.judges {
            judge.id = ids[&judge.id].clone();
            self.jury.judges.push(judge);
        }
    }

    pub fn evidence(&self) -> Evidence<'_> {
        Evidence {
            rubric: self.rubric,
            surface: &self.surface,
            suite: &self.suite,
            jury: &self.jury,
            ballots: &self.ballots,
            defects: &self.defects,
        }
    }

    pub fn position(&self, ballot: &Ballot) -> Option<f64> {
        self.positions.get(&(ballot.judge.clone(), ballot.task.clone())).copied()
    }

    /// The scored ballots by judge, task and repeat, in the order of the jury and the suite.
    pub fn sheet(&self) -> Vec<Vec<Vec<&Ballot>>> {
        let judges: HashMap<_, _> =
            self.jury.judges.iter().map(|judge| &judge.id).zip(0..).collect();
        let tasks: HashMap<_, _> = self.suite.tasks.iter().map(|task| &task.id).zip(0..).collect();
        let mut sheet = vec![vec![Vec::new(); tasks.len()]; judges.len()];
        let mut scored =
            Vec::from_iter(self.ballots.iter().filter(|ballot| ballot.choice().is_some()));
        scored.sort_by_key(|ballot| ballot.repeat);
        for ballot in scored {
            let (judge, task): (usize, usize) = (judges[&ballot.judge], tasks[&ballot.task]);
            sheet[judge][task].push(ballot);
        }
        sheet
    }
}

fn unused(name: String, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name} ({number})"));
    let free =
        std::iter::once(name.clone()).chain(numbered).find(|name| taken.insert(name.clone()));
    free.unwrap_or_default()
}
