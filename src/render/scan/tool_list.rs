//! The searchable list of tools, which opens into tasks and ballots.

use std::collections::HashMap;

use itertools::Itertools;
use maud::{Markup, html};

use super::ReportIndex;
use super::index::{NO_CALL, tool_anchor};
use super::task_list::tasks;
use crate::base::Shape;
use crate::base::text::count;
use crate::render::sheet::html::Foreign;
use crate::render::sheet::{Block, Line, Section, Tone, gauge, own, tag};
use crate::render::{defects, suggestions};
use crate::report::suggestion::{Suggestion, Verdict};
use crate::score::ToolScore;
use crate::surface::Tool;

pub fn section(index: &ReportIndex) -> Section {
    let report = index.report;
    let last_first = report.surface.tools.iter().enumerate().rev();
    let declared: HashMap<_, _> = last_first.map(|(at, tool)| (tool.name(), (at, tool))).collect();
    let suggested = report.suggestions.iter().into_group_map_by(|suggestion| &*suggestion.tool);
    let list = html! {
        form.controls hidden {
            input type="search" aria-label="Search tools" placeholder="Search tools, parameters, requests and rules (/)";
            label { input type="checkbox"; @if report.score.screening { " With defects" } @else { " With mistakes" } }
            select aria-label="Order" {
                option value="worst" { "Worst first" }
                option value="declared" { "As declared" }
                option value="name" { "By name" }
            }
            output.note aria-live="polite" {}
        }
        div.columns aria-hidden="true" {
            @for heading in headings(index) { span { (heading) } }
        }
        div {
            @for tool in index.worst_first() {
                @if let Some((position, declaration)) = declared.get(&*tool.name) {
                    (row(index, tool, *position, declaration, suggested.get(&*tool.name).map_or(&[], Vec::as_slice)))
                }
            }
            (no_call_row(index))
        }
    };
    let counts = (!report.is_check()).then(|| {
        own("The figures of a tool and the count beside a task are for the kept judges. The counts in a defect include the trimmed ones.")
    });
    Section::new("Tools", [Block::Page(list)].into_iter().chain(counts.map(Block::Note)))
}

/// A column with no heading stays empty.
fn headings(index: &ReportIndex) -> [&'static str; 5] {
    let score = &index.report.score;
    match (score.screening, score.search, score.agreement) {
        (false, ..) => ["Tool", "Chosen", "Arguments", "Declaration", "Confused with"],
        (true, None, None) => ["Tool", "", "", "Declaration", ""],
        (true, None, Some(_)) => ["Tool", "Agreement", "", "Declaration", ""],
        (true, Some(_), None) => ["Tool", "Found first", "", "Declaration", "Found instead"],
        (true, Some(_), Some(_)) => ["Tool", "Ranked first", "", "Declaration", ""],
    }
}

fn has_mistakes(index: &ReportIndex, tool: Option<&str>) -> bool {
    if index.report.score.screening {
        return tool.is_some_and(|tool| !index.defects(tool).is_empty());
    }
    index.counted_for(tool).any(|ballot| ballot.outcome.is_mistake())
        || index.open_for(tool).next().is_some()
}

fn row(
    index: &ReportIndex,
    tool: &ToolScore,
    position: usize,
    declaration: &Tool,
    suggested: &[&Suggestion],
) -> Markup {
    let (name, found) = (Some(&*tool.name), index.defects(&tool.name));
    let share =
        |value: Option<f64>| if value.is_some() { gauge(value, None, "") } else { own("–") };
    let rivals = Line::default().names(tool.confused_with.iter().map(|rival| &rival.tool), 1);
    let cells = [
        gauge(tool.selection, None, "not tested"),
        share(tool.arguments),
        share(Some(tool.declaration)),
        rivals,
    ];
    html! {
        details.tool id=(tool_anchor(name)) data-position=(position) data-flawed[has_mistakes(index, name)] {
            summary {
                code.searched { (Foreign(&tool.name)) }
                @for (heading, cell) in headings(index).into_iter().skip(1).zip(cells) {
                    @if heading.is_empty() { span {} } @else { span data-label=(heading) { (cell) } }
                }
            }
            div {
                p.prose.searched { (Foreign(declaration.description())) }
                span.searched hidden { (Foreign(&parameters(declaration))) }
                details { summary.note { "The whole declaration" } pre { (Foreign(&format!("{:#}", declaration.json))) } }
                @if !found.is_empty() {
                    h3 { (count(found.len(), "defect")) }
                    span.searched hidden { (Foreign(&found.iter().map(|defect| &defect.rule).unique().join(" "))) }
                    (defects::listed(found, false))
                }
                @for suggestion in suggested { (rewrite(suggestion, declaration)) }
                (tasks(index, name))
            }
        }
    }
}

fn parameters(tool: &Tool) -> String {
    let nested = Shape::of(tool.input_schema()).nested_properties();
    nested
        .iter()
        .map(|(path, shape)| format!("{path} {}", shape.text("description").unwrap_or_default()))
        .join(" ")
}

fn no_call_row(index: &ReportIndex) -> Markup {
    html! {
        @if !index.tasks(None).is_empty() && !index.report.score.screening {
            details.tool id=(tool_anchor(None)) data-position=(index.report.surface.tools.len()) data-flawed[has_mistakes(index, None)] {
                summary {
                    code.searched { (NO_CALL) }
                    span data-label="Restraint" { (gauge(index.report.score.categories.restraint.value, None, "not measured")) }
                }
                div { (tasks(index, None)) }
            }
        }
    }
}

fn rewrite(suggestion: &Suggestion, tool: &Tool) -> Markup {
    let tone = match suggestion.verdict() {
        Some(Verdict::Helps) => Tone::Good,
        Some(Verdict::Harms) => Tone::Poor,
        _ => Tone::Quiet,
    };
    html! {
        h3 { "Suggested change" }
        p { (tag(suggestions::verdict_words(suggestion), tone)) " " (Foreign(&suggestion.hypothesis)) }
        @for line in suggestion.trial.iter().flat_map(suggestions::figures) { p.note { (Foreign(line.trim())) } }
        (Block::Diff(suggestions::changed_lines(suggestion, tool)))
    }
}
