//! Markdown in which untrusted text stays text.

use super::style::foreign;

/// A code span, where nothing is markup, a link or a mention. It may stand in a table.
pub fn code(untrusted: &str, columns: usize) -> String {
    // A backslash before the pipe would undo its escape in some parsers.
    let text = foreign(untrusted, columns).replace("\\|", "\\ |").replace('|', "\\|");
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    if text.is_empty() { text } else { format!("{fence}{pad}{text}{pad}{fence}") }
}

/// The cells are Markdown already.
pub fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    table_of(&headings, rows.into_iter().map(Vec::from))
}

pub fn table_of(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let head = format!("| {} |\n|{}\n", headings.join(" | "), "---|".repeat(headings.len()));
    rows.fold(head, |table, row| format!("{table}| {} |\n", row.join(" | ")))
}

#[cfg(test)]
mod tests {
    #[test]
    fn nothing_closes_a_span_or_a_cell() {
        assert_eq!(super::code("a``\n# b\\|@c", 80), r"``` a`` # b\ \|@c ```");
    }
}
