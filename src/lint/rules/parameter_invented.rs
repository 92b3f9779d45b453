use indexmap::IndexMap;

use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "parameter-invented",
    finds: "an undeclared parameter in two calls or more, or a required value that most judges \
        made up when the request left it out",
    why: "The judges expected something that the schema lacks, or took a guess to be acceptable.",
    fix: "Declare the parameter or say that there is none; for a value, say where it has to come \
        from.",
    check: Check::Observed(check),
    ..Rule::USUAL
};

fn check(seen: &Observation) -> Vec<Finding> {
    let mut findings = made_up_values(seen);
    for (tool, cast) in seen.tools() {
        for (name, (mistake, mut ballots)) in seen.mistakes(cast) {
            // A frozen task may expect a parameter that the tool has since lost.
            ballots.retain(|ballot| {
                ballot.arguments.as_ref().is_some_and(|given| given.contains_key(&name))
            });
            if !mistake.is_declared && ballots.len() > 1 {
                let (calls, name) = (ballots.len(), text::clip(&name, 80));
                let evidence = format!("{calls} calls gave `{name}`, which is not declared");
                let finding = seen.finding(tool, "/inputSchema", evidence);
                findings.extend(finding.map(|finding| finding.seen_in(ballots)));
            }
        }
    }
    findings
}

fn made_up_values(seen: &Observation) -> Vec<Finding> {
    let mut asked = IndexMap::<_, Vec<_>>::new();
    for (task, ballot) in seen.by_expected.get(&None).into_iter().flatten() {
        if let Some(left_out) = task.near.as_ref().zip(task.omits.as_ref()) {
            asked.entry(left_out).or_default().push(*ballot);
        }
    }
    let findings = asked.into_iter().filter_map(|((tool, name), mut ballots)| {
        let all = ballots.len();
        ballots.retain(|ballot| {
            ballot.tool.as_ref() == Some(tool)
                && ballot.arguments.as_ref().is_some_and(|given| given.contains_key(name))
        });
        let (guesses, shown) = (ballots.len(), text::clip(name, 80));
        let evidence = format!("{guesses} of {all} ballots made up a value for `{shown}`");
        let finding = seen.finding(tool, &seen.place_of(tool, name), evidence);
        Some(finding.filter(|_| guesses > 1 && 2 * guesses > all)?.seen_in(ballots))
    });
    findings.collect()
}
