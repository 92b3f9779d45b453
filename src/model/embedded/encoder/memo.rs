//! What an encoder has already worked out, in this run or an earlier one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::base::{Result, locked};
use crate::model::Cache;

pub struct Memo {
    model: &'static str,
    /// A hash of all that decides a value, besides its texts.
    identity: String,
    cache: Option<Arc<Cache>>,
    known: Mutex<HashMap<[u8; 32], Vec<f32>>>,
}

impl Memo {
    pub fn new(model: &'static str, identity: String, cache: Option<Arc<Cache>>) -> Self {
        Self { model, identity, cache, known: Mutex::default() }
    }

    /// The value of each input. `compute` gives those of the inputs that are new, in their order.
    pub fn get<const N: usize>(
        &self,
        inputs: &[[&str; N]],
        compute: impl FnOnce(&[[&str; N]]) -> Result<Vec<Vec<f32>>>,
    ) -> Result<Vec<Vec<f32>>> {
        let keys = inputs.iter().map(|input| self.key(input)).collect_vec();
        let mut known = locked(&self.known);
        if let Some(cache) = &self.cache {
            let stored = cache.vectors(keys.iter().filter(|key| !known.contains_key(*key)));
            known.extend(stored);
        }
        let new = keys
            .iter()
            .zip(inputs)
            .filter(|(key, _)| !known.contains_key(*key))
            .unique_by(|(key, _)| *key);
        let (new_keys, new_inputs): (Vec<[u8; 32]>, Vec<[&str; N]>) =
            new.map(|(key, input)| (*key, *input)).unzip();
        if !new_keys.is_empty() {
            let fresh = new_keys.into_iter().zip(compute(&new_inputs)?).collect_vec();
            self.cache.iter().for_each(|cache| cache.put_vectors(self.model, &fresh));
            known.extend(fresh);
        }
        let values = keys.iter().map(|key| known[key].clone()).collect();
        // With a cache behind it, a run over thousands of surfaces need not hold them all.
        if self.cache.is_some() {
            known.clear();
        }
        Ok(values)
    }

    fn key(&self, input: &[&str]) -> [u8; 32] {
        let start = Sha256::new_with_prefix(&self.identity);
        input
            .iter()
            .fold(start, |hasher, text| {
                hasher.chain_update((text.len() as u64).to_le_bytes()).chain_update(text)
            })
            .finalize()
            .into()
    }
}
