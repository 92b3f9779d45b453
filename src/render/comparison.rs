//! Two reports side by side, for the terminal.

use indexmap::IndexMap;
use serde_json::Value;

use super::style::{
    BOLD, CAUTION, DIM, column, difference, figure, foreign, label, p_value, paint,
};
use super::tables::table;
use crate::jury::discrepancy::Discrepancy;
use crate::report::compare::{Comparison, Finding, Paired, Side};
use crate::text::{self, count};

const SHOWN: usize = 8;

pub fn summary(comparison: &Comparison) -> String {
    let sections = [
        verdict(comparison),
        sides(&comparison.a, &comparison.b),
        configuration(&comparison.configuration),
        declarations(comparison),
        comparison.paired.as_ref().map(by_tool).unwrap_or_default(),
        comparison.paired.as_ref().map(flipped).unwrap_or_default(),
    ];
    Vec::from_iter(sections.into_iter().filter(|section| !section.is_empty())).join("\n")
}

pub fn verdict(comparison: &Comparison) -> String {
    let standing = match comparison.comparable {
        true => paint(BOLD, "Comparable."),
        false => {
            paint(CAUTION.bold(), format!("Not comparable: {}.", comparison.reasons.join("; ")))
        }
    };
    let mut text = format!("{standing}\n{}\n", meaning(comparison.finding));
    if let Some(Paired { difference: change, .. }) =
        comparison.paired.as_ref().filter(|_| comparison.finding != Finding::Unrelated)
    {
        text += &format!("On the common tasks: {}\n", difference(change));
        let mut notes =
            vec![format!("A change under {:.1} points could go unseen.", change.detectable)];
        if 2 * change.tasks < comparison.a.tasks.min(comparison.b.tasks) {
            notes.push("Few tasks are common; `scan --baseline` keeps more.".into());
        }
        text += &format!("{}\n", paint(DIM, notes.join(" ")));
    }
    text
}

pub(super) fn meaning(finding: Finding) -> &'static str {
    match finding {
        Finding::Improved => "B is better: before the same jury, the gain is more than chance.",
        Finding::Regressed => "B is worse: before the same jury, the drop is more than chance.",
        Finding::NoRealChange => "The same jury shows no change beyond chance.",
        Finding::Undecided => {
            "The jury is the same, but a paired test needs common tasks and no missing ballot."
        }
        Finding::JudgeSensitivity => {
            "One surface before two juries: the gap shows how much of the score is the judge. Neither is the winner."
        }
        Finding::Unrelated => {
            "More than one thing differs, so the gap says nothing about the tools or the judges."
        }
    }
}

pub(super) fn rows(a: &Side, b: &Side) -> Vec<[String; 3]> {
    let row = |name: &str, cell: &dyn Fn(&Side) -> String| [name.into(), cell(a), cell(b)];
    let score = |side: &Side| match side.value.zip(side.interval) {
        Some((value, [low, high])) => {
            let caveat = if side.complete { "" } else { ", incomplete" };
            format!("{} {} ({low:.1} to {high:.1}){caveat}", label(side.grade), figure(value))
        }
        None => "none".into(),
    };
    let mut rows = vec![
        row("source", &|side| side.sources.clone()),
        row("size", &|side| {
            format!("{}, {}", count(side.tools, "tool"), count(side.tasks, "task"))
        }),
        row("jury", &|side| side.jury.clone()),
        row("score", &score),
    ];
    for (index, (name, _)) in a.categories.named().into_iter().enumerate() {
        rows.push(row(name, &|side| {
            side.categories.named()[index].1.value.map_or("not measured".into(), figure)
        }));
    }
    rows
}

fn sides(a: &Side, b: &Side) -> String {
    table(["", "A", "B"], rows(a, b))
}

pub(super) fn setting(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub fn configuration(found: &[Discrepancy]) -> String {
    let section = |title: &str, configured: bool| {
        let lines = found.iter().filter(|it| it.configured == configured).map(
            |Discrepancy { what, a, b, .. }| {
                format!(
                    "  {}: {} → {}\n",
                    foreign(what, 100),
                    foreign(&setting(a), 100),
                    foreign(&setting(b), 100)
                )
            },
        );
        titled(title, lines.collect())
    };
    section("Configured differently", true) + &section("Observed differently", false)
}

fn titled(title: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("{}\n{body}", paint(BOLD, title)) }
}

fn declarations(comparison: &Comparison) -> String {
    let tools = &comparison.tools;
    let lists = [("added", &tools.added), ("removed", &tools.removed), ("changed", &tools.changed)];
    let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
    let lists = lists.map(|(how, names)| {
        format!("  {} {how}: {}\n", names.len(), text::inert(&text::list(names)))
    });
    let rules = comparison
        .defects
        .iter()
        .take(SHOWN)
        .map(|it| format!("  {}: {} new, {} gone\n", foreign(&it.rule, 60), it.new, it.gone));
    titled("Tools", lists.collect()) + &titled("Defects", rules.collect())
}

fn by_tool(paired: &Paired) -> String {
    let mut moved =
        Vec::from_iter(paired.tools.iter().filter(|tool| tool.difference.change != 0.0));
    let title = format!("By tool ({} moved; few tasks each, so read these as leads)", moved.len());
    moved.sort_by(|a, b| b.difference.change.abs().total_cmp(&a.difference.change.abs()));
    moved.truncate(SHOWN);
    let names = column(moved.iter().map(|tool| tool.tool.as_deref().unwrap_or("(no call)")), 48);
    let lines = moved.iter().zip(names).map(|(tool, name)| {
        let it = &tool.difference;
        format!(
            "  {name}  {:>5.1} → {:>5.1}  {}, {}\n",
            it.before,
            it.after,
            count(it.tasks, "task"),
            p_value(it.p_value)
        )
    });
    titled(&title, lines.collect())
}

pub(super) fn tally(answers: &IndexMap<String, usize>) -> String {
    Vec::from_iter(
        answers
            .iter()
            .take(3)
            .map(|(answer, ballots)| format!("{ballots} × {}", text::clip(answer, 60))),
    )
    .join(", ")
}

fn flipped(paired: &Paired) -> String {
    let lines = paired.flipped.iter().take(SHOWN).map(|flip| {
        let [a, b] = flip.answers.each_ref().map(|answers| text::inert(&tally(answers)));
        let expected = foreign(flip.expected.as_deref().unwrap_or("no call"), 48);
        format!(
            "  \"{}\" wants {expected}\n{}\n",
            foreign(&flip.request, 70),
            paint(DIM, format!("    A: {a}\n    B: {b}"))
        )
    });
    titled(&format!("Tasks that flipped ({})", paired.flipped.len()), lines.collect())
}
