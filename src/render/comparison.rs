//! Two reports side by side.

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;

use super::format::Presentable;
use super::sheet::{Block, Line, Mark, Section, Sheet, Tone, name, own, plain, quote, tag};
use super::style::{difference, figure, label, p_value};
use super::{defects, diff};
use crate::base::document::as_text;
use crate::base::text::{self, count};
use crate::jury::discrepancy::Discrepancy;
use crate::report::compare::{Comparison, Finding, Flip, Paired, Side};
use crate::score::OpenQuestion;

/// How many rules, tools and tasks the terminal shows.
const BRIEFLY: usize = 8;

/// What the two reports are called.
type Sides = [&'static str; 2];
const BY_JURY: Sides = ["First jury", "Second jury"];

fn sides(comparison: &Comparison) -> Sides {
    if comparison.finding == Finding::JudgeSensitivity { BY_JURY } else { ["Before", "After"] }
}

impl Presentable for Comparison {
    fn sheet(&self) -> Sheet {
        sheet_of(self, usize::MAX)
    }

    fn text(&self) -> String {
        plain::text(&sheet_of(self, BRIEFLY))
    }
}

/// The finding alone.
pub fn verdict(comparison: &Comparison) -> String {
    lead(comparison).iter().map(|it| plain::line(it) + "\n").collect()
}

pub fn configuration(found: &[Discrepancy]) -> String {
    plain::block(&juries(found, BY_JURY))
}

/// `None` where the gap on common tasks would mean nothing.
fn paired(comparison: &Comparison) -> Option<&Paired> {
    comparison.paired.as_ref().filter(|_| comparison.finding != Finding::Unrelated)
}

fn lead(comparison: &Comparison) -> Vec<Line> {
    let mut lead = vec![own(meaning(comparison))];
    lead.push(own(match comparison.comparable {
        true => "The scores are comparable.".into(),
        false => format!("The scores are not comparable: {}.", comparison.reasons.join("; ")),
    }));
    if let Some(Paired { difference: it, .. }) = paired(comparison) {
        lead.push(own(format!("On the common tasks: {}.", difference(it))));
        let are_few = 2 * it.tasks < comparison.a.tasks.min(comparison.b.tasks);
        let advice =
            if are_few { " Few tasks are common; `scan --baseline` keeps more." } else { "" };
        lead.push(own(format!(
            "A change under {:.1} points could go unseen.{advice}",
            it.detectable
        )));
    }
    if let Some(tasks) = paired(comparison).and_then(|it| it.tasks_to_settle) {
        lead.extend((comparison.finding == Finding::Inconclusive).then(|| {
            own(format!("About {tasks} such tasks would settle it. `--max-drop` and `must_pass` gate a small suite."))
        }));
    }
    let removed = &comparison.tools.removed_parameters;
    if !removed.is_empty() {
        let all = removed
            .iter()
            .flat_map(|(tool, paths)| paths.iter().map(move |path| format!("{tool}.{path}")));
        lead.push(own("Parameters that went away: ").names(all, 40).own("."));
    }
    lead
}

fn juries(found: &[Discrepancy], [first, second]: Sides) -> Block {
    let rows = found.iter().map(|it| {
        let how = own(if it.configured { "configured" } else { "observed" });
        [name(&it.what), name(setting(&it.a)), name(setting(&it.b)), how]
    });
    Block::table(["Differs", first, second, "How"], rows)
}

fn sheet_of(comparison: &Comparison, most: usize) -> Sheet {
    let (a, b) = (&comparison.a, &comparison.b);
    let (grade, words, tone) = match comparison.finding {
        Finding::Improved => ("↑", "Improved", Tone::Good),
        Finding::Regressed => ("↓", "Regressed", Tone::Poor),
        Finding::NoRealChange => ("=", "No real change", Tone::Quiet),
        Finding::Inconclusive => ("?", "Inconclusive", Tone::Fair),
        Finding::Undecided => ("?", "Undecided", Tone::Quiet),
        Finding::JudgeSensitivity => ("≠", "Judge sensitivity", Tone::Quiet),
        Finding::Unrelated => ("≠", "Unrelated", Tone::Quiet),
    };
    let caveat = (!comparison.comparable).then_some("not comparable");
    let called @ [first, second] = sides(comparison);
    let scores = rows(a, b).into_iter().map(|[label, a, b]| [own(label), quote(a), quote(b)]);
    let tools = &comparison.tools;
    let lists = [("Added", &tools.added), ("Removed", &tools.removed)];
    let lists = lists
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(how, names)| own(format!("{how}: ")).names(names, 40))
        .chain(
            tools.renamed.iter().map(|(old, new)| own("Renamed: ").name(old).own(" to ").name(new)),
        );
    let rules =
        comparison.defects.iter().take(most).map(|it| [name(&it.rule), own(it.new), own(it.gone)]);
    let new_findings = comparison.new_findings.iter().take(most).collect_vec();
    let mut sections = vec![
        what_changed(comparison, lists.collect(), most),
        Section::new("Scores", [Block::table(["", first, second], scores)]),
        Section::new("Juries", [juries(&comparison.configuration, called)]),
        questions("Questions settled", comparison.questions.as_ref().map(|it| &it.settled), most),
        questions("New questions", comparison.questions.as_ref().map(|it| &it.new), most),
        Section::new("New findings", [defects::listed(&new_findings, true)]),
        Section::new("Defects", [Block::table(["Rule", "New", "Gone"], rules)]),
    ];
    sections.extend(
        paired(comparison)
            .into_iter()
            .flat_map(|it| [by_tool(it, most), flipped(comparison, it, most)]),
    );
    let is_one_source = a.sources == b.sources;
    let subject =
        if is_one_source { a.sources.clone() } else { format!("{} → {}", a.sources, b.sources) };
    let mark = Some(Mark { grade: grade.into(), figure: words.into(), caveat, tone });
    Sheet { kind: "Comparison", subject, mark, lead: lead(comparison), sections }
}

fn questions(title: &str, all: Option<&Vec<OpenQuestion>>, most: usize) -> Section {
    let all = all.map_or(&[][..], Vec::as_slice);
    let item = |OpenQuestion { points, question }: &OpenQuestion| {
        name(question.subject()).own(format!(" ({points:.1} points): ")).remark(&question.question)
    };
    Section::new(
        format!("{title} ({})", all.len()),
        [Block::List(all.iter().take(most).map(item).collect())],
    )
}

fn expected(tool: &Option<String>) -> Line {
    tool.as_ref().map_or(own("no call"), name)
}

fn by_tool(paired: &Paired, most: usize) -> Section {
    let mut moved =
        Vec::from_iter(paired.tools.iter().filter(|tool| tool.difference.change != 0.0));
    moved.sort_by(|a, b| b.difference.change.abs().total_cmp(&a.difference.change.abs()));
    let rows = moved.iter().take(most).map(|tool| {
        let it = &tool.difference;
        let tone = if it.change > 0.0 { Tone::Good } else { Tone::Poor };
        let change = tag(format!("{:+.1}", it.change), tone);
        let evidence =
            format!("{:+.1} to {:+.1}, {}", it.interval[0], it.interval[1], p_value(it.p_value));
        let scores = own(format!("{:.1} → {:.1}", it.before, it.after));
        [expected(&tool.tool), scores, change, own(evidence), own(it.tasks)]
    });
    let note = own(format!(
        "{} moved. Each has few tasks, and the p-values are not corrected for their number: use them only to decide where to look.",
        count(moved.iter().filter(|it| it.tool.is_some()).count(), "tool")
    ));
    let table = Block::table(["Tool", "Score", "Change", "95% interval", "Tasks"], rows);
    Section::new("By tool", [table, Block::Note(note)])
}

/// Each change to a declaration, with the tasks that flipped and involve that tool.
fn what_changed(comparison: &Comparison, lists: Vec<Line>, most: usize) -> Section {
    let mut blocks = Vec::from_iter((!lists.is_empty()).then_some(Block::List(lists)));
    let (all, flips) =
        (&comparison.tools.declarations, paired(comparison).map_or(&[][..], |it| &it.flipped));
    for (tool, declarations) in all.iter().take(most) {
        let moved = flips
            .iter()
            .filter(|flip| tool.as_ref().is_some_and(|tool| involves(flip, tool)))
            .collect_vec();
        let subject = tool.as_ref().map_or(own("The server's instructions"), name);
        let effect = if moved.is_empty() {
            String::new()
        } else {
            format!(", and {} flipped", count(moved.len(), "task"))
        };
        let mut lines = diff::of_declarations(declarations);
        let left_out = lines.len().saturating_sub(most);
        lines.truncate(most);
        blocks.extend([Block::Text(subject.own(format!(" changed{effect}:"))), Block::Diff(lines)]);
        blocks.extend((left_out > 0).then(|| {
            Block::Note(own(format!("The page shows {} more.", count(left_out, "line"))))
        }));
        blocks.push(Block::Steps(moved.iter().take(most).map(|it| step(comparison, it)).collect()));
    }
    let more = all.iter().skip(most).filter_map(|(tool, _)| tool.as_ref());
    blocks.extend((all.len() > most).then(|| Block::Text(own("Also changed: ").names(more, 40))));
    Section::new("What changed", blocks)
}

fn involves(flip: &Flip, tool: &str) -> bool {
    flip.expected.as_deref() == Some(tool) || flip.answers.iter().any(|it| it.contains_key(tool))
}

fn step(comparison: &Comparison, flip: &Flip) -> [Line; 2] {
    let ([a, b], [first, second]) = (flip.answers.each_ref().map(tally), sides(comparison));
    let request = own("\"").quote(text::clip(&flip.request, 200)).own("\" expects ");
    [
        request.then(expected(&flip.expected)).own("."),
        own(format!("{first}: ")).name(a).own(format!(". {second}: ")).name(b),
    ]
}

/// Those that are not shown beside a change.
fn flipped(comparison: &Comparison, paired: &Paired, most: usize) -> Section {
    let shown = comparison.tools.changed.iter().take(most);
    let rest = paired
        .flipped
        .iter()
        .filter(|flip| !shown.clone().any(|tool| involves(flip, tool)))
        .collect_vec();
    let title = if rest.len() < paired.flipped.len() { "Other tasks" } else { "Tasks" };
    let steps = Block::Steps(rest.iter().take(most).map(|it| step(comparison, it)).collect());
    let note = own("The ballots that are counted here include those of trimmed judges.");
    Section::new(format!("{title} that flipped ({})", rest.len()), [steps, Block::Note(note)])
}

pub(super) fn meaning(comparison: &Comparison) -> &'static str {
    let are_checks = comparison.a.screening && comparison.paired.is_none();
    match comparison.finding {
        Finding::Regressed if !comparison.new_findings.is_empty() => {
            "The tools got worse: there is a new warning or error."
        }
        Finding::Improved if are_checks => {
            "The tools got better: warnings or errors are gone, and none is new."
        }
        Finding::NoRealChange if are_checks => "There is no new warning or error.",
        Finding::Improved => {
            "The tools got better: with the same jury, the gain is more than chance."
        }
        Finding::Regressed => {
            "The tools got worse: with the same jury, the drop is more than chance."
        }
        Finding::NoRealChange => "The same jury shows no change beyond chance.",
        Finding::Inconclusive => {
            "The result is inconclusive: the score fell, and the tasks are too few to tell that from chance."
        }
        Finding::Undecided => {
            "The jury is the same, but a paired test needs common tasks and no missing ballot."
        }
        Finding::JudgeSensitivity => {
            "Two juries scored the same tools, so the gap shows how much the score depends on the judges. Neither is the winner."
        }
        Finding::Unrelated => {
            "More than one thing differs, so the gap says nothing about the tools or the judges."
        }
    }
}

pub(super) fn rows(a: &Side, b: &Side) -> Vec<[String; 3]> {
    let row = |name: &str, cell: &dyn Fn(&Side) -> String| [name.into(), cell(a), cell(b)];
    let score = |side: &Side| match side.value.zip(side.interval) {
        Some((value, _)) if side.screening => format!("{} (a check, not a grade)", figure(value)),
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
    rows.extend((a.rubric != b.rubric).then(|| row("rubric", &|side| side.rubric.clone())));
    let figures = |side: &Side| {
        let graded = side.categories.named().map(|(name, it)| {
            (name, it.value.filter(|_| !side.screening || name == "declaration"))
        });
        let screened = [
            ("agreement", side.agreement),
            ("found first", side.search.map(|it| it.first)),
            ("within five", side.search.map(|it| it.within_five)),
        ];
        graded.into_iter().chain(screened).collect_vec()
    };
    for (index, ((name, first), (_, second))) in figures(a).into_iter().zip(figures(b)).enumerate()
    {
        let is_category = index < a.categories.named().len() && !(a.screening && b.screening);
        if is_category || first.or(second).is_some() {
            let [first, second] =
                [first, second].map(|it| it.map_or("not measured".into(), figure));
            rows.push([name.into(), first, second]);
        }
    }
    rows
}

pub(super) fn setting(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        other => as_text(other),
    }
}

pub(super) fn tally(answers: &IndexMap<String, usize>) -> String {
    let commonest = answers.iter().take(3);
    commonest.map(|(answer, ballots)| format!("{ballots} × {}", text::clip(answer, 60))).join(", ")
}
