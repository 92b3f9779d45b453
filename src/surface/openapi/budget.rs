//! Keeping count of how large a description's tools become.

use std::collections::HashMap;

use serde_json::Value;

use super::documents::{Documents, File, Node};
use crate::base::{Error, Result, document};

// Sizes are in bytes of memory, roughly: this much for each value, plus its text.
pub const VALUE_SIZE: usize = 128;
/// For all the tools of a description together. An attempt that is thrown away counts a half.
const MAX_TOTAL_SIZE: usize = 192 << 20;
/// No real API repeats its schemas this often without a cycle.
const BOMB_VALUES: f64 = 1e7;
const MAX_WEIGHING_DEPTH: usize = 512;

#[derive(Default)]
pub struct Budget {
    spent: usize,
    /// How many values each referenced schema stands for; `None` when it leads into a cycle.
    weights: HashMap<*const Value, Option<f64>>,
}

impl Budget {
    pub fn charge(&mut self, value: &Value) -> Result<()> {
        self.spent += size_of(value);
        self.check()
    }

    pub fn spend(&mut self, size: usize) {
        self.spent += size;
    }

    pub fn refuse_bombs(&mut self, documents: &Documents, roots: &[Node]) -> Result<()> {
        let mut weigh =
            |root: &Node| weight(documents, root.file, root.value, &mut self.weights, 0);
        if roots.iter().any(|root| weigh(root).is_some_and(|values| values > BOMB_VALUES)) {
            return Err(too_large(format!(
                "its references expand to more than the limit of {BOMB_VALUES} values"
            )));
        }
        Ok(())
    }

    pub fn check(&self) -> Result<()> {
        let cause =
            format!("the tools expand to more than the limit of {} MiB", MAX_TOTAL_SIZE >> 20);
        if self.is_spent() { Err(too_large(cause)) } else { Ok(()) }
    }

    pub fn is_spent(&self) -> bool {
        self.spent > MAX_TOTAL_SIZE
    }
}

pub fn too_large(cause: String) -> Error {
    Error::input(cause)
        .fix("leave it out with --exclude, or narrow the scan with --include or --tag")
}

pub fn size_of(value: &Value) -> usize {
    VALUE_SIZE
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(size_of).sum(),
            Value::Object(fields) => {
                fields.iter().map(|(key, field)| key.len() + size_of(field)).sum()
            }
            _ => 0,
        }
}

/// How many values a schema stands for with its references written out, without writing them out.
fn weight(
    documents: &Documents,
    file: &File,
    value: &Value,
    known: &mut HashMap<*const Value, Option<f64>>,
    depth: usize,
) -> Option<f64> {
    if depth > MAX_WEIGHING_DEPTH {
        return Some(1.0);
    }
    if let Some(target) =
        value["$ref"].as_str().and_then(|reference| documents.resolve(file, reference))
    {
        if let Some(weight) = known.get(&std::ptr::from_ref(target.value)) {
            return *weight;
        }
        known.insert(target.value, None);
        let weight = weight(documents, target.file, target.value, known, depth + 1);
        known.insert(target.value, weight);
        return weight;
    }
    let is_schema = |key: &str| !key.starts_with("x-") && !key.starts_with("example");
    let fields = document::fields(value).filter(|(key, _)| is_schema(key));
    let inner = document::items(value).chain(fields.map(|(_, field)| field));
    let weights = inner.map(|inner| weight(documents, file, inner, known, depth + 1));
    Some(weights.sum::<Option<f64>>()? + 1.0)
}
