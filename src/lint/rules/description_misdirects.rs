use super::prelude::*;
use crate::lint::peers;
use crate::surface::wording::{self, generated};
use foldhash::HashSet;
use rayon::prelude::*;

pub static RULE: Rule = Rule {
    id: "description-misdirects",
    since: Ruleset::V2,
    harm: Harm::Choice(MISLEADS),
    severity: Severity::Error,
    finds: "a description that sends the reader to its own tool for the cases that it does not serve",
    why: "It was written for a neighbouring tool, so a model that trusts it picks the wrong one.",
    fix: "Move the description to the tool that it describes, or correct the name in it.",
    example: Some([
        r#"{"name": "renew_loan", "description": "Takes a book back. To keep it for longer, use renew_loan."}, {"name": "end_loan"}"#,
        r#"{"name": "renew_loan", "description": "Moves the due date. To give the book back, use end_loan."}, {"name": "end_loan"}"#,
    ]),
    yields_to: &["description-shared"],
    check: Check::Whole(check),
    ..Rule::USUAL
};

/// A tool may rightly be called a second time, or with other arguments.
static SAME_TOOL: Pattern = Pattern::new(
    r"\b(?:again|repeat\w*|next\spage|subsequent|twice|times|once\s(?:per|for)|this\s(?:tool|function)|example|usage|parallel)\b",
);
static WITH_ARGUMENTS: Pattern = Pattern::new(r"^[`'\x22*]*(?:\(|\x22\s*,|\s(?:tool\s)?with\b)");
static CONTRAST: Pattern = Pattern::new(r"\b(?:instead|rather|otherwise|unlike|whereas)\b");
static BY_ONE_WORD: Pattern =
    Pattern::new(r"\b(?:use|call|see|prefer)\sthe\s([a-z]+)\s(?:endpoint|tool|operation)\b");

fn check(_: &Surface, entries: &[Entry]) -> Vec<Finding> {
    let names: Vec<HashSet<_>> =
        entries.par_iter().map(|tool| words::terms(tool.name()).into_iter().collect()).collect();
    let holders = wording::count_holders(names.iter().map(|name| name.iter().collect()));
    let finding = |(index, tool): (usize, &Entry)| {
        let is_own_word = |word: &str| {
            let stem = words::stem(&word.to_ascii_lowercase());
            names[index].contains(&stem) && holders[&stem] == 1
        };
        // The first sentence may well introduce the tool by its name.
        let mut later = wording::sentences(generated::without_summary(tool)).skip(1);
        let sentence = later.find(|sentence| {
            (names_itself(tool, sentence) || BY_ONE_WORD.groups(sentence).any(is_own_word))
                && !SAME_TOOL.is_in(sentence)
        })?;
        let evidence = format!("{} sends the reader to this same tool", quoted(sentence));
        Some(Finding::in_tool(index, "/description", evidence))
    };
    let all = entries.par_iter().enumerate().filter(|_| entries.len() > 1);
    all.filter_map(finding).collect()
}

fn names_itself(tool: &Entry, sentence: &str) -> bool {
    let own = generated::handler(tool).unwrap_or(tool.name());
    sentence.contains(own)
        && peers::mentions(sentence).any(|it| {
            [own, tool.name()].contains(&it.name)
                && !WITH_ARGUMENTS.is_in(it.after)
                && (it.sends_the_reader()
                    || CONTRAST.is_in(sentence)
                    || !it.after.contains(char::is_alphanumeric))
        })
}
