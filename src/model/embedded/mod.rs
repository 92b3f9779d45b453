//! Small models that run in process. Each ranks texts by how well they fit a request.

mod backend;
mod catalogue;
#[cfg_attr(not(feature = "embedded-models"), path = "no_encoder.rs")]
mod encoder;
mod lexical;
mod neural;
mod thresholds;

use std::path::Path;
use std::sync::{Arc, Mutex};

use indicatif::ProgressBar;
use itertools::Itertools;
use rand::RngExt;
use rayon::prelude::*;

pub use backend::{EmbeddedKind, whole_text};
#[cfg(test)]
pub use catalogue::MODELS;
pub use catalogue::Model;
pub use thresholds::Thresholds;

use self::catalogue::Method;
use self::encoder::Encoder;
use self::lexical::{Bm25, Trigrams};
use super::Cache;
use crate::base::{Console, Result, digest};

/// Some requests, and the texts that each of them is to be matched with.
pub struct Query {
    pub requests: Vec<String>,
    /// An empty text never wins.
    pub texts: Vec<String>,
}

pub const PROTOCOL: &str = "embedded";
/// As many as a tool search usually returns.
pub const FOUND: usize = 5;

/// A text that fits a request. Scores compare only within one model.
#[derive(Clone, Copy, Debug)]
pub struct Pick {
    pub index: usize,
    pub score: f32,
}

/// A model that is loaded and ready.
pub struct Ranker {
    pub model: &'static Model,
    encoder: Option<Encoder>,
}

impl Ranker {
    /// Loads the model from `folder`, or else from the Hugging Face cache, downloading it once.
    pub async fn load(
        model: &'static Model,
        folder: Option<&Path>,
        cache: Option<Arc<Cache>>,
        console: &Console,
    ) -> Result<Self> {
        let encoder = match model.weights {
            Some(_) => Some(Encoder::load(model, folder, cache, console).await?),
            None => None,
        };
        Ok(Self { model, encoder })
    }

    pub fn weights_hash(&self) -> Option<&str> {
        self.encoder.as_ref().map(Encoder::weights_hash)
    }

    /// Picks off the async threads, so that Ctrl-C and the other judges are still served.
    pub async fn rank(
        self: &Arc<Self>,
        queries: Vec<Query>,
        bar: &ProgressBar,
    ) -> Result<Vec<Vec<Pick>>> {
        let (ranker, bar) = (Arc::clone(self), bar.clone());
        let ranked = tokio::task::spawn_blocking(move || {
            let done = Mutex::new(0.0);
            ranker.pick(&queries, &|share| {
                if let (Ok(mut done), Some(length)) = (done.lock(), bar.length()) {
                    *done += share;
                    bar.set_position((*done * length as f64) as u64);
                }
            })
        });
        ranked.await.unwrap_or_else(|crash| std::panic::resume_unwind(crash.into_panic()))
    }

    /// The best picks for each request of each query, in order. `advance` hears what share of the
    /// work each finished step was.
    pub fn pick(
        &self,
        queries: &[Query],
        advance: &(dyn Fn(f64) + Sync),
    ) -> Result<Vec<Vec<Pick>>> {
        match (&self.model.method, &self.encoder) {
            (Method::Embedding { prefixes }, Some(encoder)) => {
                neural::by_embedding(encoder, *prefixes, queries, advance)
            }
            (Method::CrossEncoder, Some(encoder)) => neural::by_pairs(encoder, queries, advance),
            (Method::Trigrams, _) => Ok(by_index(queries, Trigrams::new, Trigrams::scores)),
            _ => Ok(by_index(queries, Bm25::new, Bm25::scores)),
        }
    }
}

/// The text by which a tool's neighbours are found. Its name counts twice.
pub fn gist(name: &str, description: &str) -> String {
    format!("{name} {name} {}", crate::base::text::clip(description, 300))
}

/// Up to this many texts, each is compared with all. The time for that grows with the square.
pub const MOST_COMPARED: usize = 2_000;

/// For each of the `wanted` texts, the others that share most words with it, the nearest first.
pub fn nearest(texts: &[String], wanted: &[usize], how_many: usize) -> Vec<Vec<usize>> {
    let index = Bm25::new(texts);
    let of = |&own: &usize| {
        if texts.len() > MOST_COMPARED {
            let rivals =
                index.rivals(&texts[own], own).into_iter().filter(|(other, _)| *other != own);
            let best =
                rivals.k_smallest_by(how_many, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            return best.map(|(other, _)| other).collect();
        }
        let scores = index.scores(&texts[own]);
        let mut others: Vec<_> =
            (0..texts.len()).filter(|other| *other != own && scores[*other] > 0.0).collect();
        others.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
        others.truncate(how_many);
        others
    };
    wanted.par_iter().map(of).collect()
}

fn by_index<I: Sync>(
    queries: &[Query],
    build: fn(&[String]) -> I,
    scores: fn(&I, &str) -> Vec<f32>,
) -> Vec<Vec<Pick>> {
    let picks = |query: &Query| {
        let index = build(&query.texts);
        let pick = |request: &String| {
            let matching =
                scores(&index, request).into_iter().enumerate().filter(|(_, score)| *score > 0.0);
            best(request, &query.texts, matching)
        };
        query.requests.par_iter().map(pick).collect::<Vec<_>>()
    };
    queries.iter().flat_map(picks).collect()
}

/// The highest scores. A tie is settled by lot, so that being listed first is no advantage.
fn best(request: &str, texts: &[String], scores: impl Iterator<Item = (usize, f32)>) -> Vec<Pick> {
    let shown = scores.filter(|(index, _)| !texts[*index].is_empty());
    let mut picks = Vec::from_iter(shown.map(|(index, score)| Pick { index, score }));
    picks.sort_by(|a, b| {
        b.score.total_cmp(&a.score).then_with(|| texts[a.index].cmp(&texts[b.index]))
    });
    let mut lots = digest::rng(0, &["tie", request]);
    for tied in picks.chunk_by_mut(|a, b| a.score == b.score).take(FOUND) {
        tied.rotate_left(lots.random_range(0..tied.len()));
    }
    picks[..picks.len().min(FOUND)].to_vec()
}

#[cfg(test)]
mod tests;
