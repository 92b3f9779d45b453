//! Taking known values out of text and JSON.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{DISTINCTIVE_LENGTH, REDACTED, Secret, reads_as_word};
use crate::base::text::words;

pub struct Scrubber<'a> {
    secrets: Vec<(&'a String, &'a Secret)>,
    found: BTreeSet<String>,
}

impl<'a> Scrubber<'a> {
    pub(super) fn new(mut secrets: Vec<(&'a String, &'a Secret)>) -> Self {
        // A secret that holds another has to go first, or a part of it would stay.
        secrets.sort_by_key(|(value, _)| std::cmp::Reverse(value.len()));
        Self { secrets, found: BTreeSet::new() }
    }

    /// Where the secrets that were taken out came from.
    pub fn into_origins(self) -> BTreeSet<String> {
        self.found
    }

    pub fn text(&mut self, text: &str) -> String {
        let mut clean = text.to_owned();
        for (value, secret) in &self.secrets {
            if !clean.contains(value.as_str()) {
                continue;
            }
            let replaced = if value.len() >= DISTINCTIVE_LENGTH {
                clean.replace(value.as_str(), REDACTED)
            } else {
                words::replace_whole(&clean, value, REDACTED)
            };
            if replaced != clean {
                self.found.insert(secret.origin.clone());
                clean = replaced;
            }
        }
        clean
    }

    /// Cleans every key, string and number.
    pub fn json(&mut self, value: &mut Value) {
        match value {
            _ if self.secrets.is_empty() => {}
            Value::String(text) => *text = self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => {
                for (key, mut field) in std::mem::take(fields) {
                    self.json(&mut field);
                    // A placeholder password such as "name" must not take a field away.
                    fields.insert(if reads_as_word(&key) { key } else { self.text(&key) }, field);
                }
            }
            Value::Number(number) => {
                let digits = number.to_string();
                if digits.len() >= DISTINCTIVE_LENGTH && self.text(&digits) != digits {
                    *value = REDACTED.into();
                }
            }
            Value::Bool(_) | Value::Null => {}
        }
    }
}
