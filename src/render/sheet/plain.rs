//! A sheet for the terminal.

use itertools::Itertools;

use super::{Block, Line, Mark, Section, Sheet, Span};
use crate::render::diff;
use crate::render::style::{BOLD, CAUTION, DIM, foreign, of_tone, paint};
use crate::render::tables::table_of;

pub fn text(sheet: &Sheet) -> String {
    let mut text = format!("{}: {}\n", sheet.kind, foreign(&sheet.subject, 100));
    if let Some(Mark { grade, figure, caveat, tone }) = &sheet.mark {
        let caveat = caveat.map(|caveat| paint(CAUTION, format!("  {caveat}"))).unwrap_or_default();
        let mark = paint(of_tone(*tone).bold(), format!("{grade}  {figure}"));
        text += &format!("\n  {mark}{caveat}\n\n");
    }
    text.extend(sheet.lead.iter().map(|it| line(it) + "\n"));
    let shown = sheet.sections.iter().filter(|section| !section.is_aside).map(section);
    text.extend(
        shown.filter(|lines| !lines.is_empty()).map(|lines| format!("\n{}\n", lines.join("\n"))),
    );
    text
}

/// Its lines, or none where it has nothing that a terminal can show.
pub fn section(section: &Section) -> Vec<String> {
    if section.blocks.first().is_none_or(|first| matches!(first, Block::Page(_))) {
        return Vec::new();
    }
    let body = section.blocks.iter().map(block).join("");
    [paint(BOLD, &section.title)]
        .into_iter()
        .chain(body.lines().map(|line| format!("  {line}")))
        .collect()
}

pub fn block(block: &Block) -> String {
    match block {
        Block::Text(text) => line(text) + "\n",
        Block::Note(text) => paint(DIM, line(text)) + "\n",
        Block::List(items) => items.iter().map(|item| format!("- {}\n", line(item))).collect(),
        Block::Steps(steps) => {
            let step = |([what, how], number): (&[Line; 2], usize)| {
                format!("{number}. {}\n   {}\n", line(what), paint(DIM, line(how)))
            };
            steps.iter().zip(1..).map(step).collect()
        }
        Block::Table(headings, rows) => {
            let rows = rows.iter().map(|row| row.iter().map(line).collect()).collect_vec();
            table_of(headings, &rows, 100)
        }
        Block::Commands(commands) => format!("{commands}\n"),
        Block::Diff(lines) => lines.iter().cloned().map(diff::line).collect(),
        Block::Page(_) => String::new(),
    }
}

pub fn line(line: &Line) -> String {
    let span = |span: &Span| match span {
        Span::Own(words) | Span::Tag(words, _) => words.clone(),
        Span::Name(untrusted)
        | Span::Quote(untrusted)
        | Span::Remark(untrusted)
        | Span::Link(untrusted, _) => foreign(untrusted, 400),
        Span::Gauge(..) => String::new(),
    };
    line.0.iter().map(span).collect()
}
