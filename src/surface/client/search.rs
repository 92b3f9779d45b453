//! A client's tool search: Okapi BM25, with FastMCP's constants.

use std::collections::HashMap;

use icu_normalizer::ComposingNormalizerBorrowed;
use itertools::Itertools;

use super::Shown;
use super::profile::{Field, Search};
use crate::base::document::fields;
use crate::base::text::words;

const K1: f64 = 1.5;
const B: f64 = 0.75;
/// So that one `select:` cannot load a whole catalogue.
const MOST_SELECTED: usize = 32;

pub struct Index<'a> {
    pub search: &'a Search,
    /// For each word, the tools that hold it, each with what the word adds to its score.
    gains: HashMap<String, Vec<(usize, f64)>>,
    by_name: HashMap<String, usize>,
    tools: usize,
}

impl<'a> Index<'a> {
    /// Of the deferred tools.
    pub(super) fn new(search: &'a Search, tools: &[Shown]) -> Self {
        let deferred = tools.iter().enumerate().filter(|(_, tool)| tool.is_deferred);
        let texts =
            deferred.clone().map(|(at, tool)| (at, search.words(&search.text(tool)))).collect_vec();
        let count = texts.len() as f64;
        let mean_length = texts.iter().map(|(_, words)| words.len()).sum::<usize>() as f64 / count;
        let mut gains = HashMap::<_, Vec<_>>::new();
        for (at, words) in texts {
            let damping = K1 * (1.0 - B + B * words.len() as f64 / mean_length);
            for (word, times) in words.into_iter().counts() {
                gains
                    .entry(word)
                    .or_default()
                    .push((at, times as f64 * (K1 + 1.0) / (times as f64 + damping)));
            }
        }
        for holders in gains.values_mut() {
            let rarity =
                ((count - holders.len() as f64 + 0.5) / (holders.len() as f64 + 0.5) + 1.0).ln();
            holders.iter_mut().for_each(|(_, gain)| *gain *= rarity);
        }
        let by_name = deferred.map(|(at, tool)| (tool.name.to_lowercase(), at)).collect();
        Self { search, gains, by_name, tools: tools.len() }
    }

    /// The positions of the best tools. Of equal ones, the first that was listed.
    pub fn find(&self, query: &str) -> Vec<usize> {
        if let Some(names) =
            query.trim().strip_prefix("select:").filter(|_| self.search.shows_names)
        {
            let named =
                names.split(',').filter_map(|name| self.by_name.get(&name.trim().to_lowercase()));
            return named.copied().unique().take(MOST_SELECTED).collect();
        }
        let mut scores = vec![0.0; self.tools];
        for holders in self.search.words(query).iter().filter_map(|word| self.gains.get(word)) {
            holders.iter().for_each(|(at, gain)| scores[*at] += gain);
        }
        // Rounded, since a logarithm may differ in its last digit between machines.
        let ranked = scores.iter().zip(0..).filter(|(score, _)| **score > 0.0);
        let ranked = ranked.map(|(score, at)| (-(score * 1e9).round() as i64, at));
        ranked.k_smallest(self.search.results.min(self.tools)).map(|(_, at)| at).collect()
    }

    /// The words of a query, as they were typed, that lead to other tools or to none.
    pub fn lacking(&self, query: &str, tool: usize) -> Vec<String> {
        let holds = |word: &String| {
            self.gains.get(word).is_some_and(|all| all.iter().any(|(at, _)| *at == tool))
        };
        let is_lacking = |typed: &String| !self.search.words(typed).iter().any(holds);
        words::content(query).into_iter().filter(is_lacking).collect()
    }
}

impl Search {
    fn text(&self, shown: &Shown) -> String {
        let parameters = fields(&shown.tool.input_schema()["properties"]);
        let of_field = |field: &Field| match field {
            Field::Name => shown.name.clone(),
            Field::Title => shown.tool.json["title"].as_str().unwrap_or_default().into(),
            Field::Description => shown.description.clone(),
            Field::Instructions => shown.instructions.into(),
            Field::ParameterNames => parameters.clone().map(|(name, _)| name).join(" "),
            Field::ParameterDescriptions => {
                parameters.clone().filter_map(|(_, it)| it["description"].as_str()).join(" ")
            }
        };
        self.fields.iter().map(of_field).join(" ")
    }

    fn words(&self, text: &str) -> Vec<String> {
        let text = ComposingNormalizerBorrowed::new_nfkc().normalize(text);
        if self.stems {
            return words::terms(&text);
        }
        // By way of upper case, so that ß is ss.
        let folded = text.to_uppercase().to_lowercase();
        let runs = folded.split(|it: char| !it.is_alphanumeric());
        runs.filter(|run| run.chars().nth(1).is_some()).map(String::from).collect()
    }
}
