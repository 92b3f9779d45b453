//! Reading JSON, YAML and TOML as people really save them, within fixed limits.

mod decode;
mod json;
mod locate;
mod records;
mod toml;
mod yaml;

use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::toml::toml_error;
pub use decode::{decode, from_base64};
pub use json::{depth, parse_if_message, parse_message};
pub use records::{records, records_in_reply};

use super::{About, Error, Result, files};

/// The deepest nesting read. A report adds a few levels, and common JSON parsers stop at 128.
pub const MAX_DEPTH: usize = 120;
/// The most values in one document. Each takes about 150 bytes of memory once it is parsed.
pub const MAX_VALUES: usize = 5_000_000;

/// A parsed file.
pub struct Document {
    pub value: Value,
    pub text: Arc<SourceText>,
}

/// A file's text, kept so that a place in its value can be traced back to a line.
#[derive(Debug)]
pub struct SourceText {
    /// A name that is safe to publish.
    pub name: String,
    content: String,
    syntax: Syntax,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Syntax {
    Json,
    /// Several JSON values in a row, read as one array.
    JsonLines,
    Yaml,
    Toml,
}

impl SourceText {
    pub fn size(&self) -> usize {
        self.content.len()
    }
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(files::publishable_name(path), files::read(path)?).about(path.display())
    }

    /// Tells the encoding and the syntax from the content.
    pub fn parse(name: String, bytes: Vec<u8>) -> Result<Self> {
        Self::parse_to_depth(name, bytes, MAX_DEPTH)
    }

    /// For a report, which holds a source's tools a few levels further down.
    pub fn parse_report(name: String, bytes: Vec<u8>) -> Result<Self> {
        Self::parse_to_depth(name, bytes, MAX_DEPTH + 6)
    }

    fn parse_to_depth(name: String, bytes: Vec<u8>, deepest: usize) -> Result<Self> {
        let mut content = decode(bytes)?;
        let start = content.trim_start();
        if start.is_empty() {
            return Err(Error::input("is empty").fix("check the command that saved it"));
        }
        if start.starts_with('<') {
            return Err(Error::input("is HTML or XML, not JSON or YAML")
                .fix("if it came from a web page, use the link to the raw file"));
        }
        let lower = name.to_lowercase();
        let (value, syntax) = if toml::is_toml(&lower, start) {
            (toml::parse(&content)?, Syntax::Toml)
        } else if start.starts_with(['{', '[', '/']) {
            match json::parse(&mut content, deepest) {
                // YAML may open with a brace too, but broken JSON must not pass as YAML.
                Err(_) if lower.ends_with(".yaml") || lower.ends_with(".yml") => {
                    (yaml::parse(&content)?, Syntax::Yaml)
                }
                parsed => parsed?,
            }
        } else {
            (yaml::parse(&content)?, Syntax::Yaml)
        };
        Ok(Self { value, text: Arc::new(SourceText { name, content, syntax }) })
    }

    /// Reads the value as a `T`. An error names the line and the path of the offending field.
    pub fn typed<T: DeserializeOwned>(&self) -> Result<T> {
        typed(&self.value).map_err(|(pointer, cause)| self.error_at(&pointer, cause))
    }

    pub fn error_at(&self, pointer: &str, cause: impl std::fmt::Display) -> Error {
        Error::input(format!("line {}: {cause}", self.text.lines(&[pointer])[0]))
    }
}

/// Reads a value as a `T`. An error has the pointer of the offending field, and the cause.
pub fn typed<T: DeserializeOwned>(value: &Value) -> Result<T, (String, String)> {
    use serde_path_to_error::Segment;
    let read = serde_path_to_error::deserialize(value)
        .or_else(|_| serde_path_to_error::deserialize(&with_integers(value.clone())));
    read.map_err(|error| {
        let pointer = error.path().iter().fold(String::new(), |pointer, step| match step {
            Segment::Seq { index } => child_pointer(&pointer, &index.to_string()),
            Segment::Map { key } => child_pointer(&pointer, key),
            Segment::Enum { .. } | Segment::Unknown => pointer,
        });
        (pointer, crate::base::text::clip(&error.to_string(), 300))
    })
}

/// To JSON, 3.0 is 3, and some writers spell it so.
pub fn with_integers(value: Value) -> Value {
    let whole = |number: f64| number.fract() == 0.0 && number.abs() < 2_f64.powi(53);
    match value {
        Value::Array(items) => items.into_iter().map(with_integers).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, it)| (key, with_integers(it))).collect()
        }
        other => other.as_f64().filter(|it| whole(*it)).map_or(other, |it| (it as i64).into()),
    }
}

/// The same as `value.get(key)`. A schema's objects are small, and searching one is faster than hashing the key.
pub fn field<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    match value.as_object()? {
        few if few.len() <= 12 => few.iter().find(|(name, _)| *name == key).map(|(_, field)| field),
        many => many.get(key),
    }
}

/// None unless it is an array.
pub fn items(value: &Value) -> std::slice::Iter<'_, Value> {
    value.as_array().map_or(&[][..], Vec::as_slice).iter()
}

/// An array's items, or else the value itself. None for null.
pub fn one_or_many(value: &Value) -> impl Iterator<Item = &Value> {
    items(value).chain(Some(value).filter(|it| !it.is_array() && !it.is_null()))
}

/// None unless it is an object.
pub fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> + Clone {
    value.as_object().into_iter().flatten()
}

/// A string as it is, and anything else as JSON.
pub fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// The JSON pointer of `key` inside `parent`.
pub fn child_pointer(parent: &str, key: &str) -> String {
    format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
}

fn line_breaks(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| **byte == b'\n').count()
}

fn too_many_values() -> Error {
    Error::input(format!("holds more than the limit of {MAX_VALUES} values"))
        .fix("split it, or check that it is the file you meant")
}

fn too_deep() -> Error {
    Error::input(format!("is nested more deeply than the limit of {MAX_DEPTH} levels"))
        .fix("move the inner schemas into definitions and refer to them")
}

#[cfg(test)]
mod tests;
