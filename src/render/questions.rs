//! The open questions, which are a scan's first findings.

use std::collections::HashMap;

use super::sheet::{Block, Line, Section, Tone, name, own, quote, tag};
use super::style::figure;
use crate::base::text::{count, inert};
use crate::report::Report;
use crate::score::{OpenQuestion, Score};
use crate::suite::check::{Open, Question};

/// The dearest `most` of them, and how to answer them.
pub fn section(report: &Report, most: usize) -> Section {
    let (Some(guesses), all @ [_, ..]) = (&report.score.guesses, report.score.questions()) else {
        return Section::new("Open questions", []);
    };
    let mut note = format!(
        "The declarations leave {} of {} unsettled. Each figure is the points that a question costs.",
        guesses.unsettled.len(),
        count(report.suite.tasks.len(), "task")
    );
    if let Some(trusting) = guesses.value_with_guesses.filter(|_| report.score.value.is_some()) {
        note += &format!(" If guesses counted, the score would be {}.", figure(trusting));
    }
    let advice = match all.len().saturating_sub(most) {
        0 => "`tooljury suggest` turns your answers into changes.".into(),
        more => {
            format!("`tooljury suggest` lists {more} more, and turns your answers into changes.")
        }
    };
    let steps = Block::Steps(all.iter().take(most).map(step).collect());
    Section::new("Open questions", [steps, Block::Note(own(note)), Block::Note(own(advice))])
}

/// For `suggest`, which also asks what the checkers only had doubts about.
pub fn list(questions: &[&Question], score: &Score) -> String {
    let costs: HashMap<_, _> =
        score.questions().iter().map(|it| (it.question.subject(), it.points)).collect();
    let entry = |question: &&Question| {
        let cost = costs
            .get(&question.subject())
            .map_or("no points".into(), |it| format!("{it:.1} points"));
        let [subject, asked, example] =
            [&question.subject(), &question.question, &question.example()].map(|it| inert(it));
        format!("{subject} ({cost}): {asked}\n  {example}\n")
    };
    questions.iter().map(entry).collect()
}

fn step(OpenQuestion { points, question }: &OpenQuestion) -> [Line; 2] {
    let cost = tag(format!("−{points:.1}"), Tone::Poor).own(" ");
    let asked = cost.then(name(question.subject())).own(": ").remark(&question.question);
    [asked, quote(question.example())]
}

/// The two parts of restraint, where the suite has both.
pub fn restraint(report: &Report) -> Option<String> {
    let parts = report.score.restraint?;
    let [asking, declining] = [parts.asking?, parts.declining?].map(figure);
    Some(format!(
        "Restraint is {asking} at asking for a missing value, and {declining} at declining when no tool fits."
    ))
}

pub fn consequence(open: Open) -> &'static str {
    match open {
        Open::Tool => {
            "The declarations leave the choice of tool open, so no answer earns anything."
        }
        Open::Value => {
            "The declarations leave a value open, so no answer earns anything in arguments."
        }
    }
}
