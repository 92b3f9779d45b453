//! A study, for a page.

use std::collections::HashMap;

use super::heat_map::{self, Cell};
use super::sheet::{Block, Section, Sheet, Tone, gauge, name, own, quote};
use super::study::{figures, shown, spread};
use super::style::label;
use crate::study::{Findings, Study};
use crate::text::{self, count};

const MOST_JUDGES: usize = 40;

pub fn sheet(study: &Study) -> Sheet {
    let number = |index: usize| {
        if study.cases.len() > 1 { format!(" {}", index + 1) } else { String::new() }
    };
    let mut sections = Vec::from_iter(
        study.cases.iter().enumerate().flat_map(|(index, it)| case(it, &number(index))),
    );
    let ranks = study
        .ranks
        .iter()
        .map(|row| [name(&row.a), name(&row.b), own(row.surfaces), own(shown(row.kendall_tau, 2))]);
    sections.push(Section::new(
        "Rank stability",
        [Block::table(["Judge", "Against", "Surfaces", "Kendall's tau"], ranks)],
    ));
    Sheet {
        kind: "Judge study",
        subject: text::list(study.cases.iter().map(|case| &case.name)),
        mark: None,
        lead: vec![own(
            "How much of a score is the judge. Shares are in percent, and ranges are 95% intervals unless they say otherwise.",
        )],
        sections,
    }
}

fn case(case: &Findings, number: &str) -> [Section; 4] {
    let it = &case.summary;
    let size = format!(
        ": {}, {}, score {}.",
        count(it.judges, "judge"),
        count(it.tasks, "task"),
        shown(it.score, 1)
    );
    let judges = case.judges.iter().map(|row| {
        let [total, strictness, without, flips] =
            [row.total, row.strictness, row.score_without, row.repeat_flips]
                .map(|value| own(shown(value, 1)));
        let accuracy =
            gauge(row.accuracy, row.accuracy_low.zip(row.accuracy_high).map(Into::into), "none");
        [name(&row.judge), accuracy, total, own(label(row.standing)), strictness, without, flips]
    });
    let trims = case.trims.iter().map(|row| {
        [
            own(count(row.jury_size, "judge")),
            own(row.trimmed),
            own(row.juries),
            gauge(Some(row.score), None, ""),
            own(spread(row)),
        ]
    });
    let positions = case.positions.iter().map(|row| {
        [
            own(row.third),
            gauge(Some(row.selection), Some([row.selection_low, row.selection_high]), ""),
            own(row.tasks),
        ]
    });
    [
        Section::new(
            format!("Judges{number}"),
            [
                Block::Text(name(&case.name).own(size)),
                Block::List(figures(case).into_iter().map(own).collect()),
                Block::table(
                    [
                        "Judge",
                        "Accuracy",
                        "Total",
                        "Standing",
                        "Strictness",
                        "Score without",
                        "Repeat flips",
                    ],
                    judges,
                ),
            ],
        ),
        Section::new(
            format!("Agreement{number}"),
            [
                agreement(case),
                Block::Note(own("The share of tasks on which two judges chose alike.")),
            ],
        ),
        Section::new(
            format!("Trim{number}"),
            [Block::table(
                ["Jury", "Off each end", "Juries", "Mean score", "Over all such juries"],
                trims,
            )],
        ),
        Section::new(
            format!("Position{number}"),
            [Block::table(["Third of the list", "Selection", "Tasks"], positions)],
        ),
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
            Some(Cell {
                share,
                tone: Tone::of(share),
                title: format!("{a} and {b}, on {}", count(pair.tasks, "task")),
            })
        };
        (quote(a), judges.iter().map(cell).collect())
    };
    Block::Page(heat_map::grid(
        "Agreement",
        &judges,
        judges.iter().filter(|_| judges.len() > 1).map(row).collect(),
    ))
}
