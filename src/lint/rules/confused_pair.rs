use indexmap::IndexMap;

use super::never_chosen::is_never_chosen;
use super::over_chosen;
use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "confused-pair",
    finds: "two tools of which one draws the calls of the other",
    why: "The judges cannot tell them apart. A tool draws calls when it gets a quarter of the \
        ballots, on two tasks or more.",
    fix: "Say in each description when the other tool is the right one, or merge the two.",
    check: Check::Observed(check),
    ..Rule::USUAL
};

fn check(seen: &Observation) -> Vec<Finding> {
    let over_chosen_tools = over_chosen::over_chosen_tools(seen);
    let mut pairs = IndexMap::<_, Vec<_>>::new();
    for draw in seen.draws.iter().filter(|draw| !over_chosen_tools.contains_key(draw.chosen)) {
        if let Some(tool) =
            draw.expected.filter(|_| !is_never_chosen(&seen.by_expected[&draw.expected]))
        {
            pairs.entry((tool.min(draw.chosen), tool.max(draw.chosen))).or_default().push(draw);
        }
    }
    let findings = pairs.into_values().filter_map(|mut draws| {
        draws.sort_by_key(|draw| std::cmp::Reverse(draw.ballots.len()));
        let (lost, all) = (draws[0].ballots.len(), seen.by_expected[&draws[0].expected].len());
        let mut evidence =
            format!("{lost} of its {all} ballots went to `{}`", text::clip(draws[0].chosen, 80));
        if let Some(back) = draws.get(1) {
            evidence += &format!(", and {} came the other way", back.ballots.len());
        }
        let finding = seen.finding(draws[0].expected?, "/description", evidence)?;
        Some(finding.seen_in(draws.iter().flat_map(|draw| draw.ballots.iter().copied())))
    });
    findings.collect()
}
