//! Ranking with an encoder: by embeddings, or by reading request and text together.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::encoder::Encoder;
use super::lexical::{Bm25, Trigrams};
use super::{Pick, Query, best};
use crate::base::Result;

/// How many texts the cross-encoder reads for each request.
pub const SHORT_LIST: usize = 5;

pub fn by_embedding(
    encoder: &Encoder,
    [request_prefix, text_prefix]: [&str; 2],
    queries: &[Query],
    advance: &(dyn Fn(f64) + Sync),
) -> Result<Vec<Vec<Pick>>> {
    let mut distinct = IndexSet::new();
    let mut enter = |prefix: &str, texts: &[String]| -> Vec<usize> {
        texts.iter().map(|text| distinct.insert_full(format!("{prefix}{text}")).0).collect()
    };
    let entered: Vec<_> = queries
        .iter()
        .map(|query| (enter(request_prefix, &query.requests), enter(text_prefix, &query.texts)))
        .collect();
    let vectors = encoder.embed(&Vec::from_iter(distinct), advance)?;

    let mut picks = Vec::new();
    for (query, (requests, texts)) in queries.iter().zip(entered) {
        picks.par_extend(query.requests.par_iter().zip(requests).map(|(request, entry)| {
            let cosines = texts.iter().map(|text| dot(&vectors[entry], &vectors[*text]));
            best(request, &query.texts, cosines.enumerate())
        }));
    }
    Ok(picks)
}

/// In eight running sums, which the compiler can keep in one vector register.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

pub fn by_pairs(
    encoder: &Encoder,
    queries: &[Query],
    advance: &(dyn Fn(f64) + Sync),
) -> Result<Vec<Vec<Pick>>> {
    let mut pairs = IndexSet::new();
    let mut short_lists = Vec::new();
    for query in queries {
        let (bm25, trigrams) = (Bm25::new(&query.texts), Trigrams::new(&query.texts));
        let listed = query.requests.par_iter().map(|request| {
            short_list(&query.texts, bm25.scores(request), trigrams.scores(request))
        });
        for (request, listed) in query.requests.iter().zip(listed.collect::<Vec<_>>()) {
            let enter =
                |index: usize| (index, pairs.insert_full((&**request, &*query.texts[index])).0);
            short_lists.push((request, query, listed.into_iter().map(enter).collect::<Vec<_>>()));
        }
    }
    let scores = encoder.relevance(&Vec::from_iter(pairs), advance)?;
    let picks = short_lists.into_iter().map(|(request, query, listed)| {
        best(request, &query.texts, listed.into_iter().map(|(index, pair)| (index, scores[pair])))
    });
    Ok(picks.collect())
}

/// The judge draws up its list itself, so that its vote does not hang on who else sits on the jury.
fn short_list(texts: &[String], bm25: Vec<f32>, trigrams: Vec<f32>) -> Vec<usize> {
    let score = |index: usize| bm25[index] + trigrams[index];
    let listed = (0..texts.len()).filter(|index| !texts[*index].is_empty());
    let order = |a: &usize, b: &usize| {
        score(*b).total_cmp(&score(*a)).then_with(|| (&texts[*a], a).cmp(&(&texts[*b], b)))
    };
    itertools::Itertools::k_smallest_by(listed, SHORT_LIST, order).collect()
}
