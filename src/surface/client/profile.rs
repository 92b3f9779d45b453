//! What one client does to the tools that it shows a model, as data.

use std::path::Path;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::{About, Document, Error, Result, files, text};

const FORMAT_VERSION: u64 = 1;

/// The rule `client-loses` reads these, so a change to one belongs to a new ruleset.
pub static BUILT_IN: LazyLock<[Profile; 7]> = LazyLock::new(|| {
    let files = [
        include_str!("profiles/claude-code.toml"),
        include_str!("profiles/codex.toml"),
        include_str!("profiles/vscode.toml"),
        include_str!("profiles/gemini-cli.toml"),
        include_str!("profiles/copilot.toml"),
        include_str!("profiles/opencode.toml"),
        include_str!("profiles/tool-search.toml"),
    ];
    files.map(|text| toml::from_str(text).expect("the built-in profiles are valid"))
});

/// What one client does to the tools that it shows a model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ClientProfile")]
pub struct Profile {
    /// The version of this format.
    pub version: u64,
    /// What `--client` calls it.
    pub name: String,
    /// What a sentence calls it.
    #[serde(default)]
    pub title: String,
    /// The version of the client that the facts hold for.
    #[serde(default)]
    pub client_version: String,
    /// Whether it lists tools that a server hides from models. Judges are never shown those.
    #[serde(default)]
    pub lists_app_tools: bool,
    /// How names are prefixed and cut.
    #[serde(default)]
    pub names: Names,
    /// How descriptions are cut.
    #[serde(default)]
    pub descriptions: Descriptions,
    /// How input schemas are rewritten.
    #[serde(default)]
    pub schemas: Schemas,
    /// How much of a server's instructions is shown.
    #[serde(default)]
    pub instructions: Instructions,
    /// How tools are deferred and found. Absent when all are shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<Search>,
}

/// How names are prefixed and cut.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Names {
    /// Where these facts come from.
    pub source: String,
    /// With `{server}` and `{tool}` to fill in. Null leaves a name as it is.
    pub pattern: Option<String>,
    /// What is kept besides ASCII letters and digits. Null keeps all.
    pub punctuation: Option<String>,
    /// What takes the place of any other character. Null stands for `_`.
    pub replacement: Option<char>,
    /// The most characters of the server's name.
    pub longest_server: Option<usize>,
    /// The most characters of the whole name.
    pub longest: Option<usize>,
    /// What becomes of a longer one.
    pub when_longer: Overlong,
}

/// What becomes of a name that is too long.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Overlong {
    /// It loses its end.
    #[default]
    Cut,
    /// Three dots take the place of its middle.
    CutMiddle,
    /// A hash takes the place of its end.
    Hash,
    /// The tool is not shown.
    Drop,
}

/// How descriptions are cut.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Descriptions {
    /// Where these facts come from.
    pub source: String,
    /// The most characters.
    pub longest: Option<usize>,
    /// The same for a tool that a search loads, where that differs.
    pub longest_when_found: Option<usize>,
    /// What follows a text that was cut.
    pub ending: String,
}

/// How input schemas are rewritten, in the order of these fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Schemas {
    /// Where these facts come from.
    pub source: String,
    /// The only keywords that are kept. Null keeps all.
    pub keeps: Option<Vec<String>>,
    /// Other changes.
    pub changes: Vec<Change>,
    /// Keywords that become a remark in the description.
    pub moves_to_description: Vec<String>,
    /// A larger schema loses its descriptions and then, while it is too large, its definitions, deep objects and unions.
    pub most_bytes: Option<usize>,
    /// Parameters of the client's own, which it takes out of a call again.
    pub adds: Map<String, Value>,
}

/// A change to a schema.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    /// The branches of a union at the root become one object.
    MergeRootUnion,
    /// `const` becomes `enum`, and each schema gets a type and its children. One with no hint of a type is emptied. This comes before `keeps`.
    InferTypes,
    /// Definitions that nothing refers to are left out.
    DropUnusedDefinitions,
    /// A type that may be null is written with `nullable`.
    Nullable,
    /// The root gets `properties` if it has none.
    AddProperties,
    /// An array gets `items` if it has none.
    AddItems,
    /// The root takes no other properties.
    CloseRoot,
}

/// How much of a server's instructions is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Instructions {
    /// Where these facts come from.
    pub source: String,
    /// The most characters. At 0 they are not shown.
    pub longest: Option<usize>,
}

/// How tools are deferred, and found by BM25.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ClientSearch")]
pub struct Search {
    /// Where these facts come from.
    #[serde(default)]
    pub source: String,
    /// The name of the search tool.
    pub tool: String,
    /// With fewer tools than this, all are shown.
    #[serde(default)]
    pub from_tools: usize,
    /// The most tools that one search returns.
    pub results: usize,
    /// What is searched.
    pub fields: Vec<Field>,
    /// Whether words are split at capitals and stemmed, and the commonest left out.
    #[serde(default)]
    pub stems: bool,
    /// Whether the model sees every name beforehand, and can load tools with `select:NAME,NAME`.
    #[serde(default)]
    pub shows_names: bool,
    /// The key in a tool's `_meta` that keeps it from being deferred.
    #[serde(default)]
    pub always_loaded: Option<String>,
    /// Whether the real client ranks in some other way.
    #[serde(default)]
    pub is_approximate: bool,
}

/// A part of a tool that is searched.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Field {
    /// Its name as shown.
    Name,
    /// Its title.
    Title,
    /// Its description.
    Description,
    /// Its server's instructions.
    Instructions,
    /// The names of its top-level parameters.
    ParameterNames,
    /// Their descriptions.
    ParameterDescriptions,
}

impl Profile {
    /// A built-in one, a file, or `clients/NAME.toml` in the user's config folder.
    pub fn find(name: &str) -> Result<Self> {
        if let Some(profile) = BUILT_IN.iter().find(|it| it.name.eq_ignore_ascii_case(name)) {
            return Ok(profile.clone());
        }
        let saved =
            files::config_folder().map(|it| it.join("clients").join(format!("{name}.toml")));
        let mut places = [Some(name.into()), saved].into_iter().flatten();
        let Some(path) = places.find(|path: &std::path::PathBuf| path.is_file()) else {
            let nearest = text::suggest(name, BUILT_IN.iter().map(|it| &*it.name));
            let error = Error::input(format!("there is no client `{}`", text::clip(name, 80)));
            return Err(error.fix(format!("{nearest} A profile's file will do too")));
        };
        Self::read(&path)
    }

    fn read(path: &Path) -> Result<Self> {
        let document = Document::read(path)?;
        if document.value["version"].as_u64().is_some_and(|it| it > FORMAT_VERSION) {
            let error = Error::input("is a client profile of a later version");
            return Err(error.fix("upgrade tooljury").about(path.display()));
        }
        let mut profile: Self = document.typed().about(path.display())?;
        if profile.names.pattern.as_ref().is_some_and(|it| !it.contains("{tool}")) {
            let error = document.error_at("/names/pattern", "the pattern has no `{tool}`");
            return Err(error.fix("write it like mcp__{server}__{tool}").about(path.display()));
        }
        if profile.title.is_empty() {
            profile.title.clone_from(&profile.name);
        }
        Ok(profile)
    }

    /// The most characters of a description that a model can come to see.
    pub fn longest_description(&self, is_deferred: bool) -> Option<usize> {
        self.descriptions.longest_when_found.filter(|_| is_deferred).or(self.descriptions.longest)
    }

    pub(super) fn cut(&self, text: &str, longest: Option<usize>) -> String {
        match longest.and_then(|longest| text.char_indices().nth(longest)) {
            Some((0, _)) => String::new(),
            Some((end, _)) => format!("{}{}", &text[..end], self.descriptions.ending),
            None => text.into(),
        }
    }
}
