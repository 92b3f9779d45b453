//! The searchable list of tools, which opens into tasks and ballots.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;
use maud::{Markup, html};
use serde_json::{Value, json};
use similar::ChangeTag;

use super::ReportIndex;
use super::index::NO_CALL;
use crate::base::text::count;
use crate::jury::{Ballot, Outcome};
use crate::render::sheet::html::Foreign;
use crate::render::sheet::{Block, Line, Section, Tone, gauge, name, own, tag};
use crate::render::style::label;
use crate::render::{defects, questions, suggestions};
use crate::report::suggestion::{Suggestion, Verdict};
use crate::score::ToolScore;
use crate::suite::{Task, View};
use crate::surface::Tool;

pub fn section(index: &ReportIndex) -> Section {
    let report = index.report;
    let last_first = report.surface.tools.iter().enumerate().rev();
    let declared: HashMap<_, _> = last_first.map(|(at, tool)| (tool.name(), (at, tool))).collect();
    let suggested = report.suggestions.iter().into_group_map_by(|suggestion| &*suggestion.tool);
    let list = html! {
        form.controls hidden {
            input type="search" aria-label="Search tools" placeholder="Search names, descriptions and rules (/)";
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
    Section::new("Tools", [Block::Page(list)])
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
        details.tool id=(index.anchor(name)) data-position=(position) data-flawed[has_mistakes(index, name)] {
            summary {
                code.searched { (Foreign(&tool.name)) }
                @for (heading, cell) in headings(index).into_iter().skip(1).zip(cells) {
                    @if heading.is_empty() { span {} } @else { span data-label=(heading) { (cell) } }
                }
            }
            div {
                p.prose.searched { (Foreign(declaration.description())) }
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

fn no_call_row(index: &ReportIndex) -> Markup {
    html! {
        @if !index.tasks(None).is_empty() && !index.report.score.screening {
            details.tool id=(index.anchor(None)) data-position=(index.report.surface.tools.len()) data-flawed[has_mistakes(index, None)] {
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
        pre {
            @for (change, line) in suggestions::changed_lines(suggestion, tool) {
                @match change {
                    ChangeTag::Delete => del { (Foreign(&line)) },
                    ChangeTag::Insert => ins { (Foreign(&line)) },
                    ChangeTag::Equal => div { (Foreign(&line)) },
                }
            }
        }
    }
}

fn tasks(index: &ReportIndex, tool: Option<&str>) -> Markup {
    let tasks = index.tasks(tool);
    html! {
        @if !index.report.is_check() { h3 { (count(tasks.len(), "task")) } }
        @for task in tasks {
            @let (right, all) = index.tally(task);
            @let tone = if all == 0 { Tone::Quiet } else { Tone::of(100.0 * right as f64 / all as f64) };
            @let open = index.unsettled.get(&*task.id).copied();
            @let standing = open.map_or(tag(format!("{right} of {all}"), tone), |_| tag("unsettled", Tone::Poor));
            details.task {
                summary { (standing) " " (Foreign(&task.request)) }
                p.note { (expectation(task, index.report.is_screening())) }
                @if let Some(open) = open { p.note { (questions::consequence(open)) } }
                (answers(index, task))
            }
        }
    }
}

fn call(tool: Option<&str>, arguments: Option<&serde_json::Map<String, Value>>) -> Line {
    match (tool, arguments) {
        (None, _) => own("no call"),
        (Some(tool), None) => name(tool),
        (Some(tool), Some(arguments)) => name(format!("{tool} {}", json!(arguments))),
    }
}

fn expectation(task: &Task, is_screening: bool) -> Line {
    let answers = task.expect.answers();
    let answers = answers.map(|(tool, arguments)| call(tool, arguments.filter(|_| !is_screening)));
    let answers = answers.reduce(|all, next| all.own(" or ").then(next)).unwrap_or_default();
    let answers = match task.expect.free.is_empty() {
        true => answers,
        false => answers.own(", with any value for ").names(&task.expect.free, 8),
    };
    own("Task ").name(&task.id).own(" expects ").then(answers).own(match task.view {
        View::Full => ".",
        View::Names => ". The judges saw names alone.",
        View::Descriptions => {
            ". The judges saw descriptions alone, and none that only restates its name."
        }
    })
}

/// Judges who answered alike share a row.
fn answers(index: &ReportIndex, task: &Task) -> Block {
    let mut alike = IndexMap::<_, Vec<&Ballot>>::new();
    for it in index.ballots(task) {
        let answer =
            json!([it.outcome, it.tool, it.arguments, it.reason, it.text, it.ranked]).to_string();
        alike.entry(answer).or_default().push(it);
    }
    let row = |ballots: Vec<&Ballot>| {
        let first = ballots[0];
        let judges = ballots.iter().chunk_by(|ballot| (&ballot.judge, index.is_kept(ballot)));
        let judges = judges.into_iter().map(|((judge, is_kept), repeats)| {
            let times =
                Some(repeats.count()).filter(|times| *times > 1).map(|times| format!(" ×{times}"));
            name(judge).own(times.unwrap_or_default()).own(if is_kept { "" } else { " (not kept)" })
        });
        let tone = match first.outcome {
            Outcome::Right => Tone::Good,
            Outcome::WrongArguments => Tone::Fair,
            Outcome::Unscored => Tone::Quiet,
            _ => Tone::Poor,
        };
        let mut answer = match first.outcome {
            Outcome::Unscored | Outcome::Malformed => Line::default(),
            _ if let Some(ranked @ [_, ..]) = first.ranked.as_deref() => {
                Line::default().names(ranked, ranked.len())
            }
            _ => call(first.tool.as_deref(), first.arguments.as_ref()),
        };
        if let Some(said) = &first.text {
            answer = answer.own(" “").quote(said).own("”");
        }
        let reason = first.reason.as_deref().unwrap_or_default();
        let outcome = tag(label(first.outcome).replace('-', " "), tone).own(" ").quote(reason);
        [judges.reduce(|all, next| all.own(", ").then(next)).unwrap_or_default(), answer, outcome]
    };
    Block::table(["Judges", "Gave", "Outcome"], alike.into_values().map(row))
}
