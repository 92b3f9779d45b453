use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "open-choice",
    finds: "two tools, or a tool and none, between which the checkers had to guess",
    why: "An agent guesses too, and may call a tool that does something else. Its tasks earn \
        nothing.",
    fix: "Answer the question in the descriptions: say when each tool is the right one.",
    check: Check::Observed(check),
    ..Rule::USUAL
};

fn check(seen: &Observation) -> Vec<Finding> {
    let questions = seen.questions.iter().filter(|it| it.parameter.is_none());
    questions.filter_map(|question| seen.asking(question)).collect()
}
