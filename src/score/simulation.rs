//! Seeded juries whose truth is known, to check what the interval and the paired test promise.

use rand::{Rng, RngExt};
use rayon::prelude::*;
use serde_json::json;

use super::paired::{Difference, shifts};
use super::*;
use crate::base::digest;
use crate::jury::JudgeRecord;
use crate::suite::{Expectation, Task};

const ROUNDS: u64 = 1000;
/// Each judge's skill, in log-odds.
const JUDGES: [(&str, f64); 5] = [("a", -1.0), ("b", -0.3), ("c", 0.0), ("d", 0.3), ("e", 0.8)];
const TOOLS: usize = 12;

struct Simulation {
    surface: Surface,
    suite: Suite,
    jury: JuryRecord,
}

impl Simulation {
    /// Four tasks for each tool, and twelve that want no call.
    fn new() -> Self {
        let task = |id: usize| {
            let expect = Expectation {
                tool: (id < 4 * TOOLS).then(|| (id % TOOLS).to_string()),
                ..Expectation::default()
            };
            Task { id: id.to_string(), expect, ..Task::default() }
        };
        Self {
            surface: Surface::for_test(
                (0..TOOLS).map(|name| json!({"name": name.to_string()})).collect(),
            ),
            suite: Suite::freeze((0..5 * TOOLS).map(task).collect(), None, Vec::new()),
            jury: JuryRecord::new(
                "j".into(),
                0.2,
                1,
                None,
                JUDGES.map(|(id, _)| JudgeRecord::recorded(id)).into(),
            ),
        }
    }

    /// Tools differ for good, and tasks by the draw, which makes the judges err together.
    fn draw_tasks(&self, ease: f64, rng: &mut impl Rng) -> Vec<f64> {
        (0..self.suite.tasks.len())
            .map(|task| ease + (task % TOOLS) as f64 / 6.0 + rng.random_range(-5.0..3.0))
            .collect()
    }

    fn vote(&self, eases: &[f64], rng: &mut impl Rng) -> Vec<Ballot> {
        let mut ballots = Vec::new();
        for ((judge, skill), (task, ease)) in
            itertools::iproduct!(JUDGES, self.suite.tasks.iter().zip(eases))
        {
            let mut succeeds = |odds: f64| rng.random_bool(1.0 / (1.0 + (-odds).exp()));
            let outcome = match (
                succeeds(skill + ease),
                task.expect.tool.is_none() || succeeds(skill + ease + 2.0),
            ) {
                (true, true) => Outcome::Right,
                (true, false) => Outcome::WrongArguments,
                _ => Outcome::WrongTool,
            };
            ballots.push(Ballot { outcome, ..Ballot::blank(judge, task, 0) });
        }
        ballots
    }

    fn evidence<'a>(&'a self, ballots: &'a [Ballot]) -> Evidence<'a> {
        Evidence {
            rubric: crate::score::rubric::DEFAULT,
            surface: &self.surface,
            suite: &self.suite,
            jury: &self.jury,
            ballots,
            defects: &[],
        }
    }

    /// The share of rounds that show a real drop, when the tasks became this much harder.
    fn alarms(&self, harder: f64, rounds: u64) -> f64 {
        let alarm = |round| {
            let mut rng = digest::rng(round, &["gate"]);
            let eases = self.draw_tasks(2.0, &mut rng);
            let before = self.vote(&eases, &mut rng);
            let after =
                self.vote(&Vec::from_iter(eases.iter().map(|ease| ease - harder)), &mut rng);
            f64::from(
                Difference::of(shifts(&self.evidence(&before), &self.evidence(&after)))
                    .unwrap()
                    .is_loss(),
            )
        };
        (0..rounds).into_par_iter().map(alarm).sum::<f64>() / rounds as f64
    }
}

#[test]
fn the_interval_covers_the_true_score() {
    let simulation = Simulation::new();
    for ease in [0.0, 2.0, 5.0] {
        let round = |round| {
            let mut rng = digest::rng(round, &["interval"]);
            let ballots = simulation.vote(&simulation.draw_tasks(ease, &mut rng), &mut rng);
            let scorer = Scorer::new(&simulation.evidence(&ballots), 100.0, None);
            (scorer.score().unwrap(), scorer.interval().unwrap())
        };
        let rounds: Vec<_> = (0..ROUNDS).into_par_iter().map(round).collect();
        let truth = mean(rounds.iter().map(|(score, _)| *score)).unwrap();
        let coverage =
            mean(rounds.iter().map(|(_, [low, high])| f64::from((*low..=*high).contains(&truth))))
                .unwrap();
        println!("a true score of {truth:.0} is covered {coverage}");
        assert!(coverage >= 0.94);
    }
}

#[test]
fn the_gate_seldom_raises_a_false_alarm_and_finds_a_real_drop() {
    let simulation = Simulation::new();
    let (false_alarms, found) = (simulation.alarms(0.0, ROUNDS / 2), simulation.alarms(1.5, 40));
    println!("{false_alarms} false alarms; {found} of real drops found");
    assert!(false_alarms <= 0.06 && found >= 0.8);
}

#[test]
fn noise_seldom_fails_the_gate_of_the_documented_example() {
    let simulation = Simulation::new();
    for ease in [0.0, 2.0, 5.0] {
        let fails = |round| {
            let mut rng = digest::rng(round, &["drop"]);
            let eases = simulation.draw_tasks(ease, &mut rng);
            let runs = [(); 2].map(|()| simulation.vote(&eases, &mut rng));
            let [before, after] = runs.each_ref().map(|ballots| simulation.evidence(ballots));
            let is_real = Difference::of(shifts(&before, &after)).unwrap().is_loss();
            f64::from(is_real || value(&before).unwrap() - value(&after).unwrap() > 10.0)
        };
        let alarms = (0..ROUNDS / 4).into_par_iter().map(fails).sum::<f64>() / (ROUNDS / 4) as f64;
        println!("at an ease of {ease}, {alarms} false alarms");
        assert!(alarms <= 0.05);
    }
}
