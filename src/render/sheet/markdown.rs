//! A sheet for a pull request or a job summary.

use itertools::Itertools;

use super::{Block, Line, Mark, Section, Sheet, Span};
use crate::render::markdown::{code, table_of};

const MOST_ROWS: usize = 30;
/// GitHub takes 65,536 characters in a comment.
const MOST_BYTES: usize = 60_000;

pub fn document(sheet: &Sheet) -> String {
    let mut text = format!("## {}: {}\n\n", sheet.kind, code(&sheet.subject, 100));
    if let Some(Mark { grade, figure, caveat, .. }) = &sheet.mark {
        let caveat = caveat.map(|caveat| format!(" ({caveat})")).unwrap_or_default();
        text += &format!("### {grade} · {figure}{caveat}\n\n");
    }
    text.extend(sheet.lead.iter().map(|it| line(it) + "\n\n"));
    for (title, body) in sheet.sections.iter().filter_map(|it| Some((&it.title, section(it)?))) {
        let fits = text.len() + body.len() <= MOST_BYTES;
        text += &if fits { body } else { format!("“{title}” is left out for its length.\n\n") };
    }
    text.trim_end().to_owned() + "\n"
}

fn section(section: &Section) -> Option<String> {
    if matches!(section.blocks.first()?, Block::Page(_)) {
        return None;
    }
    let (title, body) = (&section.title, section.blocks.iter().filter_map(block).join("\n"));
    Some(match section.is_aside {
        true => format!("<details><summary>{title}</summary>\n\n{body}\n</details>\n\n"),
        false => format!("### {title}\n\n{body}\n"),
    })
}

fn block(block: &Block) -> Option<String> {
    let more = |all: usize| match all.saturating_sub(MOST_ROWS) {
        0 => String::new(),
        more => format!("\nAnd {more} more.\n"),
    };
    Some(match block {
        Block::Text(text) | Block::Note(text) => line(text) + "\n",
        Block::List(items) => {
            items.iter().take(MOST_ROWS).map(|item| format!("- {}\n", line(item))).join("")
                + &more(items.len())
        }
        Block::Steps(steps) => {
            let step = |([what, how], number): (&[Line; 2], usize)| {
                format!("{number}. {} {}\n", line(what), line(how))
            };
            steps.iter().take(MOST_ROWS).zip(1..).map(step).join("") + &more(steps.len())
        }
        Block::Table(headings, rows) => {
            let shown = rows.iter().take(MOST_ROWS).map(|row| row.iter().map(line).collect());
            table_of(headings, shown) + &more(rows.len())
        }
        Block::Commands(commands) => format!("```sh\n{commands}\n```\n"),
        Block::Diff(lines) => {
            lines.iter().take(MOST_ROWS).map(|(_, it)| format!("> {}  \n", code(it, 240))).join("")
                + &more(lines.len())
        }
        Block::Page(_) => return None,
    })
}

fn line(line: &Line) -> String {
    let mut text = String::new();
    for span in &line.0 {
        let part = match span {
            Span::Own(words) | Span::Tag(words, _) => words.clone(),
            Span::Name(untrusted) | Span::Link(untrusted, _) => code(untrusted, 120),
            Span::Quote(untrusted) | Span::Remark(untrusted) => code(untrusted, 240),
            Span::Gauge(..) => continue,
        };
        // Two fences that touch would be read as one longer fence.
        if text.ends_with('`') && part.starts_with('`') {
            text.push(' ');
        }
        text += &part;
    }
    text
}
