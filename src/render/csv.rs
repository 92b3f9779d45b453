//! Tidy tables for R, pandas and spreadsheets.

use serde_json::Value;

use crate::text;

/// Each row is an object with the keys of the first. Null is an empty cell. `None` without a row.
pub fn table(rows: impl IntoIterator<Item = Value>) -> Option<Vec<u8>> {
    let mut rows = rows.into_iter().peekable();
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    let headings: Vec<_> = rows.peek()?.as_object()?.keys().cloned().collect();
    writer.write_record(&headings).ok()?;
    for row in rows {
        writer.write_record(headings.iter().map(|heading| cell(&row[heading]))).ok()?;
    }
    writer.into_inner().ok()
}

/// A spreadsheet runs text that starts like a formula, unless an apostrophe stands before it.
fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{}", text::inert(text))
        }
        Value::String(text) => text::inert(text),
        other => other.to_string(),
    }
}
