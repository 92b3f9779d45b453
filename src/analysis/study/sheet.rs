//! A study of judges.

use std::collections::HashMap;

use itertools::{Itertools, MinMaxResult};

use super::{Findings, Study, TrimRow, files};
use crate::base::text::{self, count};
use crate::render::format::Presentable;
use crate::render::heat_map::{self, Cell};
use crate::render::sheet::{Block, Line, Section, Sheet, Tone, gauge, name, own, quote};
use crate::render::style::label;
use crate::score::statistics::mean;

const MOST_JUDGES: usize = 40;
const MOST_CONCLUDED: usize = 3;
/// In points: half of a letter.
const WIDE_SPREAD: f64 = 5.0;
/// In percent of the variance.
const TRIFLING_SHARE: f64 = 1.0;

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
        Block::Text(own(format!("Across surfaces, Kendall's tau between two judges is {tau:.2} on average, and {lowest:.2} at the lowest. At 1, the two put the surfaces in the same order, and at 0 their orders are unrelated.")))
    });
        sections.push(Section::new("Rank stability", stability));
        let ranks = Block::table(["Judge", "Against", "Surfaces", "Kendall's tau"], ranks);
        sections.push(Section::new("Rank stability by pair", [ranks]).aside());
        Sheet {
            kind: "Judge study",
            subject: text::list(self.cases.iter().map(|case| &case.name)),
            mark: None,
            lead: self
                .cases
                .iter()
                .take(MOST_CONCLUDED)
                .flat_map(|it| conclusions(it, self.cases.len() > 1))
                .collect(),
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
    let [accuracy_plot, pairs_plot, trims_plot, positions_plot] =
        files::plots(case).map(|(subject, svg)| {
            svg.map(|svg| {
                Block::picture(
                    &svg,
                    &format!("A plot of the {subject}, with the figures of this section"),
                )
            })
        });
    let trims = Block::table(
        ["Jury", "Off each end", "Juries", "Mean score", "Over all such juries"],
        trims,
    );
    let positions = Block::table(["Third of the list", "Selection", "Tasks"], positions);
    let section = |title: &str, blocks: Vec<Block>, plot: Option<Block>, meaning: &str| {
        Section::new(
            format!("{title}{number}"),
            blocks.into_iter().chain([Block::Note(own(meaning))]).chain(plot),
        )
    };
    [
        section(
            "Judges",
            vec![heading, figures, judges],
            accuracy_plot,
            "Accuracy is the share of a judge's ballots that are right, in percent and with its 95% interval. Total is the score from that judge alone, and standing says whether trimming kept it. Strictness is the share of call tasks on which it called nothing. Score without is the jury's score with that judge left out. Repeat flips is the share of tasks on which its repeats differ, and the deviation of its total.",
        ),
        section(
            "Agreement",
            vec![agreement(case)],
            pairs_plot,
            "Each cell is the percentage of tasks on which two judges chose alike.",
        ),
        section(
            "Trim",
            vec![trims],
            trims_plot,
            "Each row is the mean score of all juries of that size that these judges could form, with so many judges dropped at each end.",
        ),
        section(
            "Position",
            vec![positions],
            positions_plot,
            "Selection is the percentage of ballots with the right tool, by where that tool stood in the list, with its 95% interval.",
        ),
    ]
}

/// What the figures say about trusting this score.
fn conclusions(case: &Findings, is_one_of_several: bool) -> Vec<Line> {
    let it = &case.summary;
    let totals = case.judges.iter().filter_map(|row| row.total).minmax_by(f64::total_cmp);
    let spread = match totals {
        MinMaxResult::MinMax(low, high) => {
            let verdict = match it.variance_judges {
                _ if high - low < WIDE_SPREAD => "The choice of judge matters little here",
                Some(share) if share < TRIFLING_SHARE => "The choice of judge matters here, though no judge is better throughout",
                _ => "The choice of judge matters here, so compare scores only within one jury",
            };
            format!("{verdict}: the judges' own totals run from {low:.1} to {high:.1}.")
        }
        _ => "With fewer than two judges, nothing can be said about how much the choice of judge matters.".into(),
    };
    let effort = it.variance_tasks.zip(it.variance_judges).map(|(tasks, judges)| match tasks - judges {
        TRIFLING_SHARE.. => "Tasks differ more than judges do, so more tasks would steady the score more than more judges would.",
        gap if gap > -TRIFLING_SHARE => "More tasks and more judges would both steady the score.",
        _ => "Judges differ more than tasks do, so more judges would steady the score more than more tasks would.",
    });
    let order = it.position_effect_low.zip(it.position_effect_high).map(|(low, high)| {
        match low > 0.0 || high < 0.0 {
            true => "A tool's place in the list changes how often it is chosen.",
            false => "A tool's place in the list has no effect that these tasks can show.",
        }
    });
    let subject = if is_one_of_several { name(&case.name).own(": ") } else { Line::default() };
    [subject.own(spread)].into_iter().chain(effort.into_iter().chain(order).map(own)).collect()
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
            format!("Two judges choose alike on {agreement:.1}% of tasks. Krippendorff's alpha, which is 1 for full agreement and 0 for chance, is {choice} on the choice and {outcome} on being right.")
        }),
        it.effective_judges.map(|judges| format!("Allowing for the mistakes that they share, the {} judges tell as much as {judges:.1} independent ones would.", it.judges)),
        it.variance_tasks.map(|tasks| {
            format!("Of the variance in being right, {tasks:.1}% is due to the task, {}% to the judge, and {}% to particular judges failing on particular tasks.", shown(it.variance_judges, 1), shown(it.variance_interplay, 1))
        }),
        it.position_effect.map(|_| {
            format!("Listing a tool last instead of first changes how often it is chosen by {} points.", ranged(it.position_effect, it.position_effect_low, it.position_effect_high))
        }),
    ];
    lines.into_iter().flatten().collect()
}
