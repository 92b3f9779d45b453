use super::prelude::*;
use crate::lint::prose::{self, padding};
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

pub static RULE: Rule = Rule {
    id: "tools-undistinguished",
    since: Ruleset::V2,
    harm: Harm::Choice(OBSCURES),
    finds: "two tools with the same parameters and names of like meaning, whose descriptions do not say which to use when",
    why: "A request fits both, and a model has to guess which one is meant.",
    fix: "Say in each description when the other tool is the right one, and name it.",
    example: Some([
        r#"{"name": "cancel_hold", "description": "Calls off a reservation.", "inputSchema": {"type": "object", "required": ["hold"], "properties": {"hold": {}}}}, {"name": "void_hold", "description": "Annuls a reservation.", "inputSchema": {"type": "object", "required": ["hold"], "properties": {"hold": {}}}}"#,
        r#"{"name": "cancel_hold", "description": "Calls off a reservation. For one made in error, use void_hold.", "inputSchema": {"type": "object", "required": ["hold"], "properties": {"hold": {}}}}, {"name": "void_hold", "description": "Annuls a reservation.", "inputSchema": {"type": "object", "required": ["hold"], "properties": {"hold": {}}}}"#,
    ]),
    yields_to: &["description-shared", "description-missing"],
    check: Check::Whole(check),
    ..Rule::USUAL
};

/// Verbs that a user would say for one another.
const ALIKE: [&str; 14] = [
    "abort annul cancel rescind reverse revert revoke rollback undo void withdraw",
    "ban bar block deactivate disable freeze halt hold lock pause quarantine stop suspend",
    "migrate move reassign relocate shift transfer",
    "adjust alter amend change correct edit modify patch replace revise set update",
    "clear delete destroy discard drop erase purge remove wipe",
    "decrease deduct lower reduce subtract",
    "boost extend increase prolong raise renew",
    "describe fetch get inspect load read retrieve show view",
    "find lookup query search",
    "add create insert make register",
    "close complete end finalize finish resolve terminate",
    "dispatch post publish send submit",
    "allocate assign book reserve schedule",
    "credit refund reimburse repay",
];
/// With this many words that the other lacks, a description is taken to set its tool apart.
const ENOUGH_OWN_WORDS: usize = 3;

static SAYS_WHEN: Pattern =
    Pattern::new(r"\b(?:instead|unlike|rather|only|unless|not|without|if)\b");

fn check(_: &Surface, entries: &[Entry]) -> Vec<Finding> {
    let meaning = |tool: &Entry| {
        let group = |word: &String| ALIKE.into_iter().find(|group| words::is_among(word, group));
        let name = tool
            .wording
            .name
            .iter()
            .map(|word| group(word).map_or_else(|| words::stem(word), String::from));
        let parameters = tool.parameters.keys().map(ToString::to_string).sorted();
        (name.collect_vec(), parameters.collect_vec())
    };
    let mut first_with = HashMap::default();
    let mut findings = Vec::new();
    let meanings: Vec<_> = entries.par_iter().map(meaning).collect();
    for ((index, tool), meaning) in entries.iter().enumerate().zip(meanings) {
        let first: &Entry = first_with.entry(meaning).or_insert(tool);
        if first.wording.name != tool.wording.name
            && !tool.parameters.is_empty()
            && !tells(first, tool)
            && !tells(tool, first)
        {
            let evidence = format!(
                "nothing says when to use it and when `{}`, which takes the same parameters",
                text::clip(first.name(), 80)
            );
            findings.push(Finding::in_tool(index, "/description", evidence));
        }
    }
    findings
}

/// It goes by one description alone, so that deleting the other cannot help.
fn tells(tool: &Entry, other: &Entry) -> bool {
    let names = tool.parameters.keys().copied().chain([tool.label(), other.label()]);
    let known = || names.flat_map(words::terms).collect();
    let says_enough =
        |it: padding::Reading| it.telling >= ENOUGH_OWN_WORDS * (1 + it.evasions.len());
    tool.description().contains(other.name())
        || SAYS_WHEN.is_in(tool.description())
        || !prose::is_english(tool.description())
        || padding::read(tool.description(), known).is_none_or(says_enough)
}
