//! A study of judges.

use std::collections::HashMap;

use super::{Findings, Study, TrimRow};
use crate::base::text::{self, count};
use crate::render::format::Presentable;
use crate::render::heat_map::{self, Cell};
use crate::render::sheet::{Block, Section, Sheet, Tone, gauge, name, own, quote};
use crate::render::style::label;
use crate::score::statistics::mean;

const MOST_JUDGES: usize = 40;

impl Presentable for Study {
    fn sheet(&self) -> Sheet {
        let number = |index: usize| {
            if self.cases.len() > 1 { format!(" {}", index + 1) } else { String::new() }
        };
        let mut sections = Vec::from_iter(
            self.cases.iter().enumerate().flat_map(|(index, it)| case(it, &number(index))),
        );
        let ranks = self.ranks.iter().map(|row| {
            [name(&row.a), name(&row.b), own(row.surfaces), own(shown(row.kendall_tau, 2))]
        });
        let taus = || self.ranks.iter().filter_map(|row| row.kendall_tau);
        let stability = mean(taus()).map(|tau| {
        let lowest = taus().fold(1.0, f64::min);
        Block::Text(own(format!("Across surfaces, Kendall's tau between two judges is {tau:.2} on average, and {lowest:.2} at the lowest.")))
    });
        sections.push(Section::new("Rank stability", stability));
        let ranks = Block::table(["Judge", "Against", "Surfaces", "Kendall's tau"], ranks);
        sections.push(Section::new("Rank stability by pair", [ranks]).aside());
        Sheet {
            kind: "Judge study",
            subject: text::list(self.cases.iter().map(|case| &case.name)),
            mark: None,
            lead: vec![own(
                "How much of a score is the judge. Shares are in percent, and ranges are 95% intervals unless they say otherwise.",
            )],
            sections,
        }
    }
}

fn case(case: &Findings, number: &str) -> [Section; 4] {
    let it = &case.summary;
    let (judges, tasks) = (count(it.judges, "judge"), count(it.tasks, "task"));
    let size = format!(": {judges}, {tasks}, score {}.", shown(it.score, 1));
    let judges = case.judges.iter().map(|row| {
        let [total, strictness, without] =
            [row.total, row.strictness, row.score_without].map(|value| own(shown(value, 1)));
        let flips = own(row.repeat_flips.map_or("-".into(), |flips| {
            format!("{flips:.1}, ±{}", shown(row.repeat_deviation, 1))
        }));
        let accuracy =
            gauge(row.accuracy, row.accuracy_low.zip(row.accuracy_high).map(Into::into), "none");
        [name(&row.judge), accuracy, total, own(label(row.standing)), strictness, without, flips]
    });
    let trims = case.trims.iter().map(|row| {
        let (size, score) = (count(row.jury_size, "judge"), gauge(Some(row.score), None, ""));
        [own(size), own(row.trimmed), own(row.juries), score, own(spread(row))]
    });
    let positions = case.positions.iter().map(|row| {
        let interval = Some([row.selection_low, row.selection_high]);
        [own(row.third), gauge(Some(row.selection), interval, ""), own(row.tasks)]
    });
    let heading = Block::Text(name(&case.name).own(size));
    let figures = Block::List(figures(case).into_iter().map(own).collect());
    let judges = Block::table(
        ["Judge", "Accuracy", "Total", "Standing", "Strictness", "Score without", "Repeat flips"],
        judges,
    );
    let note = Block::Note(own("The share of tasks on which two judges chose alike."));
    let trims = Block::table(
        ["Jury", "Off each end", "Juries", "Mean score", "Over all such juries"],
        trims,
    );
    let positions = Block::table(["Third of the list", "Selection", "Tasks"], positions);
    [
        Section::new(format!("Judges{number}"), [heading, figures, judges]),
        Section::new(format!("Agreement{number}"), [agreement(case), note]),
        Section::new(format!("Trim{number}"), [trims]),
        Section::new(format!("Position{number}"), [positions]),
    ]
}

fn agreement(case: &Findings) -> Block {
    let judges = Vec::from_iter(case.judges.iter().take(MOST_JUDGES).map(|row| &*row.judge));
    let pairs: HashMap<_, _> = case
        .pairs
        .iter()
        .flat_map(|row| [((&*row.a, &*row.b), row), ((&*row.b, &*row.a), row)])
        .collect();
    let row = |a: &&str| {
        let cell = |b: &&str| {
            let pair = pairs.get(&(*a, *b))?;
            let share = pair.agreement?;
            let title = format!("{a} and {b}, on {}", count(pair.tasks, "task"));
            Some(Cell { share, tone: Tone::of(share), title })
        };
        (quote(a), judges.iter().map(cell).collect())
    };
    let rows = judges.iter().filter(|_| judges.len() > 1).map(row).collect();
    Block::Page(heat_map::grid("Agreement", &judges, rows))
}

fn shown(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

pub fn ranged(value: Option<f64>, low: Option<f64>, high: Option<f64>) -> String {
    value
        .zip(low.zip(high))
        .map_or("-".into(), |(value, (low, high))| format!("{value:.1} ({low:.1} to {high:.1})"))
}

fn spread(row: &TrimRow) -> String {
    let spread =
        |deviation| format!("{:.1} to {:.1}, deviation {deviation:.2}", row.lowest, row.highest);
    row.deviation.map(spread).unwrap_or_default()
}

fn figures(case: &Findings) -> Vec<String> {
    let it = &case.summary;
    let lines = [
        it.agreement.map(|agreement| {
            let [choice, outcome] = [it.alpha_choice, it.alpha_outcome].map(|alpha| shown(alpha, 3));
            format!("Two judges choose alike on {agreement:.1}% of tasks. Krippendorff's alpha: {choice} on the choice, {outcome} on being right.")
        }),
        it.effective_judges.map(|judges| format!("Effective judges: {judges:.1} of {}.", it.judges)),
        it.variance_tasks.map(|tasks| {
            format!("Variance: {tasks:.1}% tasks, {}% judges, {}% their interplay.", shown(it.variance_judges, 1), shown(it.variance_interplay, 1))
        }),
        it.position_effect.map(|_| {
            format!("Within a tool, standing last instead of first changes it by {}.", ranged(it.position_effect, it.position_effect_low, it.position_effect_high))
        }),
    ];
    lines.into_iter().flatten().collect()
}
