//! What an encoder has already worked out, so that a second poll reads only the texts that changed.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use crate::error::Result;

pub struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    /// The value of each key. `compute` gives those of the keys that are new, in their order.
    pub fn get(&self, keys: &[K], compute: impl FnOnce(&[&K]) -> Result<Vec<V>>) -> Result<Vec<V>> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let new: Vec<_> = keys.iter().filter(|key| !known.contains_key(*key)).collect();
        let values = compute(&new)?;
        known.extend(new.into_iter().cloned().zip(values));
        Ok(keys.iter().map(|key| known[key].clone()).collect())
    }
}
