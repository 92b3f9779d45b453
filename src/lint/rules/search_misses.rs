use itertools::Itertools;

use super::prelude::*;
use crate::surface::client::ClientView;

pub static RULE: Rule = Rule {
    id: "search-misses",
    since: Ruleset::V2,
    severity: Severity::Error,
    confidence: Confidence::High,
    finds: "a tool that a client's search did not return for the queries that judges wrote",
    why: "A tool that is not found cannot be called, however well it is described.",
    fix: "Use those words in the description, where they are true of the tool.",
    check: Check::Observed(check),
    ..Rule::USUAL
};

fn check(seen: &Observation) -> Vec<Finding> {
    let view = seen.surface.setting.client.as_ref().map(|_| ClientView::of(seen.surface));
    let Some((view, index)) = view.as_ref().and_then(|it| Some((it, it.index.as_ref()?))) else {
        return Vec::new();
    };
    let findings = seen.tools().filter_map(|(tool, cast)| {
        let missed = cast
            .iter()
            .filter(|(task, it)| !it.searches.is_empty() && !it.has_seen_answer(task, view));
        let (missed, position) =
            (missed.map(|(_, ballot)| *ballot).collect_vec(), view.position(tool)?);
        let queries =
            missed.iter().flat_map(|ballot| &ballot.searches).map(|it| &it.query).collect_vec();
        let lacking = queries.iter().flat_map(|query| index.lacking(query, position)).counts();
        let lacking =
            lacking.into_iter().sorted().sorted_by_key(|(_, count)| std::cmp::Reverse(*count));
        let words = match text::list(lacking.map(|(word, _)| word)) {
            none if none.is_empty() => "other tools match its words better".into(),
            words => format!("it lacks the words {words}"),
        };
        let (ballots, example) = (text::count(missed.len(), "ballot"), quoted(queries.first()?));
        let evidence =
            format!("in {ballots}, searches such as {example} did not return it; {words}");
        Some(seen.finding(tool, "", evidence)?.seen_in(missed))
    });
    findings.collect()
}
