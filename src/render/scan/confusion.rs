//! What the kept judges chose, against what was expected.

use std::cmp::Reverse;

use itertools::Itertools;

use super::ReportIndex;
use super::index::{NO_CALL, tool_anchor};
use crate::jury::Ballot;
use crate::render::heat_map::{self, Cell};
use crate::render::sheet::{Block, Section, Tone, link, own};

const MOST_ROWS: usize = 16;
const MOST_COLUMNS: usize = 22;
const OTHERS: &str = "(others)";

pub fn section(index: &ReportIndex) -> Section {
    let tested = index.worst_first().into_iter().filter(|tool| tool.selection.is_some());
    let tested = tested.sorted_by(|a, b| {
        a.selection.partial_cmp(&b.selection).unwrap_or(std::cmp::Ordering::Equal)
    });
    let all = tested.len();
    let mut columns = tested.take(MOST_ROWS).map(|tool| &*tool.name).collect_vec();
    let cast = |tool| index.counted_for(tool).collect_vec();
    let rows = columns.iter().copied().map(Some).chain([None]).map(|tool| (tool, cast(tool)));
    let rows = rows.filter(|(_, ballots)| !ballots.is_empty()).collect_vec();

    let chosen =
        rows.iter().flat_map(|(_, ballots)| ballots).filter_map(|ballot| ballot.choice()).counts();
    // Beside many tools, the room is better spent on what was chosen instead.
    columns.retain(|tool| all <= MOST_ROWS || chosen.contains_key(tool));
    let rivals =
        chosen.into_iter().filter(|(choice, _)| *choice != NO_CALL && !columns.contains(choice));
    let rivals = rivals.sorted_by_key(|(choice, ballots)| (Reverse(*ballots), *choice));
    columns.extend(rivals.map(|(choice, _)| choice));
    if columns.len() > MOST_COLUMNS {
        columns.truncate(MOST_COLUMNS - 1);
        columns.push(OTHERS);
    }
    columns.push(NO_CALL);

    let row = |(tool, ballots): &(Option<&str>, Vec<&Ballot>)| {
        let expected = tool.unwrap_or(NO_CALL);
        let mut by_column = ballots.iter().into_group_map_by(|ballot| {
            ballot.choice().filter(|choice| columns.contains(choice)).unwrap_or(OTHERS)
        });
        let cell = |column| {
            let here = by_column.remove(column)?;
            let is_right = here.iter().all(|ballot| ballot.outcome.is_right_choice());
            let (votes, all) = (here.len(), ballots.len());
            Some(Cell {
                share: 100.0 * votes as f64 / all as f64,
                tone: if is_right { Tone::Good } else { Tone::Poor },
                title: format!("Expected {expected}, chose {column}: {votes} of {all} ballots"),
            })
        };
        let cells = columns.iter().copied().map(cell).collect();
        (link(expected, format!("#{}", tool_anchor(*tool))), cells)
    };
    let scope = if all > MOST_ROWS {
        format!(" These are the {MOST_ROWS} least chosen of {all} tools.")
    } else {
        String::new()
    };
    let note = own(format!(
        "A row is what a task expected, and a column what the kept judges chose, in percent of the row's ballots.{scope}"
    ));
    let grid = heat_map::grid("Confusion", &columns, rows.iter().map(row).collect());
    Section::new("Confusion", [Block::Page(grid), Block::Note(note)])
}
