//! Tidy tables for R, pandas and spreadsheets.

use serde_json::Value;

use crate::base::text;

/// Each row is an object with the keys of the first. `None` without a row.
pub fn table(rows: impl IntoIterator<Item = Value>) -> Option<Vec<u8>> {
    let mut rows = rows.into_iter().peekable();
    let headings: Vec<_> = rows.peek()?.as_object()?.keys().cloned().collect();
    let rows =
        rows.map(|mut row| Vec::from_iter(headings.iter().map(|heading| row[heading].take())));
    Some(with_headings(headings.iter().map(String::as_str), rows).into_bytes())
}

/// Null is an empty cell.
pub fn with_headings<'a>(
    headings: impl Iterator<Item = &'a str>,
    rows: impl Iterator<Item = impl AsRef<[Value]>>,
) -> String {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    let records = rows.map(|row| Vec::from_iter(row.as_ref().iter().map(cell)));
    for record in [headings.map(String::from).collect()].into_iter().chain(records) {
        writer.write_record(record).expect("each row is as long as the headings");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
}

/// A spreadsheet runs text that starts like a formula, unless an apostrophe stands before it.
fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{}", text::inert(text))
        }
        Value::String(text) => text::inert(text),
        other => text::inert(&other.to_string()),
    }
}
