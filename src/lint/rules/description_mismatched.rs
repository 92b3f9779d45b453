use foldhash::HashMap;

use rayon::prelude::*;

use super::prelude::*;
use crate::surface::wording::verbs::{self, Effect};

pub static RULE: Rule = Rule {
    id: "description-mismatched",
    severity: Severity::Error,
    finds: "a description whose verb contradicts the name, or that describes another tool's name \
        and not its own",
    why: "One of the two is wrong, often after a copy and paste, and a model cannot know which.",
    fix: "Make the name and the description say the same thing.",
    example: Some([
        r#"{"name": "get_hold", "description": "Deletes a reservation."}"#,
        r#"{"name": "get_hold", "description": "Shows a reservation."}"#,
    ]),
    yields_to: &["description-shared", "name-opaque", "description-stuffed"],
    check: Check::Whole(check),
    ..Rule::USUAL
};

/// How many names are looked at for each word of a description, which keeps the work linear.
const MOST_CANDIDATES: usize = 64;

fn check(_: &Surface, entries: &[Entry]) -> Vec<Finding> {
    let names: Vec<_> =
        entries.par_iter().map(|tool| words::terms(&tool.wording.name.join(" "))).collect();
    let mut by_last_word = HashMap::<_, Vec<usize>>::default();
    for (index, name) in names.iter().enumerate().filter(|(_, name)| name.len() > 1) {
        by_last_word.entry(&name[name.len() - 1]).or_default().push(index);
    }
    let belongs_elsewhere = |index: usize, purpose: &str| {
        let tool = &entries[index];
        let is_said = |term: &String| tool.wording.terms.contains(term);
        // A name of one word is rightly described in others.
        if names[index].len() < 2
            || names[index].iter().any(is_said)
            || !tool.wording.name.iter().all(|word| words::is_english(word))
        {
            return None;
        }
        let said = words::terms(purpose);
        let holders = said.iter().filter_map(|term| by_last_word.get(term));
        let mut candidates = holders.flat_map(|holders| holders.iter().take(MOST_CANDIDATES));
        let other =
            candidates.find(|other| names[**other].iter().all(|term| said.contains(term)))?;
        Some(format!("{} describes `{}`", quoted(purpose), text::clip(entries[*other].name(), 80)))
    };
    let finding = |(index, tool): (usize, &Entry)| {
        let purpose = tool.wording.purpose.as_deref()?;
        let evidence =
            contradiction(tool, purpose).or_else(|| belongs_elsewhere(index, purpose))?;
        Some(Finding::in_tool(index, "/description", evidence))
    };
    entries.par_iter().enumerate().filter_map(finding).collect()
}

/// Deleting is often a way of updating, and a search is often sent, so only plain opposites count.
fn contradiction(tool: &Entry, purpose: &str) -> Option<String> {
    let (verb, named) = verbs::of_name(&tool.wording.name)?;
    let opening = verbs::base(purpose.split_whitespace().next()?)?;
    let is_opposite = match (named, verbs::effect(&opening)?) {
        (Effect::Reads, Effect::Writes) => words::is_among(&opening, "update modify edit rename"),
        (Effect::Writes, Effect::Deletes) => words::is_among(verb, "create add insert"),
        (named, said) => named != said,
    };
    (is_opposite && !verbs::is_mentioned(named, |term| tool.wording.terms.contains(term)))
        .then(|| format!("the name says `{verb}`, and the description {}", quoted(purpose)))
}
