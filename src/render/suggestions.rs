//! Suggestions for the terminal: each a diff, with what its trial showed.

use similar::ChangeTag;

use super::diff;
use super::style::{BOLD, CAUTION, DIM, GOOD, POOR, difference, foreign, paint};
use crate::base::text::{self, count};
use crate::report::suggestion::{Method, Suggestion, Trial, Verdict};
use crate::surface::{Surface, Tool};

pub fn list(surface: &Surface, suggestions: &[Suggestion]) -> String {
    if suggestions.is_empty() {
        return "Nothing to suggest.\n".into();
    }
    let positions = surface.positions();
    let mut shown = String::new();
    for suggestion in suggestions {
        let tool = &surface.tools[positions[suggestion.tool.as_str()]];
        let name = paint(BOLD, foreign(tool.name(), 80));
        shown += &format!("{name}  {}\n", verdict(suggestion));
        shown.extend(suggestion.trial.iter().flat_map(figures));
        if !suggestion.mends.is_empty() {
            shown += &format!("  fixes {}\n", text::list(&suggestion.mends));
        }
        shown.extend(changed_lines(suggestion, tool).into_iter().map(diff::line));
        for claim in &suggestion.claims {
            let supports = text::inert(&claim.supports.join(", "));
            let line = format!("  \"{}\" rests on {supports}", foreign(&claim.sentence, 60));
            shown += &format!("{}\n", paint(DIM, line));
        }
        shown.push('\n');
    }
    let all = count(suggestions.len(), "suggestion");
    let caution = match suggestions.iter().find(|it| it.kind != Method::Answer) {
        Some(first) => format!(" Each is a hypothesis. {}", first.hypothesis),
        None => " `--format patch` gives them as a patch.".into(),
    };
    format!("{shown}{all}, none applied.{caution}\n")
}

pub(super) fn verdict_words(suggestion: &Suggestion) -> &'static str {
    match suggestion.verdict() {
        None if suggestion.kind == Method::Answer => "from your answers",
        None => "structural fix, not tried",
        Some(Verdict::Helps) => "helps",
        Some(Verdict::NoEvidence) => "no evidence",
        Some(Verdict::Harms) => "harms",
    }
}

fn verdict(suggestion: &Suggestion) -> String {
    let style = match suggestion.verdict() {
        None => DIM,
        Some(Verdict::Helps) => GOOD,
        Some(Verdict::NoEvidence) => CAUTION,
        Some(Verdict::Harms) => POOR,
    };
    paint(style, verdict_words(suggestion))
}

pub(super) fn figures(trial: &Trial) -> Vec<String> {
    let own = trial.gain.iter().map(|gain| ("its own tasks".to_owned(), gain));
    let others = trial.neighbours.iter().map(|effect| {
        let whose = effect.tool.as_ref().map_or("no-call tasks".into(), |tool| foreign(tool, 48));
        (whose, &effect.difference)
    });
    let lines =
        own.chain(others).map(|(whose, change)| format!("  {whose}: {}\n", difference(change)));
    let too_few = trial.gain.as_ref().filter(|_| trial.verdict == Verdict::NoEvidence);
    let too_few = too_few
        .map(|gain| format!("  A gain under {:.0} points could go unseen.\n", gain.detectable));
    let missing = (!trial.complete).then(|| "  Some ballots are missing.\n".into());
    lines.chain(too_few).chain(missing).collect()
}

/// Each with its sign, and one line of context.
pub(super) fn changed_lines(suggestion: &Suggestion, tool: &Tool) -> Vec<(ChangeTag, String)> {
    let changed = suggestion.applied_to(tool).unwrap_or_default();
    let texts = [&tool.json, &changed].map(|json| format!("{json:#}"));
    diff::of(texts.each_ref().map(|text| text.lines().collect()), 1)
}
