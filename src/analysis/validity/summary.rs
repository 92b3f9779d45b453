//! The validity study, for the terminal.

use super::{Accuracy, Change, Prediction, Study, Subject, Summary};
use crate::base::text::count;
use crate::render::style::label;
use crate::render::tables::table;
use crate::score::statistics::mean;

pub fn text(study: &Study) -> String {
    let damages = (!study.damages.is_empty()).then(|| damages(study));
    let prediction = study.prediction.as_ref().map(|it| prediction(study, it));
    Vec::from_iter(damages.into_iter().chain(prediction)).join("\n")
}

fn prediction(study: &Study, it: &Prediction) -> String {
    let row = |subject: &Subject| {
        let Accuracy { generated, independent } = subject.accuracy?;
        let error = format!("{:+.1}", generated - independent);
        Some([subject.name.clone(), format!("{generated:.1}"), format!("{independent:.1}"), error])
    };
    let rows = study.surfaces.iter().filter_map(row).collect();
    let correlation = it.rank_correlation.map_or("undefined".into(), |it| format!("{it:.2}"));
    format!(
        "Accuracy (0.6 × selection + 0.4 × arguments) on generated and on independent requests:\n\n{}\n\
         On {}, the rank correlation is {correlation}, the mean error {:.1} points, and the bias {:+.1}.\n",
        table(["surface", "generated", "independent", "error"], rows),
        count(it.surfaces, "surface"),
        it.mean_error,
        it.bias
    )
}

fn damages(study: &Study) -> String {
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
