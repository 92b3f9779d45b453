//! Suggestions for the terminal: each a diff, with what its trial showed.

use similar::{ChangeTag, TextDiff};

use super::style::{BOLD, CAUTION, DIM, difference, foreign, of_score, paint};
use crate::suggest::{Suggestion, Trial, Verdict};
use crate::surface::{Surface, Tool};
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
        shown.extend(changed_lines(suggestion, tool).into_iter().map(diff_line));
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

pub(super) fn verdict_words(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        None => "structural fix, not tried",
        Some(Verdict::Helps) => "helps",
        Some(Verdict::NoEvidence) => "no evidence",
        Some(Verdict::Harms) => "harms",
    }
}

fn verdict(verdict: Option<Verdict>) -> String {
    let style = match verdict {
        None => DIM,
        Some(Verdict::Helps) => of_score(100.0),
        Some(Verdict::NoEvidence) => CAUTION,
        Some(Verdict::Harms) => of_score(0.0),
    };
    paint(style, verdict_words(verdict))
}

pub(super) fn figures(trial: &Trial) -> Vec<String> {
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

/// Each with its sign, and one line of context.
pub(super) fn changed_lines(suggestion: &Suggestion, tool: &Tool) -> Vec<(ChangeTag, String)> {
    let changed = suggestion.applied_to(tool).unwrap_or_default();
    let (before, after) = (format!("{:#}\n", tool.json), format!("{changed:#}\n"));
    let diff = TextDiff::from_lines(&before, &after);
    let steps = diff.grouped_ops(1).concat();
    let changes = steps.iter().flat_map(|step| diff.iter_changes(step));
    changes.map(|it| (it.tag(), format!("{}{}", it.tag(), it.value().trim_end()))).collect()
}

fn diff_line((change, line): (ChangeTag, String)) -> String {
    let style = match change {
        ChangeTag::Delete => of_score(0.0),
        ChangeTag::Insert => of_score(100.0),
        ChangeTag::Equal => DIM,
    };
    format!("  {}\n", paint(style, text::inert(&line)))
}
