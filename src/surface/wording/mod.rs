//! What names and descriptions say, as far as that can be told without a model.
//! The static rules and the template writer rest on this one reading.

mod filler;
pub mod generated;
mod sentences;
mod stuffing;
pub mod verbs;

use std::hash::Hash;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

pub use filler::{is_generic, is_placeholder};
pub use sentences::sentences;

use super::Tool;
use crate::base::text::words;

/// Below this many tools, a word that most descriptions share is simply the subject.
const FEWEST_FOR_COMMON_WORDS: usize = 4;
/// A sentence that this many descriptions have tells none of them apart.
const FEWEST_FOR_BOILERPLATE: usize = 3;
/// A description is filler with this many words that say nothing, and six for each that does.
const FEWEST_FILLER_WORDS: usize = 5;

pub struct Wording {
    /// The words of the name, without those that every name shares, such as a product's prefix.
    pub name: Vec<String>,
    /// The description without tools' identifiers and without any stuffing.
    pub text: String,
    /// Its first sentence that is the tool's own, which is where a description says what it is for.
    pub purpose: Option<String>,
    /// The stems of its words, outside the sentences that most descriptions share.
    pub terms: HashSet<String>,
    /// Those shared sentences, such as a product's name or a list of error codes.
    pub boilerplate: Vec<String>,
    /// A stretch that lists or repeats keywords.
    pub stuffing: Option<String>,
    pub substance: Substance,
}

/// How much a description adds to the name and the parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Substance {
    Missing,
    /// Words that would fit any tool.
    Filler,
    /// The name, word for word.
    Restated,
    /// The name, made into a sentence.
    Terse,
    Telling,
}

/// One wording for each tool, as ruleset 1 and the template writer read them.
pub fn of(tools: &[&Tool]) -> Vec<Wording> {
    read(tools, false)
}

/// The same, with what a framework added set aside, and with each tool judged on its own words,
/// so that deleting one description does not make the others look better.
pub fn of_each(tools: &[&Tool]) -> Vec<Wording> {
    read(tools, true)
}

fn read(tools: &[&Tool], is_apart: bool) -> Vec<Wording> {
    let identifiers = sentences::identifiers(tools);
    let name_terms: HashSet<_> = tools.iter().flat_map(|tool| words::terms(tool.label())).collect();
    let cleaned = |tool: &&Tool| {
        let text = if is_apart { generated::without_summary(tool) } else { tool.description() };
        stuffing::take_out(sentences::without(&identifiers, text), &name_terms)
    };
    let texts: Vec<_> = tools.par_iter().map(cleaned).collect();
    let split: Vec<Vec<_>> = texts.par_iter().map(|(text, _)| sentences(text).collect()).collect();
    let most = (tools.len() / 2 + 1).max(2);
    let fewest = if is_apart { FEWEST_FOR_BOILERPLATE } else { most };
    let shared = held_by(split.iter().map(|all| all.iter().copied().collect()), fewest);

    let read = |(((text, stuffing), all), name): ((&(String, _), &Vec<&str>), _)| {
        let (boilerplate, own): (Vec<&str>, Vec<_>) =
            all.iter().partition(|sentence| shared.contains(**sentence));
        let content: Vec<_> = own.iter().flat_map(|sentence| words::content(sentence)).collect();
        let content: HashMap<_, _> =
            content.into_iter().map(|word| (words::stem(&word), word)).collect();
        let wording = Wording {
            name,
            text: text.clone(),
            purpose: own.first().map(|sentence| sentence.to_string()),
            terms: content.keys().cloned().collect(),
            boilerplate: boilerplate.into_iter().map(String::from).collect(),
            stuffing: Option::clone(stuffing),
            substance: Substance::Telling,
        };
        (wording, content)
    };
    let read: Vec<_> = texts.par_iter().zip(&split).zip(names(tools, is_apart)).map(read).collect();
    let common = match is_apart || tools.len() < FEWEST_FOR_COMMON_WORDS {
        true => HashSet::default(),
        false => held_by(read.iter().map(|(wording, _)| wording.terms.clone()), most),
    };
    let weigh = |((wording, content), tool): ((Wording, _), &&Tool)| Wording {
        substance: substance(tool, &wording, content, &common, &name_terms),
        ..wording
    };
    read.into_par_iter().zip(tools).map(weigh).collect()
}

/// `content` maps each stem of the description to one of its words.
fn substance(
    tool: &Tool,
    wording: &Wording,
    mut content: HashMap<String, String>,
    common: &HashSet<String>,
    name_terms: &HashSet<String>,
) -> Substance {
    if !tool.description().contains(char::is_alphanumeric) {
        return Substance::Missing;
    }
    if is_placeholder(tool.description()) {
        return Substance::Filler;
    }
    let parameters = tool.parameters();
    let name = words::terms(tool.label());
    let speaks_of_name = name.iter().any(|term| content.contains_key(term));
    let declared = parameters.keys().flat_map(|name| words::terms(name)).chain(name);
    declared.for_each(|term| drop(content.remove(&term)));
    let (empty, mut own): (Vec<_>, Vec<_>) =
        content.iter().partition(|(term, _)| is_generic(term) || common.contains(*term));

    // Words of another language are not in the dictionary either, so only a restated name is doubted.

    let mut distinctive = wording.name.iter().flat_map(|word| words::terms(word));
    let is_restated = words::has_phrase(tool.description(), tool.label());
    if (is_restated || distinctive.all(|term| wording.terms.contains(&term)))
        && (own.len() <= 2 || wording.name.iter().any(|word| verbs::is_verb(word)))
    {
        let is_in_parameters = |term: &String| {
            let prose = parameters.values().filter_map(|shape| shape.text("description"));
            prose.flat_map(words::terms).any(|other| other == *term)
        };
        own.retain(|(term, word)| {
            !word.is_ascii()
                || words::is_english(word)
                || name_terms.contains(*term)
                || is_in_parameters(term)
        });
    }
    let generic = empty.iter().filter(|(term, _)| is_generic(term)).count();
    if generic >= FEWEST_FILLER_WORDS && generic >= 6 * own.len() {
        Substance::Filler
    } else if !own.is_empty() {
        Substance::Telling
    } else if is_restated {
        Substance::Restated
    } else if !speaks_of_name {
        Substance::Filler
    } else if generic > 1 {
        Substance::Restated
    } else {
        Substance::Terse
    }
}

/// The words of an identifier. Scripts without spaces stay whole.
pub fn spoken(identifier: &str) -> Vec<String> {
    if identifier.is_ascii() {
        return words::split(identifier);
    }
    identifier.split(['_', ' ']).filter(|word| !word.is_empty()).map(String::from).collect()
}

fn names(tools: &[&Tool], is_apart: bool) -> Vec<Vec<String>> {
    let own = |tool: &&Tool| {
        spoken(generated::handler(tool).filter(|_| is_apart).unwrap_or(tool.label()))
    };
    let names: Vec<_> = tools.iter().map(own).collect();
    let holders = count_holders(names.iter().map(|name| name.iter().collect()));
    let distinctive = |name: &Vec<String>| {
        let kept: Vec<_> =
            name.iter().filter(|word| holders[word] < names.len()).cloned().collect();
        if kept.is_empty() { name.clone() } else { kept }
    };
    names.iter().map(distinctive).collect()
}

/// In how many of the sets each item stands.
pub fn count_holders<T: Eq + Hash>(sets: impl Iterator<Item = HashSet<T>>) -> HashMap<T, usize> {
    let mut holders = HashMap::default();
    for item in sets.flatten() {
        *holders.entry(item).or_default() += 1;
    }
    holders
}

fn held_by<T: Eq + Hash>(sets: impl Iterator<Item = HashSet<T>>, fewest: usize) -> HashSet<T> {
    let holders = count_holders(sets).into_iter();
    holders.filter(|(_, holders)| *holders >= fewest).map(|(item, _)| item).collect()
}

#[cfg(test)]
mod tests;
