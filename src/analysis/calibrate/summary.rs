//! A calibration, for the terminal.

use super::published::Disagreement;
use super::{Calibration, Row};
use crate::analysis::study::Accuracy;
use crate::analysis::study::sheet::ranged;
use crate::base::text::count;
use crate::render::style::{foreign, label};
use crate::render::tables::table;

pub fn text(calibration: &Calibration) -> String {
    let cell = |accuracy: Option<Accuracy>| {
        accuracy.map_or("-".into(), |it| {
            ranged(Some(it.value), Some(it.interval[0]), Some(it.interval[1]))
        })
    };
    let row = |row: &Row| {
        let standing = row.standing.map(label).unwrap_or_default();
        let [selection, arguments, restraint] =
            [row.selection, row.arguments, row.restraint].map(cell);
        [row.id.clone(), selection, arguments, restraint, row.missing.to_string(), standing]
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
        let row = |it: &Disagreement| {
            let theirs = if it.published { "right" } else { "wrong" };
            [it.judge.clone(), it.item.clone(), theirs.into(), label(it.outcome), it.reason.clone()]
        };
        if !check.differences.is_empty() {
            let rows = check.differences.iter().take(40).map(row).collect();
            text += &table(["judge", "item", "published", "ours", "why"], rows);
        }
    }
    text
}
