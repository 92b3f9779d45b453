//! An issue that contests a score, in Markdown. No text of a report reaches its commands.

use serde_json::json;

use super::comparison::{meaning, rows, setting, tally};
use super::markdown::{code, table};
use super::style::{difference, figure, label};
use crate::report::Stored;
use crate::report::compare::{Comparison, Flip};

/// These keep it within the 65,536 characters of a GitHub issue.
const MOST_TASKS: usize = 20;
const MOST_ROWS: usize = 25;

const COMMANDS: &str = "## To reproduce

Attach both reports, as `contested.json` and `mine.json`. They hold the tool listing whole.

```sh
tooljury verify contested.json mine.json    # the arithmetic, with no key or model
tooljury compare contested.json mine.json
tooljury rerun contested.json --out yours.json    # the same tools and tasks, with your default jury
```

Hosted models do not repeat themselves exactly, so expect a rerun to land near a score, not on it.
";

/// `verified` says for each report whether its figures recompute.
pub fn issue(comparison: &Comparison, reports: [&Stored; 2], verified: [bool; 2]) -> String {
    let subject = code(&comparison.a.sources, 80);
    let mut text = format!("# Contested score: {subject}\n\n{}\n\n", meaning(comparison));
    if !comparison.comparable {
        text += &format!("The scores are not comparable: {}.\n\n", comparison.reasons.join("; "));
    }
    let of_both =
        |name: &str, cell: fn(&Stored) -> String| [name.into(), cell(reports[0]), cell(reports[1])];
    let facts = rows(&comparison.a, &comparison.b).into_iter().chain([
        of_both("scanner", |it| it.report.scanner.to_string()),
        of_both("rubric, ruleset", |it| {
            format!("{}, {}", it.report.rubric.version, it.report.rubric.ruleset)
        }),
        of_both("surface hash", |it| it.report.surface.hash.clone()),
        of_both("suite hash", |it| it.report.suite.hash.clone()),
        of_both("fingerprint", |it| it.report.jury.fingerprint.clone()),
        of_both("trim, repeats", |it| {
            format!("{}, {}", it.report.jury.trim, it.report.jury.repeats)
        }),
    ]);
    let [a, b] = verified.map(|is_verified| if is_verified { "yes" } else { "**no**" }.to_owned());
    let facts = facts.map(|[name, a, b]| [name, code(&a, 80), code(&b, 80)]);
    text += &table(["", "Contested", "Mine"], facts.chain([["verifies".into(), a, b]]));

    for (side, stored) in ["The contested jury", "My jury"].into_iter().zip(reports) {
        let judges = stored.report.jury.judges.iter().take(MOST_ROWS).map(|judge| {
            let figures = stored.report.score.judges.iter().find(|figures| figures.id == judge.id);
            let total = figures.map(|it| {
                format!("{} {}", it.total.map_or("-".into(), figure), label(it.standing))
            });
            let model = format!("{} {} ({})", judge.provider, judge.model, judge.protocol);
            let (served, settings) = (judge.served_models.join(", "), json!(judge.settings));
            let cells = [&judge.id, &model, &served, &settings.to_string()];
            let [id, model, served, settings] = cells.map(|cell| code(cell, 100));
            [id, model, served, settings, total.unwrap_or_default()]
        });
        text += &format!("\n## {side}\n\n");
        text += &table(["Judge", "Model", "Served", "Settings", "Total"], judges);
    }
    if !comparison.configuration.is_empty() {
        let rows = comparison.configuration.iter().take(MOST_ROWS);
        let rows =
            rows.map(|it| [&it.what, &setting(&it.a), &setting(&it.b)].map(|cell| code(cell, 80)));
        text +=
            &format!("\n## How the juries differ\n\n{}", table(["", "Contested", "Mine"], rows));
    }

    text += "\n## Disputed tasks\n\n";
    match &comparison.paired {
        None => text += "The reports have no task in common.\n",
        Some(paired) => {
            let (change, flipped) = (difference(&paired.difference), paired.flipped.len());
            text += &format!("On the common tasks: {change}. Tasks that flipped: {flipped}.\n");
            let row = |flip: &Flip| {
                let expected = flip.expected.as_deref().unwrap_or("(no call)");
                let [a, b] = flip.answers.each_ref().map(tally);
                [&flip.task, &flip.request, expected, &a, &b].map(|cell| code(cell, 200))
            };
            if flipped > 0 {
                let rows = paired.flipped.iter().take(MOST_TASKS).map(row);
                text += &format!(
                    "\n{}",
                    table(["Task", "Request", "Expected", "Contested", "Mine"], rows)
                );
            }
        }
    }
    format!(
        "{text}\n## Why I contest it\n\n<!-- Say which tasks or judges you think are wrong, and why. -->\n\n{COMMANDS}"
    )
}
