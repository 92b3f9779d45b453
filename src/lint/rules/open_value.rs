use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "open-value",
    finds: "a parameter whose value the checkers had to guess",
    why: "An agent guesses too, and sends a valid call that does the wrong thing. Its tasks earn \
        nothing in arguments.",
    fix: "Answer the question in the parameter's description or schema.",
    check: Check::Observed(check),
    ..Rule::USUAL
};

fn check(seen: &Observation) -> Vec<Finding> {
    let questions = seen.questions.iter().filter(|it| it.parameter.is_some());
    questions.filter_map(|question| seen.asking(question)).collect()
}
