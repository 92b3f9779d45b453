//! A tokenizer and a BERT model, loaded from one folder and run in batches on all cores.

mod bert;
mod hub;
mod memo;

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use tokenizers::{EncodeInput, Tokenizer, TruncationParams};

use self::bert::{Bert, Tokens};
use self::memo::Memo;
use super::catalogue::{MAX_TOKENS, Method, Model};
use super::neural::dot;
use crate::base::{Console, Error, Result, digest, files};
use crate::model::Cache;

const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
/// Far more than `MAX_TOKENS` need. It only spares the tokenizer a huge description.
const MAX_CHARACTERS: usize = 16 * MAX_TOKENS;
/// Enough rows to keep the matrix kernels busy while the activations stay in cache.
const TOKENS_PER_BATCH: usize = 512;

pub struct Encoder {
    weights_hash: String,
    tokenizer: Tokenizer,
    bert: Bert,
    memo: Memo,
}

impl Encoder {
    /// From `folder`, or else from the Hugging Face cache, downloading it once.
    pub async fn load(
        model: &Model,
        folder: Option<&Path>,
        cache: Option<Arc<Cache>>,
        console: &Console,
    ) -> Result<Self> {
        let (None, Some(weights)) = (folder, &model.weights) else {
            return Self::read(folder.unwrap_or(Path::new(".")), model, cache);
        };
        let folder = hub::fetch(weights, console).await?;
        let encoder = Self::read(&folder, model, cache)
            .map_err(|error| hub::damaged(&folder, &error.cause))?;
        if encoder.weights_hash != weights.sha256 {
            return Err(hub::damaged(&folder, "its weights are not the expected ones"));
        }
        Ok(encoder)
    }

    fn read(folder: &Path, model: &Model, cache: Option<Arc<Cache>>) -> Result<Self> {
        let [config, vocabulary, weights] = FILES.map(|name| {
            let needs = format!("a model's folder holds {}", FILES.join(", "));
            files::read(&folder.join(name)).map_err(|error| error.fix(needs))
        });
        let (config, vocabulary, weights) = (config?, vocabulary?, weights?);
        let unusable = |cause: String| {
            let fix = format!(
                "name a folder with the files of {}, or of a BERT model like it",
                model.name
            );
            Error::input(cause).fix(fix).about(folder.display())
        };
        let classifies = matches!(model.method, Method::CrossEncoder);
        let (bert, (weights_hash, tokenizer)) = rayon::join(
            || Bert::load(&config, &weights, classifies),
            || (digest::of_bytes(&weights), Tokenizer::from_bytes(&vocabulary)),
        );
        let mut tokenizer =
            tokenizer.map_err(|error| unusable(format!("tokenizer.json: {error}")))?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
        tokenizer
            .with_padding(None)
            .with_truncation(Some(truncation))
            .map_err(|error| unusable(error.to_string()))?;
        let identity = digest::of_json(&[
            &weights_hash,
            &digest::of_bytes(config),
            &digest::of_bytes(vocabulary),
            &model.procedure(),
        ]);
        Ok(Self {
            weights_hash,
            tokenizer,
            bert: bert.map_err(unusable)?,
            memo: Memo::new(model.name, identity, cache),
        })
    }

    pub fn weights_hash(&self) -> &str {
        &self.weights_hash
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
        let texts = Vec::from_iter(texts.iter().map(|text| [head(text)]));
        self.memo.get(&texts, |texts| {
            self.run(texts.iter().map(|[text]| (*text).into()).collect(), advance, pool)
        })
    }

    /// The cross-encoder's logit for each request and text.
    pub fn relevance(
        &self,
        pairs: &[(&str, &str)],
        advance: &(dyn Fn(f64) + Sync),
    ) -> Result<Vec<f32>> {
        let pairs = Vec::from_iter(pairs.iter().map(|(request, text)| [head(request), head(text)]));
        let logits = self.memo.get(&pairs, |pairs| {
            let inputs = pairs.iter().map(|[request, text]| (*request, *text).into()).collect();
            self.run(inputs, advance, |states| vec![self.bert.classify(states)])
        });
        Ok(logits?.iter().map(|logit| logit.first().copied().unwrap_or(f32::MIN)).collect())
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
