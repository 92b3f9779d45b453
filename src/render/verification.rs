//! What `verify` found, and the arithmetic behind a score.

use itertools::Itertools;

use super::style::{BOLD, DIM, GOOD, POOR, foreign, label, paint};
use super::tables::table;
use crate::base::text::count;
use crate::report::Report;
use crate::report::verify::Mismatch;
use crate::score::declaration::{self, Toll};
use crate::score::statistics::{rounded, wilson};
use crate::score::{JudgeScore, Score, Standing, ToolScore};

pub const SHOWN_MISMATCHES: usize = 10;

pub fn passed(name: &str, summary: &str) -> String {
    format!("{}  {}: {}\n", paint(GOOD, "verified"), foreign(name, 200), foreign(summary, 400))
}

pub fn failed(name: &str, problem: Option<&str>, mismatches: &[Mismatch]) -> String {
    let cause = problem
        .map_or_else(|| count(mismatches.len(), "difference"), |problem| foreign(problem, 400));
    let mut text = format!("{}  {}: {cause}\n", paint(POOR, "failed"), foreign(name, 200));
    for Mismatch { pointer, stated, recomputed } in mismatches.iter().take(SHOWN_MISMATCHES) {
        let [stated, recomputed] =
            [stated, recomputed].map(|value| foreign(&value.to_string(), 120));
        let pointer = paint(BOLD, foreign(pointer, 120));
        text += &format!("  {pointer}\n    stated      {stated}\n    recomputed  {recomputed}\n");
    }
    text
}

pub fn limits(limits: &[String]) -> String {
    let line = |limit: &String| paint(DIM, format!("Not shown: {}", foreign(limit, 300)));
    limits.iter().map(|limit| format!("  {}\n", line(limit))).collect()
}

pub fn arithmetic(report: &Report, score: &Score) -> String {
    let step =
        |number: u8, title: &str| format!("\n{}\n", paint(BOLD, format!("{number}. {title}")));
    let declaration = score.categories.declaration.value.unwrap_or_default();
    let mut text =
        step(1, "Tools: the kept judges' share of right ballots, and what their findings cost");
    text += &tools(report, score, declaration);
    if score.screening {
        return text + "No language model was asked, so the score is the declaration.\n\n";
    }
    if let Some(unsettled @ 1..) = score.guesses.as_ref().map(|it| it.unsettled.len()) {
        let tasks = count(unsettled, "unsettled task");
        text +=
            &format!("A ballot earns nothing where it had to guess, which it had on {tasks}.\n");
    }

    text += &step(2, "Each judge's total: its measured categories, by their weights");
    let measured = score.categories.named().map(|(_, category)| category);
    let weight: f64 = measured.iter().filter(|it| it.value.is_some()).map(|it| it.weight).sum();
    for JudgeScore { id, selection, arguments, restraint, total, .. } in &score.judges {
        let values =
            [*selection, *arguments, *restraint, Some(declaration)].into_iter().zip(&measured);
        let terms = values
            .filter_map(|(value, it)| Some(format!("{} × {}", it.weight, value?)))
            .join(" + ");
        let sum = total.map_or("absent".into(), |total| format!("({terms}) ÷ {weight} = {total}"));
        text += &format!("{}: {sum}\n", foreign(id, 40));
    }

    let judges = score.judges.len();
    let trimmed =
        score.judges.iter().filter(|judge| judge.standing == Standing::TrimmedLow).count();
    let trim = report.jury.trim;
    text += &step(3, &format!("Trimming: {trim} of {judges} judges is {trimmed} at each end"));
    let mut ranked = Vec::from_iter(&score.judges);
    ranked.sort_by(|a, b| {
        a.total.partial_cmp(&b.total).unwrap_or(std::cmp::Ordering::Equal).then(a.id.cmp(&b.id))
    });
    text += &table(
        ["judge", "total", "standing"],
        ranked.iter().map(|it| [it.id.clone(), cell(it.total), label(it.standing)]).collect(),
    );
    let (Some(value), Some(n), Some([low, high])) =
        (score.value, score.effective_tasks, score.interval)
    else {
        let reason = score.withheld.map(|it| it.to_string());
        return text
            + reason.as_deref().unwrap_or("Too few judges are present for a score.")
            + "\n";
    };

    text += &step(4, "The score: the mean of the kept totals");
    let kept = ranked.iter().filter(|judge| judge.standing == Standing::Kept);
    let totals = kept.clone().map(|judge| cell(judge.total)).join(" + ");
    text += &format!("({totals}) ÷ {} = {value}, grade {}\n", kept.count(), label(score.grade));

    text += &step(5, "The interval: Wilson's, on the judged part");
    let fixed = score.categories.declaration.weight;
    let judged = weight - fixed;
    let share = rounded((weight * value - fixed * declaration) / judged / 100.0);
    let [from, to] = wilson(share, n).map(rounded);
    text + &format!(
        "B = ({weight} × {value} − {fixed} × {declaration}) ÷ {judged} ÷ 100 = {share}, on n = {n} effective tasks: {from} to {to}\n\
        Each end e becomes ({judged} × 100e + {fixed} × {declaration}) ÷ {weight}: {low} to {high}\n\n"
    )
}

fn cell(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

fn tools(report: &Report, score: &Score, value: f64) -> String {
    let names = score.tools.iter().map(|tool| &*tool.name);
    let tolls = declaration::by_tool(report.rubric.formulas(), names, &report.defects);
    let row = |(tool, toll): (&ToolScore, &Toll)| {
        let judged = [tool.selection, tool.arguments].map(|it| it.filter(|_| !score.screening));
        let [selection, arguments] = judged.map(cell);
        let [choice, burden, value] =
            [toll.choice, toll.burden, toll.value()].map(|it| cell(Some(rounded(it))));
        [tool.name.clone(), tool.tasks.to_string(), selection, arguments, choice, burden, value]
    };
    let headings =
        ["tool", "tasks", "selection", "arguments", "choice cost", "burden", "declaration"];
    let [chosen, called] = declaration::means(&tolls).map(rounded);
    table(headings, score.tools.iter().zip(tolls.values()).map(row).collect())
        + &format!(
            "The declaration is the mean of 1 − choice cost, times the mean of 100 ÷ (1 + burden): {chosen} × {called} = {value}\n"
        )
}
