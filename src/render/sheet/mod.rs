//! What a report says, apart from how it looks. Each kind of report builds one sheet, and each
//! format knows how to keep a sheet's untrusted text inert.

pub mod html;
pub mod markdown;
pub mod plain;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::Markup;
use similar::ChangeTag;

pub struct Sheet {
    /// What sort of document it is.
    pub kind: &'static str,
    /// Untrusted.
    pub subject: String,
    pub mark: Option<Mark>,
    /// What stands beside the mark.
    pub lead: Vec<Line>,
    pub sections: Vec<Section>,
}

/// A result in a few characters. None of it is untrusted.
pub struct Mark {
    pub grade: String,
    pub figure: String,
    /// Such as `provisional`.
    pub caveat: Option<&'static str>,
    pub tone: Tone,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Good,
    Fair,
    Poor,
    Quiet,
}

pub struct Section {
    pub title: String,
    pub blocks: Vec<Block>,
    /// Left out of the terminal, and folded away in Markdown.
    pub is_aside: bool,
}

pub enum Block {
    Text(Line),
    Note(Line),
    List(Vec<Line>),
    /// Numbered, each with a second line.
    Steps(Vec<[Line; 2]>),
    Table(Vec<&'static str>, Vec<Vec<Line>>),
    /// Anything untrusted in them has to be quoted and made inert first.
    Commands(String),
    /// Untrusted lines, each with its sign.
    Diff(Vec<(ChangeTag, String)>),
    /// A part that only a page can show.
    Page(Markup),
}

#[derive(Clone, Default)]
pub struct Line(Vec<Span>);

#[derive(Clone)]
enum Span {
    /// Our own words, in which backticks mark code.
    Own(String),
    /// An untrusted identifier or value.
    Name(String),
    /// Untrusted prose.
    Quote(String),
    /// A sentence of ours that a report holds, and so untrusted. Backticks in it mark code.
    Remark(String),
    Tag(String, Tone),
    /// From 0 to 100. Only a page draws it.
    Gauge(f64, Option<[f64; 2]>, Tone),
    /// An untrusted label, and an address of our own.
    Link(String, String),
}

pub fn own(words: impl ToString) -> Line {
    Line::default().own(words)
}

pub fn name(untrusted: impl ToString) -> Line {
    Line::default().name(untrusted)
}

pub fn quote(untrusted: impl ToString) -> Line {
    Line::default().quote(untrusted)
}

pub fn remark(untrusted: impl ToString) -> Line {
    Line::default().remark(untrusted)
}

pub fn tag(words: impl ToString, tone: Tone) -> Line {
    Line::default().tag(words, tone)
}

pub fn link(untrusted: impl ToString, address: String) -> Line {
    Line(vec![Span::Link(untrusted.to_string(), address)])
}

/// A score with its bar, or `absent`.
pub fn gauge(value: Option<f64>, range: Option<[f64; 2]>, absent: &str) -> Line {
    let Some(value) = value else { return tag(absent, Tone::Quiet) };
    let line =
        Line(vec![Span::Gauge(value, range, Tone::of(value))]).own(super::style::figure(value));
    range.into_iter().fold(line, |line, [low, high]| line.own(format!(" ({low:.1} to {high:.1})")))
}

impl Line {
    pub fn own(self, words: impl ToString) -> Self {
        self.with(Span::Own(words.to_string()))
    }

    pub fn name(self, untrusted: impl ToString) -> Self {
        self.with(Span::Name(untrusted.to_string()))
    }

    pub fn quote(self, untrusted: impl ToString) -> Self {
        self.with(Span::Quote(untrusted.to_string()))
    }

    pub fn remark(self, untrusted: impl ToString) -> Self {
        self.with(Span::Remark(untrusted.to_string()))
    }

    pub fn tag(self, words: impl ToString, tone: Tone) -> Self {
        self.with(Span::Tag(words.to_string(), tone))
    }

    /// The first few, and how many more there are.
    pub fn names(mut self, untrusted: impl IntoIterator<Item: ToString>, most: usize) -> Self {
        let mut names = untrusted.into_iter();
        for (index, name) in names.by_ref().take(most).enumerate() {
            self = self.own(if index > 0 { ", " } else { "" }).name(name);
        }
        match names.count() {
            0 => self,
            more => self.own(format!(" and {more} more")),
        }
    }

    pub fn then(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }

    fn with(mut self, span: Span) -> Self {
        self.0.push(span);
        self
    }
}

impl Mark {
    pub fn out_of_100(grade: String, value: f64) -> Self {
        let figure = format!("{} / 100", super::style::figure(value));
        Self { grade, figure, caveat: None, tone: Tone::of(value) }
    }
}

impl Tone {
    pub fn of(score: f64) -> Self {
        use crate::score::{Grade, rubric};
        match rubric::DEFAULT.grade(score) {
            Grade::A | Grade::B => Self::Good,
            Grade::C | Grade::D => Self::Fair,
            Grade::F => Self::Poor,
        }
    }

    pub fn class(self) -> &'static str {
        ["good", "fair", "poor", "quiet"][self as usize]
    }
}

impl Section {
    pub fn new(title: impl Into<String>, blocks: impl IntoIterator<Item = Block>) -> Self {
        let mut blocks = Vec::from_iter(blocks);
        // A remark on an empty table would be a remark on nothing.
        if blocks.first().is_some_and(Block::is_empty) {
            blocks.clear();
        }
        blocks.retain(|block| !block.is_empty());
        Self { title: title.into(), blocks, is_aside: false }
    }

    /// Each term with its meaning.
    pub fn terms(terms: &[(&str, &str)]) -> Self {
        let rows = terms.iter().map(|(term, meaning)| [own(term), own(meaning)]);
        Self::new("Terms", [Block::table(["Term", "Meaning"], rows)]).aside()
    }

    pub fn aside(self) -> Self {
        Self { is_aside: true, ..self }
    }
}

impl Block {
    pub fn table<const N: usize>(
        headings: [&'static str; N],
        rows: impl IntoIterator<Item = [Line; N]>,
    ) -> Self {
        Self::Table(headings.into(), rows.into_iter().map(Vec::from).collect())
    }

    /// As an image, in which nothing can run.
    pub fn picture(svg: &str, described: &str) -> Self {
        let source = format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg));
        Self::Page(maud::html! { img src=(source) alt=(described); })
    }

    /// Untrusted values, each under a label.
    pub fn facts(facts: impl IntoIterator<Item = (&'static str, String)>) -> Self {
        Self::table(["", ""], facts.into_iter().map(|(label, value)| [own(label), name(value)]))
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::List(items) => items.is_empty(),
            Self::Diff(lines) => lines.is_empty(),
            Self::Steps(steps) => steps.is_empty(),
            Self::Table(_, rows) => rows.is_empty(),
            Self::Page(markup) => markup.0.is_empty(),
            Self::Text(line) | Self::Note(line) => line.0.is_empty(),
            Self::Commands(_) => false,
        }
    }
}
