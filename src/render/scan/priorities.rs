//! The three things to fix first: those that cost the most points.

use std::collections::HashMap;

use itertools::Itertools;

use super::ReportIndex;
use crate::base::text::count;
use crate::jury::Outcome;
use crate::lint::{Basis, Defect, Severity};
use crate::render::sheet::{Block, Line, Section, Tone, name, own, tag};
use crate::render::{defects, findings};
use crate::score::{Category, ToolScore, declaration};
use crate::suite::check::Open;

const SHOWN: usize = 3;

struct Priority {
    points: f64,
    what: Line,
    how: Line,
}

pub fn section(index: &ReportIndex) -> Section {
    let (score, mut all) = (&index.report.score, rules(index));
    let mut whole = score.categories.declaration.weight;
    if !score.screening {
        let measured = score.categories.named().map(|(_, it)| it.value.map_or(0.0, |_| it.weight));
        whole = measured.iter().sum();
        all = [tools(index), all, restraint(index)].into_iter().flatten().collect();
    }
    all.iter_mut().for_each(|priority| priority.points /= whole);
    all.retain(|priority| priority.points >= 0.05);
    all.sort_by(|a, b| b.points.total_cmp(&a.points));
    let step = |it: Priority| {
        [tag(format!("+{:.1}", it.points), Tone::Good).own(" ").then(it.what), it.how]
    };
    let note =
        "Each figure is what the score would gain if that were put right and nothing else moved.";
    let steps = Block::Steps(all.into_iter().take(SHOWN).map(step).collect());
    let title = if index.unsettled.is_empty() { "Fix first" } else { "Fix next" };
    Section::new(title, [steps, Block::Note(own(note))])
}

fn tools(index: &ReportIndex) -> Vec<Priority> {
    let score = &index.report.score;
    let each = |category: Category, of: fn(&ToolScore) -> Option<f64>| {
        category.weight / score.tools.iter().filter_map(of).count().max(1) as f64
    };
    let selection = each(score.categories.selection, |tool| tool.selection);
    let arguments = each(score.categories.arguments, |tool| tool.arguments);
    let priority = |tool: &ToolScore| {
        // What guesses cost is in the open questions, so these figures leave their tasks out.
        let settled = |is_open: fn(&Open) -> bool| {
            1.0 - index.open_for(Some(&tool.name)).filter(is_open).count() as f64
                / tool.tasks.max(1) as f64
        };
        let (clear, whole) = (settled(|open| *open == Open::Tool), settled(|_| true));
        let points = selection * (100.0 * clear - tool.selection?)
            + tool.arguments.map_or(0.0, |value| arguments * (100.0 * whole - value));
        let chosen = tool.selection.filter(|_| clear > 0.0)? / clear;
        let right = tool.arguments.filter(|_| whole > 0.0).map(|value| value / whole);
        let lost_in_arguments = right.map_or(0.0, |right| chosen - right);
        let (what, how) = if lost_in_arguments > 100.0 - chosen {
            let counted = index.counted_for(Some(&tool.name));
            let counted = counted.filter(|ballot| !index.unsettled.contains_key(&*ballot.task));
            let mut wrong = counted.filter(|ballot| ballot.outcome == Outcome::WrongArguments);
            let mut how = own("Say what each parameter takes.");
            if let Some(reason) = wrong.find_map(|ballot| ballot.reason.as_ref()) {
                how = how.own(" One mistake: ").quote(reason);
            }
            (own(format!(" got right arguments on {:.0}% of its ballots.", right?)), how)
        } else {
            let mut what = own(format!(" was chosen on {chosen:.0}% of its ballots"));
            if let Some(rival) = tool.confused_with.first() {
                what = what.own(", and lost most to ").name(&rival.tool);
            }
            let is_cause = |defect: &&&Defect| {
                defect.severity < Severity::Note
                    && defect.rule != "open-choice"
                    && ["/name", "/description"].contains(&&*defect.pointer)
            };
            let causes = index.defects(&tool.name).iter().filter(is_cause);
            let cause = causes.min_by_key(|defect| defect.basis != Basis::Declared);
            let advice =
                own("Say in its name and first sentence what it does that its neighbours do not.");
            (what.own("."), cause.map_or(advice, |defect| defects::fix(defect)))
        };
        Some(Priority { points, what: name(&tool.name).then(what), how })
    };
    score.tools.iter().filter_map(priority).collect()
}

fn rules(index: &ReportIndex) -> Vec<Priority> {
    let score = &index.report.score;
    let priority = |mut found: Vec<&Defect>| {
        found.retain(|defect| defect.basis == Basis::Declared && defect.waived.is_none());
        let first = found.first()?;
        let is_left = |defect: &&Defect| defect.rule != first.rule || defect.waived.is_some();
        let tools = score.tools.iter().map(|tool| &*tool.name);
        let left = index.report.defects.iter().filter(is_left);
        let gain = declaration::value(index.report.rubric.formulas(), tools, left)
            - score.categories.declaration.value?;
        let mut what = own(format!("{} of ", count(found.len(), "finding"))).name(&first.rule);
        if first.tool.is_some() {
            let tools = found.iter().filter_map(|defect| defect.tool.as_ref()).unique();
            what = what.own(", in ").names(tools, 2);
        }
        let points = score.categories.declaration.weight * gain;
        Some(Priority { points, what: what.own("."), how: defects::fix(first) })
    };
    findings::by_rule(&index.report.defects).into_iter().filter_map(priority).collect()
}

fn restraint(index: &ReportIndex) -> Vec<Priority> {
    let category = index.report.score.categories.restraint;
    let ballots = index.counted_for(None).collect_vec();
    let settled = ballots.iter().filter(|ballot| !index.unsettled.contains_key(&*ballot.task));
    let unwanted = settled.filter(|ballot| ballot.outcome == Outcome::Unwanted);
    let drawn: HashMap<_, _> = unwanted.filter_map(|ballot| ballot.tool.as_ref()).counts();
    let priority = |(tool, calls): (&String, usize)| Priority {
        points: category.weight * 100.0 * calls as f64 / ballots.len() as f64,
        what: name(tool).own(format!(" drew {} that nobody asked for.", count(calls, "call"))),
        how: own("Say where its job ends, and which values it cannot do without."),
    };
    drawn.into_iter().sorted().filter(|_| category.value.is_some()).map(priority).collect()
}
