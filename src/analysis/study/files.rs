//! A study as files: tidy tables, and plots of each case.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Case, Findings, Study};
use crate::render::csv;
use crate::render::plot::{self, Dot};

/// Each file's name and content. No name comes from a report.
pub fn files(study: &Study, cases: &[Case]) -> Vec<(String, Vec<u8>)> {
    let tables = [
        ("ballots", csv::table(cases.iter().flat_map(ballots))),
        ("summary", of_each(study, |case| std::slice::from_ref(&case.summary))),
        ("judges", of_each(study, |case| &case.judges)),
        ("pairs", of_each(study, |case| &case.pairs)),
        ("trims", of_each(study, |case| &case.trims)),
        ("positions", of_each(study, |case| &case.positions)),
        ("ranks", csv::table(study.ranks.iter().map(|row| json!(row)))),
    ];
    let tables =
        tables.into_iter().filter_map(|(name, table)| Some((format!("{name}.csv"), table?)));
    let plots = study.cases.iter().zip(1..).flat_map(|(case, number)| {
        plots(case).into_iter().filter_map(move |(name, svg)| {
            Some((format!("{name}-{number}.svg"), svg?.into_bytes()))
        })
    });
    tables.chain(plots).collect()
}

fn of_each<T: Serialize>(study: &Study, rows: fn(&Findings) -> &[T]) -> Option<Vec<u8>> {
    #[derive(Serialize)]
    struct Named<'a, T> {
        case: &'a str,
        #[serde(flatten)]
        row: &'a T,
    }
    let cases = study.cases.iter();
    csv::table(cases.flat_map(|it| rows(it).iter().map(|row| json!(Named { case: &it.name, row }))))
}

fn ballots(case: &Case) -> impl Iterator<Item = Value> {
    let tasks: HashMap<_, _> = case.suite.tasks.iter().map(|task| (&task.id, task)).collect();
    case.ballots.iter().map(move |ballot| {
        let task = tasks[&ballot.task];
        json!({"case": case.name, "judge": ballot.judge, "task": task.id, "repeat": ballot.repeat, "kind": task.kind,
            "expected": task.expect.tool, "choice": ballot.choice(), "outcome": ballot.outcome, "position": case.position(ballot)})
    })
}

pub(super) fn plots(case: &Findings) -> [(&'static str, Option<String>); 4] {
    let plot = |title: &str, axis: &str, dots: Vec<Dot>| {
        plot::dots(&format!("{title}: {}", case.name), axis, &dots)
    };
    let judges = case.judges.iter().filter_map(|row| {
        let range = [row.accuracy_low?, row.accuracy_high?];
        Some(Dot { label: row.judge.clone(), value: row.accuracy?, range })
    });
    let mut pairs = Vec::from_iter(case.pairs.iter().filter_map(|row| {
        let label = [&row.a, &row.b].map(|judge| crate::base::text::clip(judge, 20)).join(" and ");
        Some(Dot { label, value: row.agreement?, range: [row.agreement?; 2] })
    }));
    pairs.sort_by(|a, b| a.value.total_cmp(&b.value));
    let trims = case.trims.iter().map(|row| Dot {
        label: format!("{} judges, {} off each end", row.jury_size, row.trimmed),
        value: row.score,
        range: [row.lowest, row.highest],
    });
    let positions = case.positions.iter().map(|row| Dot {
        label: format!("{} third", row.third),
        value: row.selection,
        range: [row.selection_low, row.selection_high],
    });
    let trims = plot(
        "Score against trim",
        "score: the mean and range over all such juries",
        trims.collect(),
    );
    let positions =
        plot("Position in the list", "selection (%), with 95% interval", positions.collect());
    [
        ("judges", plot("Accuracy", "right ballots (%), with 95% interval", judges.collect())),
        ("pairs", plot("Agreement", "tasks with the same choice (%), the lowest first", pairs)),
        ("trims", trims),
        ("positions", positions),
    ]
}
