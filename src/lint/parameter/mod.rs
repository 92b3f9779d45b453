//! What a parameter holds, and whether its declaration says enough to fill it in.

mod choice;
mod id;
mod quantity;
mod time;

pub use id::Sources;

use super::entry::{Entry, names_as_code};
use crate::base::Shape;
use crate::base::text::{Pattern, words};
use crate::lint::Ruleset;
use crate::surface::CUT;
use crate::surface::wording::verbs::{self, Effect};

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub tool: &'a Entry<'a>,
    /// Dotted, for a field inside a parameter.
    pub path: &'a str,
    pub shape: &'a Shape<'a>,
    /// Its description, which is blanked to ask what that is worth.
    pub about: &'a str,
}

/// What an agent would have to guess about a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Open {
    /// With the kind of quantity.
    Unit(&'static str),
    TimeFormat,
    IdForm,
    CodeMeanings,
    Choices,
}

pub fn open(parameter: &Parameter) -> Option<Open> {
    // Deeper fields are mostly those of a stored record, which an agent seldom sets.
    if parameter.path.matches('.').count() > 1 || parameter.is_shown_by_its_parent() {
        return None;
    }
    let name = words::split(parameter.name());
    let checks = [quantity::open, time::open, choice::open, id::open];
    let open = checks.iter().find_map(|check| check(parameter, &name))?;
    // Another language may say it in words that the patterns do not know.
    super::prose::is_english(parameter.about).then_some(open)
}

/// Prose that shows what a value looks like.
pub static SHOWS_A_VALUE: Pattern = Pattern::new(
    r#"\d | [`"] | (?:^|[\s(])'[^']+' | \b(?:e\.?g|i\.e|example|such\sas|like|format(?:ted)?|for\sinstance)\b | https?: | :[^,.]+,[^,.]+,"#,
);

impl<'a> Parameter<'a> {
    pub fn new(tool: &'a Entry, path: &'a str, shape: &'a Shape) -> Self {
        Self { tool, path, shape, about: shape.text("description").unwrap_or_default() }
    }

    pub fn name(&self) -> &'a str {
        match self.tool.parameters.contains_key(self.path) {
            true => self.path,
            false => self.path.rsplit('.').next().unwrap_or(self.path),
        }
    }

    /// False for any field inside a parameter.
    pub fn is_required(&self) -> bool {
        self.tool.required.contains(self.path)
    }

    fn is(&self, kind: &str) -> bool {
        self.shape.types().contains(kind)
    }

    fn has(&self, keywords: &[&str]) -> bool {
        let is_set = |value: &serde_json::Value| !value.is_null() && *value != "";
        keywords.iter().any(|keyword| self.shape.all(keyword).any(is_set))
    }

    fn is_shown_by_its_parent(&self) -> bool {
        let parent = self.path.split_once('.').map(|(parent, _)| parent.trim_end_matches("[]"));
        let about = parent.and_then(|parent| self.tool.parameters.get(parent)?.text("description"));
        about.is_some_and(|about| words::whole_matches(about, self.name()).next().is_some())
    }

    /// Whether the schema shows what a string looks like.
    fn has_form(&self) -> bool {
        self.has(&["format", "pattern", "enum", "const", "example", "examples", "default"])
    }

    /// Whether nothing says what it means, and its name does not either.
    pub fn is_unexplained(&self) -> bool {
        self.about.is_empty()
            && !is_explained_by_schema(self.shape)
            && !names_as_code(self.tool.description(), self.path)
            && !self.is_self_evident()
    }

    /// Whether a description could only repeat the name.
    fn is_self_evident(&self) -> bool {
        let name = words::split(self.path);
        let by_convention = self.tool.ruleset > Ruleset::V1 && self.is_conventional(&name);
        by_convention
            || match &name[..] {
                [only] if self.is("string") => {
                    words::is_among(only, "description email name password title username")
                        && verbs::of_name(&self.tool.wording.name)
                            .is_some_and(|(_, effect)| effect == Effect::Writes)
                }
                [only] => only == "limit" && self.has(&["maximum"]),
                [first, .., last] if self.is("boolean") => {
                    words::is_among(first, "include enable is") || last == "enabled"
                }
                [.., last] if last == "id" => self.tool.binding(self.path)["in"] == "path",
                [.., last] => {
                    self.is("integer")
                        && words::is_among(last, "bytes days hours minutes ms seconds")
                }
                [] => false,
            }
    }

    /// Names that mean the same in nearly every API.
    fn is_conventional(&self, name: &[String]) -> bool {
        const PAGING: [&str; 8] = [
            "limit",
            "offset",
            "page",
            "per page",
            "page size",
            "max results",
            "cursor",
            "page token",
        ];
        const TEXT: &str = "city color comment content country description destination domain email label message note notes \
            password path phone prompt query reason search source subject summary text timezone title topic url username version";
        let last = name.last().map_or("", String::as_str);
        let is_labelled = |at| {
            self.tool.description()[at + self.path.len()..]
                .trim_start()
                .starts_with([':', '{', '='])
        };
        PAGING.contains(&&*name.join(" "))
            || (self.is("string") && words::is_among(last, TEXT))
            || (self.is("string") && last == "name" && !self.tool.only_reads())
            || (self.is("boolean") && (name.len() > 1 || self.tool.only_reads()))
            || self.shape.text("format").is_some_and(|it| words::split(it).contains(&"date".into()))
            // What an id lacks is a form or a source, which `id::open` looks for.
            || (words::is_among(last, "id ids slug") && name.len() <= 2)
            || (1..=3).contains(&self.shape.properties().len())
            || words::whole_matches(&self.tool.description().to_ascii_lowercase(), self.path).any(is_labelled)
    }
}

/// An object whose own properties are described needs no more.
pub fn is_explained(shape: &Shape) -> bool {
    shape.text("description").is_some() || is_explained_by_schema(shape)
}

fn is_explained_by_schema(shape: &Shape) -> bool {
    let shows = |shape: &Shape| {
        ["enum", "const", "example", "examples", CUT].iter().any(|it| shape.get(it).is_some())
            || shape
                .text("format")
                .is_some_and(|it| words::is_among(it, "date date-time email uri"))
    };
    let speaks = |shape: &Shape| shape.text("description").is_some() || shows(shape);
    let item = shape.item(0).with_all_branches();
    shows(shape)
        || speaks(&item)
        || [shape, &item].iter().any(|shape| shape.properties().values().any(speaks))
}
