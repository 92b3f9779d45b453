//! `--include`, `--exclude` and `--tag`.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde_json::Value;

use super::Tool;
use super::tool::EXTENSION;
use crate::base::{Error, Result, document};

#[derive(Default)]
pub struct Filter {
    include: GlobSet,
    exclude: GlobSet,
    tags: Vec<String>,
}

impl Filter {
    pub fn new(include: &[String], exclude: &[String], tags: &[String]) -> Result<Self> {
        let tags = tags.iter().map(|tag| tag.to_lowercase()).collect();
        Ok(Self { include: patterns(include)?, exclude: patterns(exclude)?, tags })
    }

    pub fn is_set(&self) -> bool {
        !(self.include.is_empty() && self.exclude.is_empty() && self.tags.is_empty())
    }

    /// A pattern may match the tool's name or, for an operation, its id, its path or "METHOD path".
    pub fn admits(&self, tool: &Tool) -> bool {
        let operation = &tool.json[EXTENSION];
        let text = |field: &str| operation[field].as_str();
        let route = tool.route().map(|(method, path)| format!("{method} {path}"));
        let names = [Some(tool.name()), text("operationId"), text("path"), route.as_deref()];
        let matches =
            |patterns: &GlobSet| names.iter().flatten().any(|name| patterns.is_match(name));
        let mut tags = document::items(&tool.json["tags"]).filter_map(Value::as_str);
        (self.include.is_empty() || matches(&self.include))
            && !matches(&self.exclude)
            && (self.tags.is_empty() || tags.any(|tag| self.tags.contains(&tag.to_lowercase())))
    }
}

fn patterns(patterns: &[String]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    let invalid = |error: globset::Error| {
        Error::input(error.to_string()).fix("use * for any text and ? for one character")
    };
    for pattern in patterns {
        // Braces stand for themselves, as in /pets/{id}.
        let pattern = pattern.replace('{', "[{]").replace('}', "[}]");
        set.add(GlobBuilder::new(&pattern).case_insensitive(true).build().map_err(invalid)?);
    }
    set.build().map_err(invalid)
}
