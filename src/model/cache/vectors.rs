//! The embedded models' results, so that a text is read once.

use rusqlite::params;

use super::Cache;
use crate::base::locked;

type Key = [u8; 32];

impl Cache {
    /// Those that it holds.
    pub fn vectors<'a>(&self, keys: impl Iterator<Item = &'a Key>) -> Vec<(Key, Vec<f32>)> {
        let connection = locked(&self.connection);
        let Ok(mut query) = connection.prepare_cached("SELECT vector FROM vectors WHERE key = ?")
        else {
            return Vec::new();
        };
        let stored = |key: &Key| {
            let bytes: Vec<u8> = query.query_row([key], |row| row.get(0)).ok()?;
            Some((*key, bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()))
        };
        keys.filter_map(stored).collect()
    }

    pub fn put_vectors(&self, model: &str, vectors: &[(Key, Vec<f32>)]) {
        let store = || {
            let mut connection = locked(&self.connection);
            let change =
                connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
            for (key, vector) in vectors {
                let bytes = Vec::from_iter(vector.iter().flat_map(|value| value.to_le_bytes()));
                change
                    .prepare_cached("INSERT OR REPLACE INTO vectors VALUES (?, ?, unixepoch(), ?)")?
                    .execute(params![key, model, bytes])?;
            }
            change.commit()
        };
        store().unwrap_or_else(|error| self.warn(&error));
    }
}
