use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::prelude::*;
use crate::wording;

pub static RULE: Rule = Rule {
    id: "description-alike",
    finds: "two descriptions that share 80% of their words, and do not open with what their names \
        differ in",
    why: "The one difference that matters is lost among the words that are the same.",
    fix: "Open each description with what sets the tool apart, and say when to take the other.",
    example: Some([
        r#"{"name": "lookup", "description": "Searches the catalogue by title, author or subject."}, {"name": "browse", "description": "Searches the whole catalogue by title, author or subject."}"#,
        r#"{"name": "lookup", "description": "Searches the catalogue by title, author or subject."}, {"name": "browse", "description": "Lists one shelf in order."}"#,
    ]),
    yields_to: &["description-shared", "description-filler"],
    check: Check::Whole(check),
    ..Rule::USUAL
};

const LIKENESS: f64 = 0.8;
/// How many earlier tools are looked at for each rare word, which keeps the work linear.
const MOST_CANDIDATES: usize = 16;

/// Two sets that are this alike share one of their rarest words, so only those are indexed.
fn check(_: &Surface, entries: &[Entry]) -> Vec<Finding> {
    let holders =
        wording::count_holders(entries.iter().map(|tool| tool.wording.terms.iter().collect()));
    let rarest = |tool| {
        let tool: &Entry = tool;
        let mut terms = Vec::from_iter(&tool.wording.terms);
        terms.sort_by_cached_key(|term| (holders[term], *term));
        terms.truncate(((1.0 - LIKENESS) * terms.len() as f64).ceil() as usize + 1);
        terms
    };
    let rarest: Vec<_> = entries.par_iter().map(rarest).collect();
    let mut index = HashMap::<_, Vec<usize>>::new();
    for (position, terms) in rarest.iter().enumerate() {
        terms.iter().for_each(|term| index.entry(*term).or_default().push(position));
    }
    let finding = |(position, tool): (usize, &Entry)| {
        let candidates =
            rarest[position].iter().flat_map(|term| index[term].iter().take(MOST_CANDIDATES));
        let mut earlier =
            candidates.filter(|other| **other < position).map(|other| &entries[*other]);
        let twin = earlier.find(|other| are_alike(tool, other))?;
        let evidence =
            format!("the description is nearly that of `{}`", text::clip(twin.name(), 80));
        Some(Finding::in_tool(position, "/description", evidence))
    };
    entries.par_iter().enumerate().filter_map(finding).collect()
}

fn are_alike(a: &Entry, b: &Entry) -> bool {
    let (first, second) = (&a.wording.terms, &b.wording.terms);
    let shared = first.intersection(second).count();
    let is_close = shared as f64 >= LIKENESS * (first.len() + second.len() - shared) as f64;
    is_close && shared > 3 && !opens_with_the_difference(a, b)
}

/// A plural or a preposition may be all that two names differ in.
fn opens_with_the_difference(a: &Entry, b: &Entry) -> bool {
    let [first, second] = [a, b].map(|tool| tool.wording.purpose.as_deref().unwrap_or_default());
    let names = [a, b].map(|tool| HashSet::<_>::from_iter(words::split(tool.label())));
    let said = format!("{first} {second}");
    let stems = HashSet::<_>::from_iter(words::split(&said).iter().map(|word| words::stem(word)));
    // Prose in another language has its own words for those of the names.
    let is_said = !said.is_ascii()
        || names[0].symmetric_difference(&names[1]).any(|word| stems.contains(&words::stem(word)));
    first != second && is_said
}
