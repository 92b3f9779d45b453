//! Ids, which a user seldom knows as the server spells them.

use foldhash::HashMap;

use super::{Open, Parameter, SHOWS_A_VALUE};
use crate::base::text::{Pattern, words};
use crate::lint::entry::Entry;
use crate::surface::wording::verbs;

const ID_WORDS: &str = "id identifier ref reference";
/// Verbs of tools whose results hold ids.
const GIVING: &str = "add all book browse create find get issue list lookup my new open place query register resolve search start submit";

static OF_WHAT: Pattern =
    Pattern::new(r"\b(?:id|identifier)\s(?:of|for)\s(?:the\s|an?\s)?(\w+(?:\s\w+)?)");
static SAYS_WHERE: Pattern = Pattern::new(
    r"\b(?: from | returned | obtained | found | listed | printed | shown | given\sby | see | use | call | uuid | guid | url | slug | name | path | email
        | digits? | letters? | characters? | numeric | prefix(?:ed)? | (?:start|begin)s?\swith )\b | [a-z]_[a-z]",
);

/// For each stem in the name or first sentence of tools that could return ids, the ids that all of them require themselves.
#[derive(Default)]
pub struct Sources(HashMap<String, Vec<String>>);

impl Sources {
    pub fn of(tools: &[Entry]) -> Self {
        let mut sources = HashMap::<_, Vec<String>>::default();
        for tool in tools {
            let name = words::split(tool.label());
            let gives = name.iter().any(|word| words::is_among(word, GIVING))
                || !name.iter().any(|word| verbs::is_verb(word));
            let purpose = tool.wording.purpose.as_deref().unwrap_or_default();
            for term in words::terms(tool.label())
                .into_iter()
                .chain(words::terms(purpose))
                .filter(|_| gives)
            {
                let required = || tool.required.iter().map(ToString::to_string).collect();
                let needs = sources.entry(term).or_insert_with(required);
                needs.retain(|id| tool.required.contains(id.as_str()));
            }
        }
        Self(sources)
    }

    fn has(&self, subject: &str, id: &str) -> bool {
        self.0.get(&words::stem(subject)).is_some_and(|needs| !needs.iter().any(|it| it == id))
    }
}

pub fn open(parameter: &Parameter, name: &[String]) -> Option<Open> {
    let Parameter { tool, about, path, .. } = *parameter;
    let (last, subject) = name.split_last()?;
    if !words::is_among(last, ID_WORDS) || !parameter.is_required() || !parameter.is("string") {
        return None;
    }
    let mut subjects = if subject.is_empty() { &tool.wording.name } else { subject }.to_vec();
    // In "the id of the user to assign it to", the user is what a tool would return.
    subjects.extend(OF_WHAT.groups(about).flat_map(words::content));
    subjects.retain(|word| !verbs::is_verb(word) || !subject.is_empty());
    let is_told = |sentence: &str| {
        words::terms(sentence).contains(&words::stem(last))
            && (SAYS_WHERE.is_in(sentence) || SHOWS_A_VALUE.is_in(sentence))
    };
    let is_open = !parameter.has_form()
        && !subjects.iter().any(|word| tool.id_sources.has(word, path))
        && !SAYS_WHERE.is_in(about)
        && !SHOWS_A_VALUE.is_in(about)
        && !crate::surface::wording::sentences(tool.description()).any(is_told);
    is_open.then_some(Open::IdForm)
}
