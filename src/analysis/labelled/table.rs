//! CSV as spreadsheets save it.

use std::path::Path;

use serde_json::{Map, Value};

use crate::base::{About, Error, Result, document, files, text};

pub struct Table<const N: usize> {
    name: String,
    /// Each row's line, and its cells in the order that was asked for.
    pub rows: Vec<(u64, [String; N])>,
}

impl<const N: usize> Table<N> {
    /// A column may go by several names, with spaces between. The first `required` ones have to be there.
    pub fn read(path: &Path, columns: [&str; N], required: usize) -> Result<Self> {
        let content = document::decode(files::read(path)?).about(path.display())?;
        let rows = parse(&content, columns, required).about(path.display())?;
        Ok(Self { name: path.display().to_string(), rows })
    }

    pub fn error(&self, line: u64, cause: impl std::fmt::Display) -> Error {
        Error::input(format!("line {line}: {cause}")).about(&self.name)
    }

    /// A cell that holds a JSON object, or nothing.
    pub fn object(&self, line: u64, cell: &str) -> Result<Option<Map<String, Value>>> {
        let parsed =
            Some(cell).filter(|cell| !cell.trim().is_empty()).map(serde_json::from_str).transpose();
        parsed.map_err(|_| {
            self.error(line, "the arguments are not a JSON object")
                .fix(r#"write them like {"city": "Oslo"}"#)
        })
    }
}

fn parse<const N: usize>(
    content: &str,
    columns: [&str; N],
    required: usize,
) -> Result<Vec<(u64, [String; N])>> {
    let is_preamble =
        |line: &&str| line.trim().is_empty() || line.starts_with('#') || line.starts_with("sep=");
    let preamble: Vec<_> = content.split_inclusive('\n').take_while(is_preamble).collect();
    let content = &content[preamble.concat().len()..];
    let first = content.lines().next().unwrap_or_default();
    let delimiter =
        [b';', b'\t', b','].into_iter().max_by_key(|mark| first.matches(char::from(*mark)).count());
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter.unwrap_or(b','))
        .has_headers(false)
        .flexible(true)
        .from_reader(content.as_bytes());
    let mut records =
        reader.into_records().map(|record| record.map_err(|error| Error::input(error.to_string())));

    let headings = records.next().transpose()?.unwrap_or_default();
    let place = |names: &str| {
        headings.iter().position(|heading| {
            text::words::is_among(&heading.trim().trim_matches('"').to_lowercase(), names)
        })
    };
    let places = columns.map(place);
    let usual = columns.map(|names| names.split(' ').next().unwrap_or_default());
    if let Some(lacking) = places[..required].iter().position(Option::is_none) {
        return Err(Error::input(format!("has no column `{}`", usual[lacking]))
            .fix(format!("start it with the line {}", usual.join(","))));
    }
    let mut rows = Vec::new();
    for record in records {
        let record = record?;
        let line = record.position().map_or(0, csv::Position::line) + preamble.len() as u64;
        let is_cut = places[..required].iter().flatten().any(|place| *place >= record.len());
        if record.iter().all(|cell| cell.trim().is_empty())
            || (is_cut && record[0].starts_with('#'))
        {
            continue;
        }
        if is_cut || record.iter().skip(headings.len()).any(|cell| !cell.trim().is_empty()) {
            let cells = text::count(record.len(), "cell");
            let cause = format!(
                "line {line}: has {cells}, under {}",
                text::count(headings.len(), "heading")
            );
            return Err(Error::input(cause)
                .fix("give every cell, and put quotes around one that holds a comma"));
        }
        let cell = |place: Option<usize>| place.and_then(|at| record.get(at)).unwrap_or_default();
        rows.push((line, places.map(|place| cell(place).to_owned())));
    }
    if rows.is_empty() {
        Err(Error::input("has no rows").fix("add some below the headings"))
    } else {
        Ok(rows)
    }
}
