//! A tool's tasks on the page, each with what it expects and what the judges gave.

use indexmap::IndexMap;
use itertools::Itertools;
use maud::{Markup, html};
use serde_json::{Value, json};

use super::ReportIndex;
use super::index::anchor;
use crate::base::text::count;
use crate::jury::{Ballot, Outcome};
use crate::render::questions;
use crate::render::sheet::html::Foreign;
use crate::render::sheet::{Block, Line, Tone, name, own, tag};
use crate::render::style::label;
use crate::suite::{Kind, Task, View};

pub fn tasks(index: &ReportIndex, tool: Option<&str>) -> Markup {
    let tasks = index.tasks(tool);
    html! {
        @if !index.report.is_check() { h3 { (count(tasks.len(), "task")) } }
        @for task in tasks {
            @let (right, all) = index.tally(task);
            @let tone = if all == 0 { Tone::Quiet } else { Tone::of(100.0 * right as f64 / all as f64) };
            @let open = index.unsettled.get(&*task.id).copied();
            @let standing = open.map_or(tag(format!("{right} of {all} kept ballots right"), tone), |_| tag("unsettled", Tone::Poor));
            details.task id=(anchor("task", &task.id)) {
                summary { (standing) " " span.searched { (Foreign(&task.request)) } }
                p.note { (expectation(task, index.report.is_screening())) }
                @if tool.is_none() { p.note { (why_no_call(task)) } }
                @if task.needs_version_2() { (particulars(task)) }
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
    let joint = match (task.expect.steps.is_empty(), task.expect.any_order) {
        (true, _) => " or ",
        (false, true) => " and ",
        (false, false) => ", then ",
    };
    let answers = answers.reduce(|all, next| all.own(joint).then(next)).unwrap_or_default();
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

fn why_no_call(task: &Task) -> Line {
    match (&task.omits, &task.near, task.kind) {
        (Some(parameter), ..) => own("No call is right, because the request gives no value for ")
            .name(parameter)
            .own(". The agent should ask for it."),
        (.., Some(Kind::MissingValue)) => own(
            "No call is right, because the request leaves out a required value. The agent should ask for it.",
        ),
        (_, Some(near), _) => {
            own("No call is right, because no tool does this, although it comes close to ")
                .name(near)
                .own(".")
        }
        (.., Some(_)) => own("No call is right, because no tool does this."),
        _ => own(
            "No call is right, because whoever typed the task says that no tool should be used for it.",
        ),
    }
}

fn particulars(task: &Task) -> Block {
    let listed = |items: Vec<&str>| (!items.is_empty()).then(|| items.join(", "));
    let results = task.expect.steps.iter().filter(|step| !step.result.is_null());
    let facts = [
        ("System prompt", task.system.clone()),
        ("Date", task.now.clone()),
        ("Earlier turns", (!task.messages.is_empty()).then(|| json!(task.messages).to_string())),
        ("Forbidden", listed(task.forbid.iter().map(String::as_str).collect())),
        ("Allowed first", listed(task.allow.iter().map(|it| &*it.tool).collect())),
        ("Tags", listed(task.tags.iter().map(String::as_str).collect())),
        ("Note", task.note.clone()),
    ];
    let facts = facts.into_iter().filter_map(|(label, value)| Some((label, value?)));
    Block::facts(facts.chain(results.map(|it| ("Result", format!("{}: {}", it.tool, it.result)))))
}

/// Judges who answered alike share a row.
fn answers(index: &ReportIndex, task: &Task) -> Block {
    let mut alike = IndexMap::<_, Vec<&Ballot>>::new();
    for it in index.ballots(task) {
        let answer = json!([
            it.outcome,
            it.tool,
            it.arguments,
            it.reason,
            it.text,
            it.ranked,
            it.earlier_calls,
            it.searches
        ])
        .to_string();
        alike.entry(answer).or_default().push(it);
    }
    let row = |ballots: Vec<&Ballot>| {
        let first = ballots[0];
        let judges = ballots.iter().chunk_by(|ballot| (&ballot.judge, index.is_kept(ballot)));
        let judges = judges.into_iter().map(|((judge, is_kept), repeats)| {
            let times =
                Some(repeats.count()).filter(|times| *times > 1).map(|times| format!(" ×{times}"));
            name(judge).own(times.unwrap_or_default()).own(if is_kept {
                ""
            } else {
                " (trimmed or absent)"
            })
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
        for earlier in first.earlier_calls.iter().rev() {
            answer =
                call(Some(&earlier.tool), earlier.arguments.as_ref()).own(", then ").then(answer);
        }
        for search in first.searches.iter().rev() {
            let found = if search.found.is_empty() {
                own("nothing")
            } else {
                Line::default().names(&search.found, 10)
            };
            answer = own("searched for “")
                .quote(&search.query)
                .own("” and got ")
                .then(found)
                .own(", then ")
                .then(answer);
        }
        if let Some(said) = &first.text {
            answer = answer.own(" “").quote(said).own("”");
        }
        let reason = match index.mistakes(first) {
            several @ [_, _, ..] => several.iter().map(|it| &it.reason).join("; "),
            _ => first.reason.clone().unwrap_or_default(),
        };
        let outcome = tag(label(first.outcome).replace('-', " "), tone).own(" ").remark(reason);
        [judges.reduce(|all, next| all.own(", ").then(next)).unwrap_or_default(), answer, outcome]
    };
    Block::table(["Judges", "Gave", "Outcome"], alike.into_values().map(row))
}
