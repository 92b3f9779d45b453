//! A tool as the rules read it, with what several of them need worked out once.

use std::ops::Deref;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::Value;

use super::rule::Spot;
use crate::base::Shape;
use crate::base::document::child_pointer;
use crate::base::text::words;
use crate::model::tokens;
use crate::surface::wording::{self, Wording};
use crate::surface::{Surface, Tool};

pub struct Entry<'a> {
    tool: &'a Tool,
    pub wording: Wording,
    /// The top-level parameters, with every branch of their unions.
    pub parameters: IndexMap<&'a str, Shape<'a>>,
    /// Those and all the fields inside them, each with its dotted path.
    pub fields: Vec<(String, Shape<'a>)>,
    /// About how many tokens a model is sent for it.
    pub tokens: u64,
}

impl<'a> Entry<'a> {
    pub fn all(surface: &'a Surface) -> Vec<Self> {
        let wordings = wording::of(&Vec::from_iter(&surface.tools));
        surface.tools.par_iter().zip(wordings).map(|(tool, words)| Self::new(tool, words)).collect()
    }

    fn new(tool: &'a Tool, wording: Wording) -> Self {
        fn widened<'a, K>((key, shape): (K, Shape<'a>)) -> (K, Shape<'a>) {
            (key, shape.with_all_branches())
        }
        let root = Shape::of(tool.input_schema()).with_all_branches();
        let schema = serde_json::to_vec(tool.input_schema()).map_or(0, |bytes| bytes.len());
        Self {
            tool,
            wording,
            parameters: root.properties().into_iter().map(widened).collect(),
            fields: root.nested_properties().into_iter().map(widened).collect(),
            tokens: tokens::likely(tool.name().len() + tool.description().len() + schema),
        }
    }

    /// A finding at each field, at any depth, for which `check` has evidence.
    pub fn each_field(&self, check: impl Fn(&str, &Shape) -> Option<String>) -> Vec<Spot> {
        let found = |(path, shape): &(String, Shape)| Some((place(shape), check(path, shape)?));
        self.fields.iter().filter_map(found).collect()
    }

    /// A finding at each value of the tool, at any depth, for which `check` has evidence.
    pub fn each_value(&self, check: impl Fn(&Value) -> Option<String>) -> Vec<Spot> {
        search(&self.json, &check)
    }
}

impl Deref for Entry<'_> {
    type Target = Tool;

    fn deref(&self) -> &Tool {
        self.tool
    }
}

/// The pointer of a part of the input schema, within its tool.
pub fn place(shape: &Shape) -> String {
    format!("/inputSchema{}", shape.pointer())
}

/// Whether prose speaks of a name as code: quoted, as a label, or spelled as only an identifier is.
pub fn names_as_code(prose: &str, name: &str) -> bool {
    words::whole_matches(prose, name).any(|at| {
        words::is_identifier(name)
            || prose[..at].ends_with(['`', '\'', '"'])
            || prose[at + name.len()..].trim_start_matches(['*', ' ']).starts_with([':', '(', '：'])
    })
}

/// Pointers are built on the way out, since most values have nothing to report.
fn search(value: &Value, check: &impl Fn(&Value) -> Option<String>) -> Vec<Spot> {
    let mut found = super::rule::at("", check(value));
    let mut look_in = |step: &dyn std::fmt::Display, inner| {
        let within = |(rest, evidence)| {
            (format!("{}{rest}", child_pointer("", &step.to_string())), evidence)
        };
        found.extend(search(inner, check).into_iter().map(within));
    };
    match value {
        Value::Array(items) => items.iter().enumerate().for_each(|(at, item)| look_in(&at, item)),
        Value::Object(fields) => fields.iter().for_each(|(key, field)| look_in(key, field)),
        _ => {}
    }
    found
}
