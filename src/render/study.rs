//! A study and a calibration, for the terminal.

use super::style::{BOLD, foreign, label, paint};
use super::tables::table;
use crate::calibrate::{Calibration, Row};
use crate::score::statistics::mean;
use crate::study::{Accuracy, Findings, JudgeRow, Study, TrimRow};
use crate::text::count;

pub fn summary(study: &Study) -> String {
    let mut sections: Vec<_> = study.cases.iter().map(findings).collect();
    let taus = || study.ranks.iter().filter_map(|row| row.kendall_tau);
    if let Some(tau) = mean(taus()) {
        let lowest = taus().fold(1.0, f64::min);
        sections.push(format!("Rank stability across surfaces: Kendall's tau between two judges is {tau:.2} on average, and {lowest:.2} at the lowest.\n"));
    }
    sections.join("\n")
}

pub(super) fn shown(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

fn ranged(value: Option<f64>, low: Option<f64>, high: Option<f64>) -> String {
    value
        .zip(low.zip(high))
        .map_or("-".into(), |(value, (low, high))| format!("{value:.1} ({low:.1} to {high:.1})"))
}

fn findings(case: &Findings) -> String {
    let it = &case.summary;
    let heading = format!(
        "{}: {}, {}, score {}",
        foreign(&case.name, 80),
        count(it.judges, "judge"),
        count(it.tasks, "task"),
        shown(it.score, 1)
    );
    let judge = |row: &JudgeRow| {
        let noise = row
            .repeat_flips
            .map(|flips| format!("{flips:.1}% flip, ±{}", shown(row.repeat_deviation, 1)));
        let [total, strictness, without] =
            [row.total, row.strictness, row.score_without].map(|value| shown(value, 1));
        let accuracy = ranged(row.accuracy, row.accuracy_low, row.accuracy_high);
        [
            row.judge.clone(),
            total,
            label(row.standing),
            accuracy,
            strictness,
            without,
            noise.unwrap_or("-".into()),
        ]
    };
    let judges = table(
        ["judge", "total", "standing", "accuracy", "strictness", "score without", "repeats"],
        case.judges.iter().map(judge).collect(),
    );
    let trim = |row: &TrimRow| {
        let [size, trimmed, juries] =
            [row.jury_size, row.trimmed, row.juries].map(|number| number.to_string());
        [size, trimmed, juries, format!("{:.1}", row.score), spread(row)]
    };
    let trims = table(
        ["judges", "trimmed", "juries", "score", "range"],
        case.trims.iter().map(trim).collect(),
    );
    let lines: String = figures(case).into_iter().map(|line| line + "\n").collect();
    format!("{}\n\n{judges}\n{trims}\n{lines}", paint(BOLD, heading))
}

pub(super) fn spread(row: &TrimRow) -> String {
    let spread =
        |deviation| format!("{:.1} to {:.1}, deviation {deviation:.2}", row.lowest, row.highest);
    row.deviation.map(spread).unwrap_or_default()
}

pub(super) fn figures(case: &Findings) -> Vec<String> {
    let it = &case.summary;
    let thirds = Vec::from_iter(
        case.positions
            .iter()
            .map(|row| format!("{:.1}% in the {} third", row.selection, row.third)),
    );
    let lines = [
        it.agreement.map(|agreement| {
            let [choice, outcome] = [it.alpha_choice, it.alpha_outcome].map(|alpha| shown(alpha, 3));
            format!("Two judges choose alike on {agreement:.1}% of tasks. Krippendorff's alpha: {choice} on the choice, {outcome} on being right.")
        }),
        it.effective_judges.map(|judges| format!("Effective judges: {judges:.1} of {}.", it.judges)),
        it.variance_tasks.map(|tasks| {
            format!("Variance: {tasks:.1}% tasks, {}% judges, {}% their interplay.", shown(it.variance_judges, 1), shown(it.variance_interplay, 1))
        }),
        (!thirds.is_empty()).then(|| format!("Selection by position: {}.", thirds.join(", "))),
        it.position_effect.map(|_| {
            format!("Within a tool, standing last instead of first changes it by {}.", ranged(it.position_effect, it.position_effect_low, it.position_effect_high))
        }),
    ];
    lines.into_iter().flatten().collect()
}

pub fn calibration(calibration: &Calibration) -> String {
    let cell = |accuracy: Option<Accuracy>| {
        accuracy.map_or("-".into(), |it| {
            ranged(Some(it.value), Some(it.interval[0]), Some(it.interval[1]))
        })
    };
    let row = |row: &Row| {
        let standing = row.standing.map(label).unwrap_or_default();
        [
            row.id.clone(),
            cell(row.selection),
            cell(row.arguments),
            cell(row.restraint),
            row.missing.to_string(),
            standing,
        ]
    };
    let rows = calibration.judges.iter().chain([&calibration.jury]).map(row).collect();
    let mut text = format!(
        "{}: {} that want a call, {} that want none. Accuracy in percent, with its 95% interval.\n\n{}",
        foreign(&calibration.data, 80),
        count(calibration.call_items, "item"),
        calibration.no_call_items,
        table(["judge", "selection", "arguments", "restraint", "missing", "standing"], rows)
    );
    for check in &calibration.published {
        text += &format!(
            "\n{} of {} published `{}` verdicts are ours too.\n",
            check.agreed, check.verdicts, check.category
        );
        let row = |it: &crate::calibrate::Disagreement| {
            [
                it.judge.clone(),
                it.item.clone(),
                if it.published { "right" } else { "wrong" }.into(),
                label(it.outcome),
                it.reason.clone(),
            ]
        };
        if !check.differences.is_empty() {
            text += &table(
                ["judge", "item", "published", "ours", "why"],
                check.differences.iter().take(40).map(row).collect(),
            );
        }
    }
    text
}
