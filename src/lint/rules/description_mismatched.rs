use foldhash::HashMap;

use rayon::prelude::*;

use super::prelude::*;
use crate::surface::wording::verbs::{self, Effect};

pub static RULE: Rule = Rule {
    id: "description-mismatched",
    harm: Harm::Choice(MISLEADS),
    severity: Severity::Error,
    finds: "a description whose verb contradicts the name, or that describes another tool's name \
        and not its own",
    why: "One of the two is wrong, often after a copy and paste, and a model cannot know which.",
    fix: "Make the name and the description say the same thing.",
    example: Some([
        r#"{"name": "get_hold", "description": "Deletes a reservation."}"#,
        r#"{"name": "get_hold", "description": "Shows a reservation."}"#,
    ]),
    yields_to: &[
        "description-shared",
        "name-opaque",
        "description-stuffed",
        "description-misdirects",
    ],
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
    let is_later = entries.iter().any(|tool| tool.ruleset > Ruleset::V1);
    let index_of_names = is_later.then(|| Names::of(&names));
    let finding = |(index, tool): (usize, &Entry)| {
        let purpose = tool.wording.purpose.as_deref()?;
        let fits_another = || {
            let other = index_of_names.as_ref()?.better_fit(index, entries)?;
            Some(format!("{} describes `{}`", quoted(purpose), text::clip(other.name(), 80)))
        };
        let evidence = contradiction(tool, purpose)
            .or_else(|| belongs_elsewhere(index, purpose))
            .or_else(fits_another)?;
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

/// The tools under each stem of their names.
struct Names<'a> {
    all: &'a [Vec<String>],
    holders: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Names<'a> {
    fn of(all: &'a [Vec<String>]) -> Self {
        let mut holders = HashMap::<_, Vec<_>>::default();
        for (index, name) in all.iter().enumerate() {
            name.iter().for_each(|term| holders.entry(term.as_str()).or_default().push(index));
        }
        Self { all, holders }
    }

    /// A tool whose name opens the description, when nothing that sets this one apart from it is said anywhere.
    fn better_fit<'e>(&self, index: usize, entries: &'e [Entry]) -> Option<&'e Entry<'e>> {
        let (tool, own) = (&entries[index], &self.all[index]);
        // "Restores an archived page" describes `unarchive_page`, and "evaluations" are `evals`.
        let is_said = |term: &String| {
            let term = term.strip_prefix("un").unwrap_or(term);
            tool.wording.terms.contains(term)
                || tool.wording.terms.iter().any(|it| it.starts_with(term))
        };
        let subject =
            |name: &'a [String]| name.iter().filter(|term| !words::is_among(term, LIGHT_VERBS));
        // A name of one word is rightly described in others.
        if own.len() < 2 || subject(own).all(is_said) {
            return None;
        }
        let opening = opening(tool.wording.purpose.as_deref()?);
        let is_news = |term: &String| {
            !own.contains(term) && !tool.parameters.keys().any(|it| words::terms(it).contains(term))
        };
        let fits = |other: &&usize| {
            let name = &self.all[**other];
            let mut apart = subject(own).filter(|term| !name.contains(term)).peekable();
            name.iter().filter(|term| opening.contains(term)).count() > 1
                && opening.last().is_some_and(|last| name.contains(last))
                && subject(name).all(|term| opening.contains(term))
                && subject(name).any(is_news)
                && apart.peek().is_some()
                && !apart.any(is_said)
        };
        let holders = opening.iter().filter_map(|term| self.holders.get(term.as_str()));
        let mut candidates = holders.flat_map(|holders| holders.iter().take(MOST_CANDIDATES));
        candidates.find(fits).map(|other| &entries[*other])
    }
}

/// The stems of verbs that a description is free to put in other words.
const LIGHT_VERBS: &str =
    "get list read fetch retriev show creat add set updat post put patch generat";

/// The stems of a sentence's verb and its object: all before the first preposition or comma.
fn opening(sentence: &str) -> Vec<String> {
    let clause = words::split(sentence.split([',', ':', ';', '(']).next().unwrap_or_default());
    let is_article = |word: &String| words::is_among(word, "a an the all");
    let phrase = clause
        .iter()
        .filter(|word| !is_article(word))
        .take_while(|word| !words::is_stop_word(word));
    phrase.map(|word| words::stem(word)).collect()
}
