//! The validity study, for the terminal.

use super::{Change, Study, Summary};
use crate::base::text::count;
use crate::render::style::label;
use crate::render::tables::table;
use crate::score::statistics::mean;

pub fn text(study: &Study) -> String {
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
