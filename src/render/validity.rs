//! The validity study, for the terminal.

use super::style::label;
use super::tables::table;
use crate::score::statistics::mean;
use crate::text::count;
use crate::validity::{Change, Study, Summary};

pub fn summary(study: &Study) -> String {
    let all = study.surfaces.len();
    let intact = mean(study.surfaces.iter().map(|surface| surface.intact)).unwrap_or(0.0);
    let row = |summary: &Summary| {
        let cells = |Change { mean, highest, lowered }: &Change| {
            [format!("{mean:+.1}"), format!("{highest:+.1}"), format!("{lowered} of {all}")]
        };
        let ([a, b, c], [d, e, f]) = (cells(&summary.frozen), cells(&summary.fresh));
        [label(summary.damage), a, b, c, d, e, f]
    };
    let headings =
        ["damage", "frozen suite", "highest", "lowered", "fresh suite", "highest", "lowered"];
    let table = table(headings, study.damages.iter().map(row).collect());
    format!(
        "{}, with a mean score of {intact:.1} intact. The mean change:\n\n{table}",
        count(all, "surface")
    )
}
