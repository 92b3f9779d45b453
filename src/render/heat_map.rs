//! A grid of shares, for a page.

use maud::{Markup, html};

use super::sheet::html::Foreign;
use super::sheet::{Line, Tone};
use crate::base::text;

pub struct Cell {
    /// In percent.
    pub share: f64,
    pub tone: Tone,
    /// Untrusted.
    pub title: String,
}

pub fn grid(label: &str, columns: &[&str], rows: Vec<(Line, Vec<Option<Cell>>)>) -> Markup {
    html! {
        @if !rows.is_empty() {
            div.heat tabindex="0" role="region" aria-label=(label) {
                table {
                    thead { tr { th {} @for column in columns { th scope="col" { span { (Foreign(column)) } } } } }
                    tbody {
                        @for (heading, cells) in rows {
                            tr {
                                th scope="row" { (heading) }
                                @for cell in cells {
                                    @if let Some(Cell { share, tone, title }) = cell {
                                        td.(tone.class()) style=(format!("--share:{share:.0}%")) title=(text::inert(&title)) { (format!("{share:.0}")) }
                                    } @else { td {} }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}
