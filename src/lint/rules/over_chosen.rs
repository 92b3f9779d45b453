use indexmap::IndexMap;

use super::prelude::*;
use crate::lint::observation::Draw;

pub static RULE: Rule = Rule {
    id: "over-chosen",
    finds: "a tool that draws the calls of three others or more, where the no-call tasks count as \
        one",
    why: "Its declaration promises more than it does. A tool draws calls when it gets a quarter \
        of the ballots, on two tasks or more.",
    fix: "Narrow its name and description to what it does.",
    check: Check::Observed(check),
    ..Rule::USUAL
};

const FEWEST_LOSERS: usize = 3;

fn check(seen: &Observation) -> Vec<Finding> {
    let findings = over_chosen_tools(seen).into_iter().filter_map(|(tool, draws)| {
        let losers = text::list(draws.iter().map(|draw| draw.expected.unwrap_or("no tool")));
        let ballots: Vec<_> = draws.iter().flat_map(|draw| draw.ballots.iter().copied()).collect();
        let evidence =
            format!("it took {} meant for {losers}", text::count(ballots.len(), "ballot"));
        Some(seen.finding(tool, "/description", evidence)?.seen_in(ballots))
    });
    findings.collect()
}

pub(super) fn over_chosen_tools<'a>(seen: &'a Observation) -> IndexMap<&'a str, Vec<&'a Draw<'a>>> {
    let mut by_chosen = IndexMap::<_, Vec<_>>::new();
    for draw in &seen.draws {
        by_chosen.entry(draw.chosen).or_default().push(draw);
    }
    by_chosen.retain(|_, draws| draws.len() >= FEWEST_LOSERS);
    by_chosen
}
