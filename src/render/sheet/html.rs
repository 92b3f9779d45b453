//! A sheet as one page that loads nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, Render, html};
use sha2::{Digest, Sha256};
use similar::ChangeTag;

use super::{Block, Line, Section, Sheet, Span};
use crate::base::text;
use crate::report::page::CARRIED;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// Text from a surface or a model. Its own direction cannot leak into its neighbours.
pub struct Foreign<'a>(pub &'a str);

impl Render for Foreign<'_> {
    fn render(&self) -> Markup {
        let lines = Vec::from_iter(self.0.lines().map(text::inert));
        html! { bdi { (lines.join("\n")) } }
    }
}

/// `report` is the JSON that the page offers to download.
pub fn page(sheet: &Sheet, report: Option<Vec<u8>>) -> String {
    // Should any markup get through, it could still run and load nothing.
    let script = BASE64_STANDARD.encode(Sha256::digest(SCRIPT));
    let policy = format!(
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{script}'; base-uri 'none'; form-action 'none'"
    );
    let sections =
        Vec::from_iter(sheet.sections.iter().filter(|section| !section.blocks.is_empty()));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(policy);
                title { (text::inert(&text::clip(&sheet.subject, 100))) " · " (sheet.kind) }
                link rel="icon" href="data:,";
                style { (PreEscaped(STYLE)) }
            }
            body {
                (header(sheet, report))
                @if sections.len() > 3 {
                    nav aria-label="Sections" {
                        @for section in &sections { a href={ "#" (anchor(section)) } { (section.title) } }
                    }
                }
                main {
                    @for section in &sections {
                        section id=(anchor(section)) {
                            h2 { (section.title) }
                            @for block in &section.blocks { (block) }
                        }
                    }
                }
                footer { "Rendered by tooljury " (env!("CARGO_PKG_VERSION")) ". This page loads nothing." }
                script { (PreEscaped(SCRIPT)) }
            }
        }
    };
    page.into_string() + "\n"
}

fn anchor(section: &Section) -> String {
    text::slug(&section.title)
}

fn header(sheet: &Sheet, report: Option<Vec<u8>>) -> Markup {
    html! {
        header {
            div.top {
                span { (sheet.kind) }
                @if let Some(json) = report {
                    a download="report.json" href={ (CARRIED) (BASE64_STANDARD.encode(json)) } { "Download the report" }
                }
                button #theme type="button" hidden { "Light or dark" }
            }
            h1 { (Foreign(&sheet.subject)) }
            div.hero {
                @if let Some(mark) = &sheet.mark {
                    div.grade.(mark.tone.class()) { (mark.grade) }
                }
                div {
                    @if let Some(mark) = &sheet.mark {
                        p.figure { (mark.figure) @if let Some(caveat) = mark.caveat { " " span.tag.fair { (caveat) } } }
                    }
                    @for line in &sheet.lead { p { (line) } }
                }
            }
        }
    }
}

impl Render for Block {
    fn render(&self) -> Markup {
        match self {
            Self::Text(line) => html! { p { (line) } },
            Self::Note(line) => html! { p.note { (line) } },
            Self::List(items) => html! { ul { @for item in items { li { (item) } } } },
            Self::Steps(steps) => html! {
                ol.steps { @for [what, how] in steps { li { p { (what) } p.note { (how) } } } }
            },
            Self::Table(headings, rows) => html! {
                table {
                    @if headings.iter().any(|heading| !heading.is_empty()) {
                        thead { tr { @for heading in headings { th scope="col" { (heading) } } } }
                    }
                    tbody {
                        @for row in rows {
                            tr { @for (cell, heading) in row.iter().zip(headings) { td data-label=(heading) { span { (cell) } } } }
                        }
                    }
                }
            },
            Self::Commands(commands) => html! { pre { (commands) } },
            Self::Diff(lines) => html! {
                pre {
                    @for (change, line) in lines {
                        @match change {
                            ChangeTag::Delete => del { (Foreign(line)) },
                            ChangeTag::Insert => ins { (Foreign(line)) },
                            ChangeTag::Equal => div { (Foreign(line)) },
                        }
                    }
                }
            },
            Self::Page(markup) => markup.clone(),
        }
    }
}

impl Render for Line {
    fn render(&self) -> Markup {
        html! { @for span in &self.0 { (span) } }
    }
}

impl Render for Span {
    fn render(&self) -> Markup {
        match self {
            Self::Own(words) => html! {
                @for (index, part) in words.split('`').enumerate() {
                    @if index % 2 == 1 { code { (part) } } @else { (part) }
                }
            },
            Self::Name(name) if name.is_empty() => html! {},
            Self::Name(name) => html! { code { (Foreign(name)) } },
            Self::Remark(words) if words.matches('`').count() % 2 == 0 => html! {
                @for (index, part) in words.split('`').enumerate() {
                    @if index % 2 == 1 { code { (Foreign(part)) } } @else { (Foreign(part)) }
                }
            },
            Self::Quote(prose) | Self::Remark(prose) => Foreign(prose).render(),
            Self::Tag(words, tone) => html! { span.tag.(tone.class()) { (words) } },
            Self::Link(label, address) => html! { a href=(address) { (Foreign(label)) } },
            Self::Gauge(value, range, tone) => {
                let [low, high] = range.unwrap_or([0.0, *value]);
                let [value, low, high] = [*value, low, high].map(|it| it.clamp(0.0, 100.0));
                let style = format!("--low:{low:.1}%;--high:{high:.1}%;--value:{value:.1}%");
                html! { span.gauge.(tone.class()).ranged[range.is_some()] style=(style) {} }
            }
        }
    }
}
