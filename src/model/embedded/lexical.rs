//! The two rankers that need no weights. Both score from 0 to 1, whatever the number of texts,
//! so that one abstention threshold serves every surface.

use std::collections::{BTreeMap, HashMap};

use crate::base::text::words;

pub const K1: f32 = 1.2;
pub const B: f32 = 0.75;

/// Ordered, so that sums of floats come out the same on every run.
type Counts = BTreeMap<String, f32>;

/// For each term, the texts that hold it and how often.
struct Postings {
    by_term: HashMap<String, Vec<(usize, f32)>>,
    texts: usize,
}

impl Postings {
    fn new(texts: &[Counts]) -> Self {
        let mut by_term = HashMap::<_, Vec<_>>::new();
        for (index, counts) in texts.iter().enumerate() {
            for (term, count) in counts {
                by_term.entry(term.clone()).or_default().push((index, *count));
            }
        }
        Self { by_term, texts: texts.len() }
    }

    fn of(&self, term: &str) -> &[(usize, f32)] {
        self.by_term.get(term).map_or(&[], Vec::as_slice)
    }

    /// Lucene's inverse document frequency, which stays positive. A term that no text holds
    /// weighs as the rarest one that some text could.
    fn rarity(&self, term: &str) -> f32 {
        let holders = self.of(term).len().max(1) as f32;
        (1.0 + (self.texts as f32 - holders + 0.5) / (holders + 0.5)).ln()
    }
}

fn tally(terms: impl IntoIterator<Item = String>) -> Counts {
    let mut counts = Counts::new();
    for term in terms {
        *counts.entry(term).or_default() += 1.0;
    }
    counts
}

/// Okapi BM25 over stemmed words, as a share of the most that the request could score.
pub struct Bm25 {
    postings: Postings,
    length_factors: Vec<f32>,
}

impl Bm25 {
    pub fn new(texts: &[String]) -> Self {
        let counts: Vec<_> = texts.iter().map(|text| tally(words::terms(text))).collect();
        let lengths: Vec<f32> = counts.iter().map(|counts| counts.values().sum()).collect();
        let mean = (lengths.iter().sum::<f32>() / lengths.len() as f32).max(1.0);
        let length_factors =
            lengths.iter().map(|length| K1 * (1.0 - B + B * length / mean)).collect();
        Self { postings: Postings::new(&counts), length_factors }
    }

    pub fn scores(&self, request: &str) -> Vec<f32> {
        let terms = tally(words::terms(request));
        let most: f32 = terms.keys().map(|term| self.postings.rarity(term)).sum();
        let mut scores = vec![0.0; self.postings.texts];
        for term in terms.keys() {
            let share = self.postings.rarity(term) / most;
            for &(index, count) in self.postings.of(term) {
                scores[index] += share * count / (count + self.length_factors[index]);
            }
        }
        scores
    }

    /// Scores for some of the texts: for each term, those holders that stand closest to `position`.
    pub fn rivals(&self, request: &str, position: usize) -> HashMap<usize, f32> {
        const EACH_WAY: usize = 24;
        let mut scores = HashMap::new();
        for term in tally(words::terms(request)).keys() {
            let (holders, rarity) = (self.postings.of(term), self.postings.rarity(term));
            let start =
                holders.partition_point(|(index, _)| *index < position).saturating_sub(EACH_WAY);
            for &(index, count) in holders[start..].iter().take(2 * EACH_WAY) {
                *scores.entry(index).or_default() +=
                    rarity * count / (count + self.length_factors[index]);
            }
        }
        scores
    }
}

/// The cosine of TF-IDF vectors of character trigrams, which forgives spelling and run-together names.
pub struct Trigrams {
    postings: Postings,
    norms: Vec<f32>,
}

impl Trigrams {
    pub fn new(texts: &[String]) -> Self {
        let counts: Vec<_> = texts.iter().map(|text| trigrams(text)).collect();
        let postings = Postings::new(&counts);
        let norms = counts.iter().map(|counts| norm(&postings, counts)).collect();
        Self { postings, norms }
    }

    pub fn scores(&self, request: &str) -> Vec<f32> {
        let counts = trigrams(request);
        let request_norm = norm(&self.postings, &counts);
        let mut scores = vec![0.0; self.postings.texts];
        for (term, count) in &counts {
            let rarity = self.postings.rarity(term);
            let in_request = weight(*count, rarity) / request_norm;
            for &(index, count) in self.postings.of(term) {
                scores[index] += in_request * weight(count, rarity) / self.norms[index];
            }
        }
        scores
    }
}

fn trigrams(text: &str) -> Counts {
    tally(words::content(text).iter().flat_map(|word| {
        let padded: Vec<char> = format!(" {word} ").chars().collect();
        padded.windows(3).map(String::from_iter).collect::<Vec<_>>()
    }))
}

fn weight(count: f32, rarity: f32) -> f32 {
    (1.0 + count.ln()) * rarity
}

fn norm(postings: &Postings, counts: &Counts) -> f32 {
    let weights = counts.iter().map(|(term, count)| weight(*count, postings.rarity(term)));
    weights.map(|weight| weight * weight).sum::<f32>().sqrt()
}
