//! A tool as the rules read it, with what several of them need worked out once.

use std::ops::Deref;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde_json::Value;

use super::Ruleset;
use super::parameter::{self, Open, Parameter, Sources};
use super::rule::Spot;
use crate::base::Shape;
use crate::base::document::child_pointer;
use crate::base::text::words;
use crate::model::tokens;
use crate::surface::wording::{self, Wording};
use crate::surface::{Surface, Tool};

pub struct Entry<'a> {
    tool: &'a Tool,
    pub ruleset: Ruleset,
    pub wording: Wording,
    /// Those of its server, which may settle a unit or a format for all tools at once.
    pub instructions: &'a str,
    /// The top-level parameters, with every branch of their unions.
    pub parameters: IndexMap<&'a str, Shape<'a>>,
    pub required: IndexSet<&'a str>,
    /// Those and all the fields inside them, each with its dotted path.
    pub fields: Vec<(String, Shape<'a>)>,
    /// About how many tokens a model is sent for it.
    pub tokens: u64,
    pub id_sources: Arc<Sources>,
    /// What is left to guess about each of the fields, by its position.
    open: Vec<(usize, Open)>,
}

impl<'a> Entry<'a> {
    pub fn all(surface: &'a Surface, ruleset: Ruleset) -> Vec<Self> {
        let read = if ruleset == Ruleset::V1 { wording::of } else { wording::of_each };
        let tools = surface.tools.par_iter().zip(read(&Vec::from_iter(&surface.tools)));
        let mut all: Vec<_> = tools.map(|(tool, words)| Self::new(tool, ruleset, words)).collect();
        if ruleset > Ruleset::V1 {
            let sources = Arc::new(Sources::of(&all));
            all.par_iter_mut().for_each(|entry| {
                entry.instructions = &surface.instructions;
                entry.id_sources = Arc::clone(&sources);
                let open = |(at, it)| Some((at, parameter::open(&it)?));
                entry.open = entry.all_parameters().enumerate().filter_map(open).collect();
            });
        }
        all
    }

    fn new(tool: &'a Tool, ruleset: Ruleset, wording: Wording) -> Self {
        fn widened<'a, K>((key, shape): (K, Shape<'a>)) -> (K, Shape<'a>) {
            (key, shape.with_all_branches())
        }
        let root = Shape::of(tool.input_schema()).with_all_branches();
        let schema = serde_json::to_vec(tool.input_schema()).map_or(0, |bytes| bytes.len());
        Self {
            tool,
            ruleset,
            wording,
            instructions: "",
            required: root.required(),
            id_sources: Arc::default(),
            open: Vec::new(),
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

    /// Whether a lower-case word is part of the tool's name or of a parameter's.
    pub fn declares(&self, word: &str) -> bool {
        let mut names = self.parameters.keys().copied().chain([self.name()]);
        names.any(|name| words::split(name).iter().any(|part| part == word))
    }

    /// The fields, at any depth.
    pub fn all_parameters(&self) -> impl Iterator<Item = Parameter<'_>> {
        self.fields.iter().map(|(path, shape)| Parameter::new(self, path, shape))
    }

    /// A finding at each top-level parameter for which `check` has evidence.
    pub fn each_parameter(&self, check: impl Fn(&Parameter) -> Option<String>) -> Vec<Spot> {
        let all = self.parameters.iter().map(|(name, shape)| Parameter::new(self, name, shape));
        all.filter_map(|it| check(&it).map(|evidence| (place(it.shape), evidence))).collect()
    }

    /// A finding at each field with something left to guess, if `says` has words for that.
    pub fn each_open(&self, says: impl Fn(Open) -> Option<String>) -> Vec<Spot> {
        let found = |&(at, open): &(usize, Open)| {
            let (path, shape) = &self.fields[at];
            says(open).map(|said| (place(shape), format!("`{path}` {said}")))
        };
        self.open.iter().filter_map(found).collect()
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
