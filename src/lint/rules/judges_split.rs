use std::collections::{BTreeMap, HashSet};

use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "judges-split",
    severity: Severity::Note,
    finds: "a tool that a third of three or more judges chose on 80% of its tasks, and a third on \
        20% at most",
    why: "Whether it works depends on the model that your user happens to run.",
    fix: "Read the ballots of the judges that missed it, and add the words that they lacked.",
    check: Check::Observed(check),
    ..Rule::USUAL
};

fn check(seen: &Observation) -> Vec<Finding> {
    // Where another tool draws the calls, that is the finding.
    let drawn_from: HashSet<_> = seen.draws.iter().filter_map(|draw| draw.expected).collect();
    let findings =
        seen.tools().filter(|(tool, _)| !drawn_from.contains(tool)).filter_map(|(tool, cast)| {
            let mut by_judge = BTreeMap::<_, Vec<_>>::new();
            for (_, ballot) in cast {
                by_judge.entry(ballot.judge.as_str()).or_default().push(has_right_choice(ballot));
            }
            let camp = |wanted: bool| {
                let is_in = |choices: &Vec<bool>| {
                    choices.len() > 1
                        && 5 * choices.iter().filter(|choice| **choice == wanted).count()
                            >= 4 * choices.len()
                };
                Vec::from_iter(
                    by_judge.iter().filter(|(_, choices)| is_in(choices)).map(|(judge, _)| *judge),
                )
            };
            let (finders, missers) = (camp(true), camp(false));
            let is_split =
                by_judge.len() > 2 && 3 * finders.len().min(missers.len()) >= by_judge.len();
            let evidence =
                format!("{} found it, and {} did not", text::list(&finders), text::list(&missers));
            let finding = seen.finding(tool, "/description", evidence).filter(|_| is_split)?;
            Some(finding.seen_in(cast.iter().map(|(_, ballot)| *ballot)))
        });
    findings.collect()
}
