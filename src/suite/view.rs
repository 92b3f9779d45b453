//! What an embedded judge sees of each tool.
//!
//! A request made from a description, answered by a judge that reads that description, measures
//! nothing. So a templated task hides the field that it was made from.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json_schema::Shape;
use crate::surface::Tool;
use crate::text::words;

/// The part of each tool that a judge is shown.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum View {
    /// Name, description and parameters.
    #[default]
    Full,
    /// Names alone. The request was made from the description.
    Names,
    /// Descriptions alone. The request was made from the name.
    Descriptions,
}

impl View {
    pub const ALL: [Self; 3] = [Self::Full, Self::Names, Self::Descriptions];

    pub fn is_full(&self) -> bool {
        *self == Self::Full
    }

    /// One text for each tool; an empty one where there is nothing to show.
    pub fn texts(self, tools: &[&Tool]) -> Vec<String> {
        match self {
            Self::Full => tools.iter().map(|tool| everything(tool)).collect(),
            Self::Names => names(tools),
            Self::Descriptions => descriptions(tools),
        }
    }
}

fn spaced(identifier: &str) -> String {
    if identifier.is_ascii() {
        words::split(identifier).join(" ")
    } else {
        identifier.replace('_', " ")
    }
}

fn parameters(tool: &Tool) -> indexmap::IndexMap<&str, Shape<'_>> {
    Shape::of(tool.input_schema()).with_all_branches().properties()
}

fn everything(tool: &Tool) -> String {
    let mut text = format!("{}: {}", spaced(tool.name()), tool.prose());
    for (name, shape) in parameters(tool) {
        text += &format!(" {}: {}", spaced(name), shape.text("description").unwrap_or_default());
    }
    text
}

/// Each name as words, without those that every name shares, such as a product's prefix.
fn names(tools: &[&Tool]) -> Vec<String> {
    let names: Vec<String> = tools.iter().map(|tool| spaced(tool.label())).collect();
    let holders = count_holders(names.iter().map(|name| name.split(' ').collect()));
    let distinctive = |name: &String| {
        let kept: Vec<_> = name.split(' ').filter(|word| holders[word] < names.len()).collect();
        if kept.is_empty() { name.clone() } else { kept.join(" ") }
    };
    names.iter().map(distinctive).collect()
}

/// Each description without tool identifiers, or nothing when it has no word of its own: none
/// beyond its name, its parameters, and the words that most descriptions share.
fn descriptions(tools: &[&Tool]) -> Vec<String> {
    let identifiers = identifiers(tools);
    let texts: Vec<_> =
        tools.iter().map(|tool| without(&identifiers, tool.description())).collect();
    let terms: Vec<_> = texts.iter().map(|text| words::terms(text)).collect();
    let holders =
        count_holders(terms.iter().map(|terms| terms.iter().map(String::as_str).collect()));
    let is_common = |term: &str| holders[term] > 1 && holders[term] * 2 > tools.len();
    let shown = tools.iter().zip(texts).zip(&terms).map(|((tool, text), terms)| {
        let declared = parameters(tool).into_keys().chain([tool.label()]);
        let declared: HashSet<_> = declared.flat_map(words::terms).collect();
        let has_own_word = terms.iter().any(|term| !declared.contains(term) && !is_common(term));
        if has_own_word { text } else { String::new() }
    });
    shown.collect()
}

fn count_holders<'a>(sets: impl Iterator<Item = HashSet<&'a str>>) -> HashMap<&'a str, usize> {
    let mut holders = HashMap::new();
    for word in sets.flatten() {
        *holders.entry(word).or_default() += 1;
    }
    holders
}

/// Whether a name is code, like `read_file`, rather than a word that anyone would say, like `search`.
pub fn is_identifier(name: &str) -> bool {
    name.is_ascii() && !name.contains(' ') && words::split(name).len() > 1
}

fn identifiers(tools: &[&Tool]) -> HashSet<String> {
    tools
        .iter()
        .map(|tool| tool.name())
        .filter(|name| is_identifier(name))
        .map(str::to_lowercase)
        .collect()
}

fn without(identifiers: &HashSet<String>, text: &str) -> String {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"[`'"]?([A-Za-z0-9_]+(?:[./:&-]+[A-Za-z0-9_]+)*)(?:\(\))?[`'"]?"#)
            .expect("the pattern is fixed")
    });
    let drop_identifier = |token: &Captures| {
        if identifiers.contains(&token[1].to_lowercase()) {
            String::new()
        } else {
            token[0].to_owned()
        }
    };
    TOKEN.replace_all(text, drop_identifier).trim().to_owned()
}
