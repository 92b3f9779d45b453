//! The summary that a maintainer reads in ten seconds.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::sheet::{Line, own, plain};
use super::style::{BOLD, CAUTION, DIM, bar, column, dollars, figure, foreign, of_score, paint};
use super::{findings, parts, questions, setting};
use crate::base::text::count;
use crate::jury::{Ballot, Outcome, Supplied};
use crate::lint::Defect;
use crate::report::Report;
use crate::score::{Baselines, Category, OriginScore, Standing, ToolScore};
use crate::suite::{Task, View};

const DEAREST_QUESTIONS: usize = 5;
const WORST_TOOLS: usize = 5;
const WORST_TAGS: usize = 8;
const COMMONEST_RULES: usize = 4;
pub(super) const MEANINGS: [&str; 4] = [
    "chose the right tool",
    "and called it correctly",
    "called nothing when no tool fits",
    "static rules",
];

pub(super) fn summary(report: &Report) -> String {
    let sections = [
        verdict(report),
        categories(report),
        plain::section(&parts::failed(report)),
        plain::section(&setting::section(report)),
        plain::section(&parts::section(report, WORST_TAGS)),
        plain::section(&questions::section(report, DEAREST_QUESTIONS)),
        judges(report),
        origins(report),
        worst_tools(report),
        defects(&report.defects),
        caveats(report),
    ];
    let sections = sections.into_iter().filter(|lines| !lines.is_empty());
    sections.map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

fn verdict(report: &Report) -> Vec<String> {
    let score = &report.score;
    let (sources, jury) = (foreign(&report.subject(), 80), foreign(&report.jury.name, 40));
    let (tools, tasks) =
        (count(report.surface.tools.len(), "tool"), count(report.suite.tasks.len(), "task"));
    let subject = format!("{sources}: {tools}, {tasks}, jury {jury}");
    let headline = match (score.value, score.grade, score.interval) {
        (Some(value), Some(grade), Some([low, high])) => {
            let mark = paint(of_score(value).bold(), format!("{grade:?}  {} / 100", figure(value)));
            let status =
                if score.provisional { paint(CAUTION, "  provisional") } else { String::new() };
            format!("  {mark}  (95% interval {low:.1} to {high:.1}){status}")
        }
        _ if let Some(withheld) = score.withheld => paint(CAUTION.bold(), format!("  {withheld}")),
        _ => paint(CAUTION.bold(), "  No score: half the judges or more did not answer."),
    };
    let bounds = score.bounds.map(|[low, high]| {
        paint(CAUTION, format!("  Incomplete: the missing ballots could put it anywhere from {low:.1} to {high:.1}."))
    });
    [subject, String::new(), headline].into_iter().chain(bounds).collect()
}

fn categories(report: &Report) -> Vec<String> {
    let line = |((name, category), meaning): ((&str, Category), &str)| match category.value {
        Some(value) => {
            format!("  {name:<12}{:>5}  {}  {}", figure(value), bar(value), paint(DIM, meaning))
        }
        None => paint(DIM, format!("  {name:<12}not measured")),
    };
    // Figures that rest on a failed check would be read as a grade.
    let named = report.score.categories.named().into_iter().zip(MEANINGS).map(line);
    let notes = category_notes(report).map(|note| paint(DIM, format!("  {note}")));
    named.chain(notes).filter(|_| report.score.withheld.is_none()).collect()
}

pub(super) fn category_notes(report: &Report) -> impl Iterator<Item = String> {
    questions::restraint(report).into_iter().chain(report.score.baselines.map(baselines))
}

fn baselines(Baselines { word_overlap, names_only }: Baselines) -> String {
    format!(
        "With no model, selection is {word_overlap:.1} by shared words and {names_only:.1} by names alone."
    )
}

fn judges(report: &Report) -> Vec<String> {
    if report.score.withheld.is_some() {
        return Vec::new();
    }
    let note = |mean| paint(DIM, format!(" (untrimmed mean {})", figure(mean)));
    let untrimmed = report.score.untrimmed.map(note);
    let mut lines = vec![paint(BOLD, "Judges") + &untrimmed.unwrap_or_default()];
    let ids = column(report.score.judges.iter().map(|judge| &*judge.id), 32);
    for (judge, id) in report.score.judges.iter().zip(ids) {
        let standing = match judge.standing {
            Standing::Kept => "",
            Standing::TrimmedLow => "  trimmed (low)",
            Standing::TrimmedHigh => "  trimmed (high)",
            Standing::Absent => "  absent",
        };
        let total = judge.total.map_or("-".into(), figure);
        let mut line = format!("  {id}  {total:>5}{}", paint(DIM, standing));
        if judge.missing > 0 {
            line += &paint(CAUTION, format!("  {} missing", count(judge.missing, "ballot")));
        }
        lines.push(line);
    }
    lines
}

fn worst_tools(report: &Report) -> Vec<String> {
    let (mut worst, unsettled) = (Vec::from_iter(&report.score.tools), report.score.unsettled());
    worst.retain(|tool| tool.has_mistakes());
    // A tool that loses points to guesses alone is in the open questions.
    if !unsettled.is_empty() {
        let wrong = report.ballots.iter().filter(|it| it.outcome.is_mistake()).map(|it| &it.task);
        let missed =
            HashSet::<_>::from_iter(wrong.filter(|task| !unsettled.contains_key(&***task)));
        let tasks = report.suite.tasks.iter().filter(|task| missed.contains(&task.id));
        let tools = HashSet::<_>::from_iter(tasks.filter_map(|task| task.expect.tool.as_ref()));
        worst.retain(|tool| tools.contains(&tool.name));
    }
    worst.sort_by(|a, b| a.merit().total_cmp(&b.merit()));
    if worst.is_empty() {
        return Vec::new();
    }
    let more = paint(DIM, format!(" ({} with mistakes)", count(worst.len(), "tool")));
    worst.truncate(WORST_TOOLS);

    let mut lines = vec![paint(BOLD, "Worst tools") + &more];
    for (tool, name) in worst.iter().zip(column(worst.iter().map(|tool| &*tool.name), 48)) {
        let share = |label: &str, value: f64| {
            format!("{label} {}", paint(of_score(value), format!("{value:>3.0}%")))
        };
        let shares = [
            tool.selection.map(|value| share("chosen", value)),
            tool.arguments.map(|value| share("right arguments", value)),
        ];
        let mut line = format!("  {}  {}", paint(BOLD, name), shares.iter().flatten().join(", "));
        if !tool.confused_with.is_empty() {
            let mut rivals = tool.confused_with.iter().take(2).map(|it| foreign(&it.tool, 48));
            line += &format!("  confused with {}", rivals.join(", "));
        }
        lines.push(line);
        lines.extend(example(report, tool).map(|(task, ballot)| paint(DIM, mistake(task, ballot))));
    }
    lines
}

/// A kept judge's mistake on this tool: its commonest confusion, if it has one.
fn example<'a>(report: &'a Report, tool: &ToolScore) -> Option<(&'a Task, &'a Ballot)> {
    let kept = report.score.judges.iter().filter(|judge| judge.standing == Standing::Kept);
    let kept: HashSet<_> = kept.map(|judge| &judge.id).collect();
    let own_tasks =
        report.suite.tasks.iter().filter(|task| task.expect.tool.as_ref() == Some(&tool.name));
    let unsettled = report.score.unsettled();
    let own_tasks = own_tasks.filter(|task| !unsettled.contains_key(&*task.id));
    let tasks: HashMap<_, _> = own_tasks.map(|task| (&task.id, task)).collect();
    let rival = tool.confused_with.first().map(|rival| &rival.tool);
    let is_mistake = |it: &&Ballot| kept.contains(&it.judge) && it.outcome.is_mistake();
    let mistakes = report.ballots.iter().filter(is_mistake);
    let mistakes = mistakes.filter_map(|ballot| Some((*tasks.get(&ballot.task)?, ballot)));
    mistakes.min_by_key(|(_, ballot)| rival.is_some() && ballot.tool.as_ref() != rival)
}

fn mistake(task: &Task, ballot: &Ballot) -> String {
    let answer = ballot.reason.as_deref().or(ballot.tool.as_deref()).unwrap_or("no call");
    let shown = match task.view {
        View::Full => "",
        View::Names => " (judged from names)",
        View::Descriptions => " (judged from descriptions)",
    };
    format!("    \"{}\" → {}{shown}", foreign(&task.request, 70), foreign(answer, 70))
}

pub(super) fn defects(defects: &[Defect]) -> Vec<String> {
    let mut by_rule = findings::by_rule(defects);
    by_rule.iter_mut().for_each(|found| found.retain(|defect| defect.waived.is_none()));
    // The open questions have a section of their own.
    by_rule.retain(|found| found.first().is_some_and(|first| !first.rule.starts_with("open-")));
    by_rule.truncate(COMMONEST_RULES);
    let rules = column(by_rule.iter().map(|found| &*found[0].rule), 40);
    let line = |(found, rule): (&Vec<&Defect>, String)| {
        let (severity, example) =
            (findings::severity_label(found[0].severity), findings::evidence(found[0], 80));
        format!("  {:>4} × {rule}  {severity}  {}", found.len(), paint(DIM, example))
    };
    let (all, waived) = (defects.len(), findings::waived(defects));
    let total = format!(" ({all} in all{waived}; see `tooljury lint`, `explain` and `suggest`)");
    let heading = (all > 0).then(|| paint(BOLD, "Defects") + &paint(DIM, total));
    heading.into_iter().chain(by_rule.iter().zip(rules).map(line)).collect()
}

fn origins(report: &Report) -> Vec<String> {
    let origins = &report.score.origins;
    let line = |(origin, name): (&OriginScore, String)| {
        let figures = origin.selection.zip(origin.lost_to_others).map(|(selection, lost)| {
            format!("chosen {selection:>3.0}%, lost to other sources {lost:>3.0}%")
        });
        format!("  {name}  {:>9}  {}", count(origin.tools, "tool"), figures.unwrap_or_default())
    };
    let lines =
        origins.iter().zip(column(origins.iter().map(|origin| &*origin.name), 32)).map(line);
    (!origins.is_empty()).then(|| paint(BOLD, "Sources")).into_iter().chain(lines).collect()
}

/// What a reader must know before quoting the score, and what the run cost.
pub fn caveats(report: &Report) -> Vec<String> {
    let screening = report.is_screening().then(|| {
        "This is a screening of names and descriptions. For a grade, name language models in judges.toml (docs/judges.md).".into()
    });
    let spent = report.jury.spent.map(|spent| {
        let cached = report.ballots.iter().filter(|ballot| ballot.cached).count();
        let cost = spent.usage.cost.map(|cost| format!(", {}", dollars(cost))).unwrap_or_default();
        let tokens = spent.usage.input_tokens.saturating_add(spent.usage.output_tokens);
        let (requests, cached) =
            (count(spent.requests as usize, "request"), count(cached, "ballot"));
        match tokens {
            // Replies from files, and from some programs, come without a count.
            0 if spent.requests > 0 => {
                format!("Used the replies to {requests}; {cached} came from the cache.")
            }
            _ => format!("Sent {requests} ({tokens} tokens{cost}); {cached} came from the cache."),
        }
    });
    screening.into_iter().chain(limits(report).iter().map(plain::line)).chain(spent).collect()
}

pub(super) const ENGLISH_ONLY: &str =
    "The embedded judges read English only, so this score says little about these descriptions.";

pub(super) fn limits(report: &Report) -> Vec<Line> {
    let mut lines = Vec::new();
    if report.is_beyond_its_judges() {
        lines.push(own(ENGLISH_ONLY));
    }
    let is_flawless = report.ballots.iter().all(|ballot| ballot.outcome == Outcome::Right);
    if is_flawless && report.score.value.is_some() && report.score.questions().is_empty() {
        lines.push(own(
            "Every judge was right on every task, so this jury finds nothing to fix. Try harder requests of your own with `--add-tasks`, or a smaller model as the judge.",
        ));
    }
    if report.score.provisional && report.score.value.is_some() {
        lines
            .push(own("Provisional: ").quote(report.score.provisional_reasons.join("; ")).own("."));
    }
    if !report.score.untested.is_empty() {
        let untested = own("No task tests ").names(&report.score.untested, 8);
        lines.push(untested.own(", so the score says nothing about calling them."));
    }
    let windows = report.jury.layouts.iter().map(|layout| layout.tools.len());
    if let Some(largest) = windows.max().filter(|largest| *largest < report.score.tools.len()) {
        lines.push(own(format!(
            "The surface is past a judge's limits, so each task was shown at most {}.",
            count(largest, "tool")
        )));
    }
    let writer = report.suite.recipe.as_ref().map(|recipe| &recipe.writer);
    if let Some(judge) = report.jury.judges.iter().find(|judge| Some(&judge.model) == writer) {
        lines.push(
            own("The judge ").name(&judge.id).own(" also wrote the tasks, which may favour it."),
        );
    }
    for (how, words) in [
        (Supplied::OneByOne, "one request at a time."),
        (Supplied::InBatches, "in batches, so one request may have informed another."),
    ] {
        let judges = report.jury.judges.iter().filter(|judge| judge.supplied == Some(how));
        if judges.clone().next().is_some() {
            let line = own("The ballots of ").names(judges.clone().map(|judge| &judge.id), 8);
            let line = line
                .own(" were supplied from outside under the model name ")
                .names(judges.map(|judge| &judge.model).unique(), 8);
            lines.push(line.own(", and were answered ").own(words));
        }
    }
    lines
}
