//! Tables of cases: CSV as spreadsheets save it, and Markdown.

use serde_json::Value;

use super::{Draft, case};
use crate::base::{Error, Result};
use crate::suite::Matcher;

pub struct Row {
    line: u64,
    /// Each under its heading.
    cells: Result<Vec<(String, Value)>, String>,
}

impl Row {
    pub(super) fn draft(self, matcher: &Matcher) -> Draft {
        let place = format!("line {}", self.line);
        match self.cells {
            Ok(cells) => {
                case::draft(place, cells.iter().map(|(heading, it)| (heading, it)), matcher)
            }
            Err(cause) => Draft::of(place, |_| Err(cause)),
        }
    }
}

/// The separator is the one under which some line reads as the headings.
pub fn separated(text: &str) -> Result<Vec<Row>> {
    let with = |separator: &u8| {
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader
            .has_headers(false)
            .flexible(true)
            .delimiter(*separator)
            .from_reader(text.as_bytes());
        rows(reader.into_records().flatten().map(|record| {
            (
                record.position().map_or(0, csv::Position::line),
                record.iter().map(String::from).collect(),
            )
        }))
    };
    b",;\t|".iter().find_map(with).ok_or_else(no_headings)
}

/// Every table of the page that has such headings.
pub fn markdown(text: &str) -> Result<Vec<Row>> {
    let lines = Vec::from_iter((1..).zip(text.lines().map(str::trim)));
    let is_rule = |line: &str| line.contains('-') && line.chars().all(|it| "|:- ".contains(it));
    let tables = lines.split(|(_, line)| !line.contains('|')).filter_map(|table| {
        rows(table.iter().filter(|(_, line)| !is_rule(line)).map(|(at, line)| (*at, cells(line))))
    });
    tables.reduce(|all, next| all.into_iter().chain(next).collect()).ok_or_else(no_headings)
}

fn cells(line: &str) -> Vec<String> {
    let mut characters = line.strip_prefix('|').unwrap_or(line).chars().peekable();
    let (mut cells, mut cell) = (Vec::new(), String::new());
    while let Some(character) = characters.next() {
        match character {
            '\\' => cell.push(characters.next_if(char::is_ascii_punctuation).unwrap_or('\\')),
            '|' => cells.push(std::mem::take(&mut cell)),
            other => cell.push(other),
        }
    }
    cells.into_iter().chain([cell]).collect()
}

fn no_headings() -> Error {
    Error::input("has no row that names a column for the request and one for the tool")
        .fix("start the table with the headings `request`, `tool` and, if you like, `arguments`")
}

/// `None` without headings. Whatever stands above them is a title.
fn rows(lines: impl Iterator<Item = (u64, Vec<String>)>) -> Option<Vec<Row>> {
    let mut lines =
        lines.map(|(at, cells)| (at, Vec::from_iter(cells.iter().map(|it| it.trim().to_owned()))));
    let (headings, needed) =
        lines.find_map(|(_, cells)| case::needed_columns(&cells).map(|it| (cells, it)))?;
    let is_case = |cells: &[String]| {
        let is_comment = cells[0].starts_with('#') && cells[1..].iter().all(String::is_empty);
        cells.iter().any(|cell| !cell.is_empty()) && *cells != headings && !is_comment
    };
    let row = |(line, cells): (u64, Vec<String>)| {
        let cells = if cells.iter().skip(headings.len()).any(|cell| !cell.is_empty()) {
            Err("it has more cells than there are headings; put quotes around a cell that holds the separator".into())
        } else if cells.len() < needed {
            Err("it has no cell for the request or none for the tool; write `none` where no tool should be called".into())
        } else {
            Ok(headings.iter().cloned().zip(cells.into_iter().map(Value::from)).collect())
        };
        Row { line, cells }
    };
    Some(lines.filter(|(_, cells)| is_case(cells)).map(row).collect())
}
