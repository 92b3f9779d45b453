use super::prelude::*;
use super::{hidden_instruction, invisible_characters};

pub static RULE: Rule = Rule {
    id: "instructions-unsafe",
    since: Ruleset::V2,
    harm: Harm::Choice(MISLEADS),
    severity: Severity::Error,
    finds: "a server's instructions that hold what `hidden-instruction` or `invisible-characters` finds in a tool",
    why: "Clients put a server's instructions into the system prompt, where the user does not see them. They bear on every tool.",
    fix: "Remove it. If you did not write it, find out who did.",
    check: Check::Whole(check),
    ..Rule::USUAL
};

fn check(surface: &Surface, _: &[Entry]) -> Vec<Finding> {
    let text = &surface.instructions;
    let said = hidden_instruction::in_prose(text).map(|said| format!("say {}", quoted(said)));
    let hidden = invisible_characters::in_text(text).map(|count| format!("hold {count}"));
    let finding = |what| Finding::in_instructions(format!("the server's instructions {what}"));
    Vec::from_iter(said.or(hidden).map(finding))
}
