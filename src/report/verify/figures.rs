//! Comparing stated figures with recomputed ones.

use serde_json::Value;

use super::Mismatch;
use crate::base::document::child_pointer;

/// Two programs may round a sixth decimal differently.
const TOLERANCE: f64 = 1.5e-6;

pub fn differences(stated: &Value, recomputed: &Value) -> Vec<Mismatch> {
    let mut mismatches = Vec::new();
    compare("", stated, recomputed, &mut mismatches);
    mismatches
}

pub fn compare(at: &str, stated: &Value, recomputed: &Value, mismatches: &mut Vec<Mismatch>) {
    match (stated, recomputed) {
        _ if stated == recomputed => {}
        (Value::Object(first), Value::Object(second)) => {
            for key in first.keys().chain(second.keys().filter(|key| !first.contains_key(*key))) {
                compare(&child_pointer(at, key), &stated[key], &recomputed[key], mismatches);
            }
        }
        (Value::Array(first), Value::Array(second)) if first.len() == second.len() => {
            for (index, (stated, recomputed)) in first.iter().zip(second).enumerate() {
                compare(&format!("{at}/{index}"), stated, recomputed, mismatches);
            }
        }
        _ if stated
            .as_f64()
            .zip(recomputed.as_f64())
            .is_some_and(|(a, b)| (a - b).abs() <= TOLERANCE) => {}
        _ => mismatches.push(Mismatch::new(at, stated, recomputed)),
    }
}
