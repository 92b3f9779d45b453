use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "parameter-often-wrong",
    finds: "a parameter that a third of the calls to the right tool got wrong, on two tasks or \
        more",
    why: "The judges misread its meaning or its form.",
    fix: "Say what form the value takes and when to leave it out, with an example.",
    check: Check::Observed(check),
    ..Rule::USUAL
};

fn check(seen: &Observation) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (tool, cast) in seen.tools() {
        let calls = cast.iter().filter(|(_, ballot)| has_right_choice(ballot)).count();
        for (name, (mistake, ballots)) in seen.mistakes(cast) {
            if mistake.is_declared
                && 3 * ballots.len() >= calls
                && distinct_tasks(ballots.iter().copied()) > 1
            {
                let (wrong, reason) = (ballots.len(), mistake.reason);
                let evidence = format!("wrong in {wrong} of {calls} calls, such as: {reason}");
                let finding = seen.finding(tool, &seen.place_of(tool, &name), evidence);
                findings.extend(finding.map(|finding| finding.seen_in(ballots)));
            }
        }
    }
    findings
}
