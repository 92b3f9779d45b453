//! A calibration, for the terminal.

use super::study::ranged;
use super::style::{foreign, label};
use super::tables::table;
use crate::calibrate::{Calibration, Row};
use crate::study::Accuracy;
use crate::text::count;

pub fn summary(calibration: &Calibration) -> String {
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
