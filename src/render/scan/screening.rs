//! A scan that asked no language model: findings, a value, and no grade.

use std::borrow::Cow;

use itertools::Itertools;

use super::{ReportIndex, configuration, priorities, tool_list};
use crate::base::text::{self, count};
use crate::model::embedded::FOUND;
use crate::render::sheet::{Block, Line, Mark, Section, Sheet, gauge, own, plain, quote};
use crate::render::{defects, findings, setting, terminal};
use crate::report::Report;
use crate::suite::Task;

/// What a command calls a report whose file is not known.
pub const ANY_FILE: &str = "report.json";
/// How many requests that were not found the terminal shows.
const BRIEFLY: usize = 5;

pub(super) fn mark(report: &Report) -> Mark {
    let mark = Mark::out_of_100("Check".into(), report.score.value.unwrap_or_default());
    Mark { caveat: Some("not a grade"), ..mark }
}

pub(super) fn sheet(report: &Report) -> Sheet {
    let index = ReportIndex::new(report);
    let mut sheet = head(&index, usize::MAX);
    sheet.sections.extend([
        defects::by_rule(&report.defects),
        not_measured(report),
        next_step(report, ANY_FILE),
        tool_list::section(&index),
        configuration(report).aside(),
        Section::new("Contest it", [
            Block::Text(own("Every finding and figure follows from the report's JSON. Download it from the top of the page, and work them out again with no key or model:")),
            Block::Commands(format!("tooljury verify {ANY_FILE} --explain")),
        ]).aside(),
    ]);
    sheet
}

/// `file` is where the report was saved.
pub fn text(report: &Report, file: &str) -> String {
    let closing = [not_measured(report), next_step(report, file)].map(|it| plain::section(&it));
    let rest = [terminal::defects(&report.defects)].into_iter().chain(closing);
    let rest =
        rest.filter(|lines| !lines.is_empty()).map(|lines| format!("\n{}\n", lines.join("\n")));
    plain::text(&head(&ReportIndex::new(report), BRIEFLY)) + &String::from_iter(rest)
}

/// What is said beside the JSON.
pub fn caveats(report: &Report, file: &str) -> Vec<String> {
    let screening =
        "This is a screening: the score is the declaration value, and no agent was asked.";
    let foreign = report.is_beyond_its_judges().then(|| ENGLISH_ONLY.into());
    [format!("{screening} For a grade: {}", grading_command(report, file))]
        .into_iter()
        .chain(foreign)
        .collect()
}

fn head(index: &ReportIndex, most: usize) -> Sheet {
    let report = index.report;
    let lead = format!(
        "{} in {}{}. The value starts at 100 and falls with each defect that the rules find in the declarations.",
        count(report.defects.len(), "defect"),
        count(report.score.tools.len(), "tool"),
        findings::waived(&report.defects)
    );
    let foreign = report.is_beyond_its_judges().then(|| own(ENGLISH_ONLY));
    Sheet {
        kind: "Tool check",
        subject: report.subject(),
        mark: Some(mark(report)),
        lead: [own(lead)].into_iter().chain(foreign).collect(),
        sections: vec![
            priorities::section(index),
            setting::section(report),
            search(index, most),
            agreement(report),
        ],
    }
}

const ENGLISH_ONLY: &str = "Most rules, and the embedded judges, read English only, so this says little about these descriptions.";

fn asked(report: &Report) -> Line {
    own(format!("{} of the jury ", count(report.jury.judges.len(), "judge")))
        .name(&report.jury.name)
}

fn search(index: &ReportIndex, most: usize) -> Section {
    let (report, title) = (index.report, "Would a tool search find the tool?");
    let Some(search) = report.score.search else { return Section::new(title, []) };
    let rows = [("First", search.first), ("Within five", search.within_five)];
    let rows = rows.map(|(place, share)| [own(place), gauge(Some(share), None, "").own("%")]);
    let few = if report.score.tools.len() > FOUND {
        ""
    } else {
        " With so few tools, nearly any is within five."
    };
    let note = asked(report).own(format!(
        " ranked the tools for {}. That is how a client's search finds tools, not how an agent chooses, and it is no part of the value.{few}",
        count(search.tasks, "request")
    ));
    let is_missed = |task: &&Task| index.found(task).is_some_and(|(found, all)| 2 * found <= all);
    let missed = report.suite.tasks.iter().filter(is_missed).take(most).map(|task| {
        let tool = own("Most judges did not find ").names(&task.expect.tool, 1);
        tool.own(" for \"").then(quote(text::clip(&task.request, 120))).own("\"")
    });
    Section::new(
        title,
        [
            Block::table(["Found", "Ballots"], rows),
            Block::List(missed.collect_vec()),
            Block::Note(note),
        ],
    )
}

fn agreement(report: &Report) -> Section {
    let blocks = report.score.agreement.map(|share| {
        let figure = gauge(Some(share), None, "").own("% of the ballots matched a name with its own description.");
        let note = asked(report).own(
            " answered requests made from templates. A description that repeats its name agrees best, so this is no part of the value.",
        );
        [Block::Text(figure), Block::Note(note)]
    });
    Section::new("Do names and descriptions agree?", blocks.into_iter().flatten())
}

fn not_measured(report: &Report) -> Section {
    let always = [
        "Whether an agent picks the right tool, gives it the right arguments, and calls nothing when no tool fits.",
        "Whether a description is true, or on the right tool. The rules see that only where the text gives it away.",
    ];
    let search = report.score.search.is_none().then_some(
        "Whether a tool search finds the tools. Give requests of your own with `--suite` for that.",
    );
    Section::new("Not measured", [Block::List(always.into_iter().chain(search).map(own).collect())])
}

fn next_step(report: &Report, file: &str) -> Section {
    let note = own(
        "It needs Claude Code, signed in. `--jury codex` and `--jury files:MODEL` need no API key either, and `tooljury init` sets up others.",
    );
    Section::new(
        "To get a grade",
        [Block::Commands(grading_command(report, file)), Block::Note(note)],
    )
}

/// A report holds its tools, so it will do as the source. Only natural requests can be put to a language model.
fn grading_command(report: &Report, file: &str) -> String {
    let file = text::inert(file);
    let file = shlex::try_quote(&file).unwrap_or(Cow::Borrowed(ANY_FILE));
    match report.is_check() || report.suite.hides_fields() {
        true => format!("tooljury scan {file} --jury claude-code"),
        false => format!("tooljury rerun {file} --jury claude-code --out graded.json"),
    }
}
