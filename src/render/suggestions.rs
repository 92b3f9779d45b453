//! Suggestions for the terminal: each a diff, with what its trial showed.

use similar::{ChangeTag, TextDiff};

use super::style::{BOLD, CAUTION, DIM, difference, foreign, of_score, paint};
use crate::suggest::{Suggestion, Trial, Verdict};
use crate::surface::Surface;
use crate::text::{self, count};

pub fn list(surface: &Surface, suggestions: &[Suggestion]) -> String {
    let Some(first) = suggestions.first() else { return "Nothing to suggest.\n".into() };
    let positions = surface.positions();
    let mut shown = String::new();
    for suggestion in suggestions {
        let tool = &surface.tools[positions[suggestion.tool.as_str()]];
        shown += &format!(
            "{}  {}\n",
            paint(BOLD, foreign(tool.name(), 80)),
            verdict(suggestion.verdict())
        );
        shown.extend(suggestion.trial.iter().flat_map(figures));
        if !suggestion.mends.is_empty() {
            shown += &format!("  mends {}\n", text::list(&suggestion.mends));
        }
        let changed = suggestion.applied_to(tool).unwrap_or_default();
        shown += &diff(&format!("{:#}\n", tool.json), &format!("{changed:#}\n"));
        for claim in &suggestion.claims {
            let line = format!(
                "  \"{}\" rests on {}",
                foreign(&claim.sentence, 60),
                text::inert(&claim.supports.join(", "))
            );
            shown += &format!("{}\n", paint(DIM, line));
        }
        shown.push('\n');
    }
    shown
        + &format!(
            "{}, none applied. Each is a hypothesis. {}\n",
            count(suggestions.len(), "suggestion"),
            first.hypothesis
        )
}

fn verdict(verdict: Option<Verdict>) -> String {
    match verdict {
        None => paint(DIM, "structural fix, not tried"),
        Some(Verdict::Helps) => paint(of_score(100.0), "helps"),
        Some(Verdict::NoEvidence) => paint(CAUTION, "no evidence"),
        Some(Verdict::Harms) => paint(of_score(0.0), "harms"),
    }
}

fn figures(trial: &Trial) -> Vec<String> {
    let own = trial.gain.iter().map(|gain| ("its own tasks".to_owned(), gain));
    let others = trial.neighbours.iter().map(|effect| {
        (
            effect.tool.as_ref().map_or("no-call tasks".into(), |tool| foreign(tool, 48)),
            &effect.difference,
        )
    });
    let lines =
        own.chain(others).map(|(whose, change)| format!("  {whose}: {}\n", difference(change)));
    let too_few = trial.gain.as_ref().filter(|_| trial.verdict == Verdict::NoEvidence);
    let too_few = too_few
        .map(|gain| format!("  A gain under {:.0} points could go unseen.\n", gain.detectable));
    lines
        .chain(too_few)
        .chain((!trial.complete).then(|| "  Some ballots are missing.\n".into()))
        .collect()
}

fn diff(before: &str, after: &str) -> String {
    let diff = TextDiff::from_lines(before, after);
    let steps = diff.grouped_ops(1).concat();
    let lines = steps.iter().flat_map(|step| diff.iter_changes(step)).map(|change| {
        let (sign, style) = match change.tag() {
            ChangeTag::Delete => ('-', of_score(0.0)),
            ChangeTag::Insert => ('+', of_score(100.0)),
            ChangeTag::Equal => (' ', DIM),
        };
        format!("  {}\n", paint(style, format!("{sign}{}", text::inert(change.value().trim_end()))))
    });
    lines.collect()
}
