//! The client that showed the tools, its search, and the other servers beside them.

use itertools::Itertools;

use super::sheet::{Block, Line, Section, gauge, name, own, plain, quote};
use super::style::figure;
use super::tables;
use crate::base::text::count;
use crate::report::Report;
use crate::score::{Crossing, ToolScore};

const CROSSINGS: usize = 5;

pub(super) fn section(report: &Report) -> Section {
    let (setting, score) = (&report.setting, &report.score);
    let mut blocks = Vec::new();
    if let Some(client) = &setting.client {
        let shown = own("The tools were taken as they are shown by ").quote(&client.title);
        let version = if client.client_version.is_empty() {
            Line::default()
        } else {
            own(" (").quote(&client.client_version).own(")")
        };
        blocks.push(Block::Text(shown.then(version).own(".")));
    }
    if let Some(it) = score.retrieval {
        blocks.push(Block::Text(own(format!(
            "The right tool was loaded in {:.1}% of {}.",
            it.found,
            count(it.ballots, "ballot")
        ))));
        let rows = [
            ("never searched", it.never_searched),
            ("searched, and did not find it", it.not_found),
            ("found it, and did not choose it", it.not_chosen),
        ];
        blocks.push(Block::table(
            ["The judge", "Misses"],
            rows.map(|(how, ballots)| [own(how), own(ballots)]),
        ));
        blocks.extend(is_approximate(report).then(|| Block::Note(own(APPROXIMATE))));
    }
    if let Some(it) = &score.beside {
        let share =
            |share: Option<f64>| share.map_or("not measured".into(), |it| format!("{it:.1}%"));
        blocks.push(Block::Text(own(format!(
            "Beside them stood {} of other servers, whose listings the report holds. Calls lost to those: {}. Calls taken from them: {}.",
            count(setting.beside.len(), "tool"), share(it.lost), share(it.taken)
        ))));
        let row = |it: &Crossing| [name(&it.expected), name(&it.chosen), own(it.ballots)];
        let rows =
            it.lost_calls.iter().take(CROSSINGS).chain(it.taken_calls.iter().take(CROSSINGS));
        blocks.push(Block::table(["Expected", "Called", "Ballots"], rows.map(row)));
    }
    Section::new("Client and other servers", blocks)
}

const APPROXIMATE: &str =
    "This search is an approximation: the real client ranks tools in its own way.";

fn is_approximate(report: &Report) -> bool {
    let search = report.setting.client.as_ref().and_then(|it| it.search.as_ref());
    report.score.retrieval.is_some() && search.is_some_and(|it| it.is_approximate)
}

/// Reports on one suite, the weakest first.
pub fn table(reports: &[Report]) -> String {
    let value = |report: &Report| report.score.value.unwrap_or(0.0);
    let row = |report: &Report| {
        let (score, title) = (&report.score, report.setting.client.as_ref().map(|it| &it.title));
        let [selection, arguments, _, declaration] =
            score.categories.named().map(|(category, it)| {
                own(it
                    .value
                    .filter(|_| !score.screening || category == "declaration")
                    .map_or("–".into(), figure))
            });
        let mark = if is_approximate(report) { "*" } else { "" };
        let weakest = score
            .tools
            .iter()
            .filter(|it| it.has_mistakes() && !score.screening)
            .min_by(ToolScore::worst_first);
        [
            title.map_or(own("as declared"), quote),
            own(tables::score(score.value, score.screening)),
            selection,
            arguments,
            declaration,
            gauge(score.retrieval.map(|it| it.found), None, "–").own(mark),
            weakest.map_or(own("–"), |it| name(&it.name)),
        ]
    };
    let rows = reports.iter().sorted_by(|a, b| value(a).total_cmp(&value(b))).map(row);
    let headings =
        ["Client", "Score", "Selection", "Arguments", "Declaration", "Found", "Weakest tool"];
    let note = reports.iter().any(is_approximate).then(|| format!("* {APPROXIMATE}\n"));
    format!(
        "{}\n{}",
        plain::block(&Block::table(headings, rows)).trim_end(),
        note.unwrap_or_default()
    )
}
