//! A tokenizer and a BERT model, loaded from one folder and run in batches on all cores.

use std::path::Path;

use rayon::prelude::*;
use tokenizers::{EncodeInput, Tokenizer, TruncationParams};

use super::bert::{Bert, Tokens};
use super::catalogue::{Method, Model};
use super::memo::Memo;
use super::neural::dot;
use crate::error::{Error, Result};
use crate::{digest, files};

pub const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
/// Where a text, or a request and a text together, is cut.
pub const MAX_TOKENS: usize = 256;
/// Far more than `MAX_TOKENS` need. It only spares the tokenizer a huge description.
const MAX_CHARACTERS: usize = 16 * MAX_TOKENS;
/// Enough rows to keep the matrix kernels busy while the activations stay in cache.
const TOKENS_PER_BATCH: usize = 512;

pub struct Encoder {
    pub weights_hash: String,
    tokenizer: Tokenizer,
    bert: Bert,
    vectors: Memo<String, Vec<f32>>,
    logits: Memo<(String, String), f32>,
}

impl Encoder {
    pub fn load(folder: &Path, model: &Model) -> Result<Self> {
        let [config, tokenizer, weights] = FILES.map(|name| {
            let needs = format!("a model's folder holds {}", FILES.join(", "));
            files::read(&folder.join(name)).map_err(|error| error.fix(needs))
        });
        let (config, tokenizer, weights) = (config?, tokenizer?, weights?);
        let unusable = |cause: String| {
            let fix = format!(
                "name a folder with the files of {}, or of a BERT model like it",
                model.name
            );
            Error::input(cause).fix(fix).about(folder.display())
        };
        let mut tokenizer = Tokenizer::from_bytes(tokenizer)
            .map_err(|error| unusable(format!("tokenizer.json: {error}")))?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
        tokenizer
            .with_padding(None)
            .with_truncation(Some(truncation))
            .map_err(|error| unusable(error.to_string()))?;
        let classifies = matches!(model.method, Method::CrossEncoder);
        let (bert, weights_hash) = rayon::join(
            || Bert::load(&config, &weights, classifies),
            || digest::of_bytes(&weights),
        );
        let (vectors, logits) = Default::default();
        Ok(Self { weights_hash, tokenizer, bert: bert.map_err(unusable)?, vectors, logits })
    }

    /// The mean of each text's token vectors, at unit length.
    pub fn embed(&self, texts: &[String], advance: &(dyn Fn(f64) + Sync)) -> Result<Vec<Vec<f32>>> {
        let pool = |states: &[f32]| {
            let mut sum = vec![0.0; self.bert.width()];
            for token in states.chunks(self.bert.width()) {
                sum.iter_mut().zip(token).for_each(|(sum, value)| *sum += value);
            }
            let length = dot(&sum, &sum).sqrt();
            sum.into_iter().map(|value| value / length).collect()
        };
        self.vectors.get(texts, |texts| {
            self.run(texts.iter().map(|text| head(text).into()).collect(), advance, pool)
        })
    }

    /// The cross-encoder's logit for each request and text.
    pub fn relevance(
        &self,
        pairs: &[(&str, &str)],
        advance: &(dyn Fn(f64) + Sync),
    ) -> Result<Vec<f32>> {
        let pairs: Vec<_> =
            pairs.iter().map(|(request, text)| (head(request).into(), head(text).into())).collect();
        self.logits.get(&pairs, |pairs| {
            let inputs = pairs.iter().map(|(request, text)| (&**request, &**text).into()).collect();
            self.run(inputs, advance, |states| self.bert.classify(states))
        })
    }

    fn run<T: Send>(
        &self,
        inputs: Vec<EncodeInput>,
        advance: &(dyn Fn(f64) + Sync),
        pool: impl Fn(&[f32]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let tokenize = |input| {
            let encoding =
                self.tokenizer.encode_fast(input, true).map_err(|error| error.to_string())?;
            self.bert.tokens(encoding.get_ids(), encoding.get_type_ids())
        };
        let sequences: Vec<Tokens> =
            inputs.into_par_iter().map(tokenize).collect::<Result<_, String>>().map_err(
                |cause| Error::input(format!("the tokenizer does not fit its model: {cause}")),
            )?;
        let total: usize = sequences.iter().map(Vec::len).sum();
        let pooled = batches(&sequences).into_par_iter().flat_map_iter(|batch| {
            let states = self.bert.forward(batch);
            advance(batch.iter().map(Vec::len).sum::<usize>() as f64 / total as f64);
            let mut rest = states.as_slice();
            let each = batch
                .iter()
                .filter_map(|tokens| rest.split_off(..tokens.len() * self.bert.width()));
            each.map(&pool).collect::<Vec<_>>()
        });
        Ok(pooled.collect())
    }
}

fn head(text: &str) -> &str {
    text.char_indices().nth(MAX_CHARACTERS).map_or(text, |(end, _)| &text[..end])
}

fn batches(mut sequences: &[Tokens]) -> Vec<&[Tokens]> {
    let mut batches = Vec::new();
    while !sequences.is_empty() {
        let mut tokens = 0;
        let fits = |sequence: &&Tokens| {
            tokens += sequence.len();
            tokens <= TOKENS_PER_BATCH
        };
        let size = sequences.iter().take_while(fits).count().max(1);
        batches.extend(sequences.split_off(..size));
    }
    batches
}
