//! The three things to fix first: those that could gain the most points.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::ReportIndex;
use super::index::{anchor, tool_anchor};
use crate::base::text::{clip, count};
use crate::jury::{Ballot, Outcome};
use crate::lint::{Basis, Defect, Severity};
use crate::render::sheet::{Block, Line, Section, Tone, link, own, tag};
use crate::render::{defects, findings};
use crate::score::{self, Evidence, declaration};
use crate::suite::Task;

const SHOWN: usize = 3;
/// Each takes a rescoring.
const MOST_TRIED: usize = 12;

struct Priority {
    /// `None` for mistakes that may be chance.
    points: Option<f64>,
    what: Line,
    how: Line,
}

/// What some wrong ballots have in common, so that one change could put them right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause<'a> {
    Parameter { tool: &'a str, name: &'a str },
    Choice { tool: &'a str, chosen: Option<&'a str> },
    Unwanted { tool: &'a str },
}

type Cases<'a> = Vec<(&'a Task, &'a Ballot)>;

pub fn section(index: &ReportIndex) -> Section {
    let mut all = rules(index);
    if !index.report.score.screening {
        all.extend(mistakes(index));
    }
    all.retain(|priority| priority.points.is_none_or(|points| points >= 0.05));
    all.sort_by(|a, b| b.points.unwrap_or(0.0).total_cmp(&a.points.unwrap_or(0.0)));
    let step = |it: Priority| {
        let gain = it.points.map_or(tag("may be chance", Tone::Quiet), |it| {
            tag(format!("up to +{it:.1}"), Tone::Good)
        });
        [gain.own(" ").then(it.what), it.how]
    };
    let note = "Each figure is what the score would gain if that one thing were put right and nothing else changed.";
    let steps = Block::Steps(all.into_iter().take(SHOWN).map(step).collect());
    let title = if index.unsettled.is_empty() { "Fix first" } else { "Fix next" };
    Section::new(title, [steps, Block::Note(own(note))])
}

fn tool_link(tool: &str) -> Line {
    link(tool, format!("#{}", tool_anchor(Some(tool))))
}

/// What guesses cost is in the open questions, so their tasks are left out.
fn by_cause<'a>(index: &'a ReportIndex) -> BTreeMap<Cause<'a>, Cases<'a>> {
    let mut found = BTreeMap::<_, Cases>::new();
    let tasks = index.report.suite.tasks.iter().filter(|task| {
        task.is_in_the_score()
            && task.expect.steps.is_empty()
            && !index.unsettled.contains_key(&*task.id)
    });
    for (task, ballot) in
        tasks.flat_map(|task| index.ballots(task).iter().map(move |it| (task, *it)))
    {
        let causes = match (ballot.outcome, task.expect.tool.as_deref(), ballot.tool.as_deref()) {
            (Outcome::WrongArguments, _, Some(tool)) => index
                .mistakes(ballot)
                .iter()
                .map(|it| Cause::Parameter { tool, name: &it.parameter })
                .collect(),
            (Outcome::WrongTool | Outcome::Declined, Some(tool), chosen) => {
                vec![Cause::Choice { tool, chosen }]
            }
            (Outcome::Unwanted, None, Some(tool)) => vec![Cause::Unwanted { tool }],
            _ => Vec::new(),
        };
        causes.into_iter().for_each(|cause| found.entry(cause).or_default().push((task, ballot)));
    }
    found
}

fn mistakes(index: &ReportIndex) -> Vec<Priority> {
    let cited = index.report.defects.iter().flat_map(|defect| &defect.ballots);
    let cited: HashSet<_> = cited.map(|id| (&id.task, &id.judge)).collect();
    // A finding has been tested against chance.
    let is_real = |cases: &Cases| {
        2 * cases.iter().filter(|(_, it)| cited.contains(&(&it.task, &it.judge))).count()
            > cases.len()
    };
    let kept = |cases: &Cases| cases.iter().filter(|(_, ballot)| index.is_kept(ballot)).count();
    let causes = by_cause(index).into_iter().filter(|(_, cases)| kept(cases) > 0);
    let causes = causes.sorted_by_cached_key(|(_, cases)| Reverse((is_real(cases), kept(cases))));
    let priority = |(cause, cases): (Cause, Cases)| {
        let (what, advice) = words(index, cause);
        let (task, ballot) = *cases.iter().find(|(_, ballot)| index.is_kept(ballot))?;
        let request = link(clip(&task.request, 120), format!("#{}", anchor("task", &task.id)));
        let mut how = advice.own(" One request that failed: “").then(request).own("”");
        if let Cause::Parameter { name, .. } = cause {
            how = how
                .own(", where ")
                .remark(&index.mistakes(ballot).iter().find(|it| it.parameter == name)?.reason);
        }
        let what = what.own(format!(" in {} of the kept judges.", count(kept(&cases), "ballot")));
        let points = if is_real(&cases) { Some(gain(index, &cases)?) } else { None };
        Some(Priority { points, what, how })
    };
    causes.take(MOST_TRIED).filter_map(priority).collect()
}

fn words(index: &ReportIndex, cause: Cause) -> (Line, Line) {
    match cause {
        Cause::Parameter { tool, name } => (
            tool_link(tool).own(" got a wrong ").name(name),
            own("Say what the parameter takes, with an example."),
        ),
        Cause::Unwanted { tool } => (
            tool_link(tool).own(" was called when no call was right,"),
            own("Say where its job ends, and which values it cannot do without."),
        ),
        Cause::Choice { tool, chosen } => {
            let is_cause = |defect: &&Defect| {
                defect.tool.as_deref() == Some(tool)
                    && defect.severity < Severity::Note
                    && defect.rule != "open-choice"
                    && ["/name", "/description"].contains(&&*defect.pointer)
            };
            let finding = index
                .report
                .defects
                .iter()
                .filter(is_cause)
                .min_by_key(|it| it.basis != Basis::Declared);
            let usual =
                own("Say in its name and first sentence what it does that other tools do not.");
            let lost = chosen
                .map_or(own(" was not called"), |it| own(" lost its call to ").then(tool_link(it)));
            (tool_link(tool).then(lost), finding.map_or(usual, defects::fix))
        }
    }
}

/// The score with these ballots right, less the score as it is. A ballot with a second mistake stays wrong.
fn gain(index: &ReportIndex, cases: &Cases) -> Option<f64> {
    let report = index.report;
    let fixed = cases.iter().filter(|(_, ballot)| index.mistakes(ballot).len() < 2);
    let fixed: HashSet<_> = fixed.map(|(_, ballot)| std::ptr::from_ref(*ballot)).collect();
    let after = |it: &Ballot| {
        let outcome =
            if fixed.contains(&std::ptr::from_ref(it)) { Outcome::Right } else { it.outcome };
        Ballot { outcome, ..it.clone() }
    };
    let evidence = Evidence {
        rubric: report.rubric.formulas(),
        surface: &index.surface,
        suite: &report.suite,
        jury: &report.jury,
        ballots: &report.ballots.iter().map(after).collect_vec(),
        defects: &report.defects,
    };
    Some(score::value(&evidence)? - report.score.value?)
}

fn rules(index: &ReportIndex) -> Vec<Priority> {
    let score = &index.report.score;
    let measured: f64 = score
        .categories
        .named()
        .iter()
        .filter(|(_, it)| it.value.is_some())
        .map(|(_, it)| it.weight)
        .sum();
    let share = if score.screening { 1.0 } else { score.categories.declaration.weight / measured };
    let priority = |mut found: Vec<&Defect>| {
        found.retain(|defect| defect.basis == Basis::Declared && defect.waived.is_none());
        let first = found.first()?;
        let is_left = |defect: &&Defect| defect.rule != first.rule || defect.waived.is_some();
        let tools = score.tools.iter().map(|tool| &*tool.name);
        let left = index.report.defects.iter().filter(is_left);
        let gain = declaration::value(index.report.rubric.formulas(), tools, left)
            - score.categories.declaration.value?;
        let mut what = own(format!("{} of ", count(found.len(), "finding"))).name(&first.rule);
        let tools = found.iter().filter_map(|defect| defect.tool.as_deref()).unique().collect_vec();
        for (at, tool) in tools.iter().take(SHOWN).enumerate() {
            what = what.own(if at == 0 { ", in " } else { ", " }).then(tool_link(tool));
        }
        let more = if tools.len() > SHOWN {
            format!(" and {} more", tools.len() - SHOWN)
        } else {
            String::new()
        };
        let what = what
            .own(more)
            .own(if found.len() > 1 { ". The first: " } else { ": " })
            .remark(&first.evidence);
        Some(Priority { points: Some(share * gain), what, how: defects::fix(first) })
    };
    findings::by_rule(&index.report.defects).into_iter().filter_map(priority).collect()
}
