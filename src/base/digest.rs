//! Hashes, and the seeded randomness that is derived from them.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

/// Lower-case hexadecimal SHA-256.
pub fn of_bytes(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// SHA-256 over the RFC 8785 form of `value`.
pub fn of_json(value: &impl Serialize) -> String {
    of_bytes(serde_json_canonicalizer::to_vec(value).expect("hashed values are plain JSON"))
}

/// One value for all those that have one RFC 8785 form.
pub fn canonical(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => {
            let mut fields = Vec::from_iter(fields);
            fields.sort_unstable_by_key(|(key, _)| *key);
            fields.into_iter().map(|(key, field)| (key.clone(), canonical(field))).collect()
        }
        Value::Number(number) => crate::base::document::with_integers(number.as_f64().into()),
        other => other.clone(),
    }
}

/// A generator of its own for each purpose, so that a change to one tool leaves the others' draws alone.
pub fn rng(seed: u64, purpose: &[&str]) -> ChaCha8Rng {
    let mut hasher = Sha256::new();
    hasher.update(seed.to_le_bytes());
    for part in purpose {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    ChaCha8Rng::from_seed(hasher.finalize().into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::seq::SliceRandom;
    use serde_json::json;

    #[test]
    fn key_order_and_number_spelling_leave_a_hash_alone() {
        let expected = of_bytes(r#"{"a":1,"b":[100,"é"]}"#);
        assert_eq!(of_json(&json!({"b": [1e2, "é"], "a": 1.0})), expected);
    }

    /// A new `rand` may shuffle differently, which would silently change every generated suite.
    #[test]
    fn seeded_shuffles_are_pinned() {
        let mut numbers = [0, 1, 2, 3, 4, 5, 6, 7];
        numbers.shuffle(&mut rng(7, &["pinned"]));
        assert_eq!(numbers, [2, 7, 5, 4, 1, 3, 0, 6]);
    }
}
