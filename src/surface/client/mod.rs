//! A surface as a client shows it to a model: renamed, cut, deferred, and among other servers' tools.

mod profile;
mod schema;
mod search;
mod setting;

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use itertools::Itertools;
use serde_json::{Value, json};

pub use self::profile::{BUILT_IN, Profile};
use self::profile::{Names, Overlong};
pub use self::search::Index;
pub use self::setting::Setting;
use super::{Surface, Tool};
use crate::base::digest;

const HASH_LENGTH: usize = 12;

pub struct ClientView<'a> {
    pub profile: &'a Profile,
    /// The surface's own first.
    pub tools: Vec<Shown<'a>>,
    pub instructions: String,
    /// `None` when no tool is deferred.
    pub index: Option<Index<'a>>,
    /// By the names that the report has.
    positions: HashMap<&'a str, usize>,
}

pub struct Shown<'a> {
    pub tool: &'a Tool,
    pub name: String,
    pub description: String,
    /// Whether a search has to find it first.
    pub is_deferred: bool,
    /// Those of its server.
    instructions: &'a str,
}

impl<'a> ClientView<'a> {
    pub fn of(surface: &'a Surface) -> Self {
        static AS_DECLARED: LazyLock<Profile> = LazyLock::new(Profile::default);
        let Setting { server, client, beside, beside_instructions } = &surface.setting;
        let profile = client.as_ref().unwrap_or(&AS_DECLARED);
        let mut said = surface.instructions_by_server();
        said.extend(beside_instructions.iter().map(|(server, text)| (Some(&**server), &**text)));
        let all = surface
            .callable()
            .into_iter()
            .filter(|it| client.is_none() || profile.lists_app_tools || it.is_for_models());
        let all = all.chain(beside).collect_vec();
        let search = profile.search.as_ref().filter(|search| all.len() >= search.from_tools);
        let (own, mut taken) = (all.len() - beside.len(), HashSet::new());
        taken.extend(search.map(|it| it.tool.clone()));
        let show = |(at, tool): (usize, &'a Tool)| {
            let name = profile.names.of(tool.origin().unwrap_or(server), tool, at < own)?;
            // Real clients number such names, or lose all but one.
            let others = (2..).map(|number| format!("{name}_{number}"));
            let qualified = profile.names.pattern.is_none().then(|| tool.name().into());
            let name = [name.clone()]
                .into_iter()
                .chain(qualified)
                .chain(others)
                .find(|it| taken.insert(it.clone()))?;
            let is_loaded = |key: &String| tool.json["_meta"][key] == true;
            let is_deferred =
                search.is_some_and(|it| !it.always_loaded.as_ref().is_some_and(is_loaded));
            let untrimmed = tool.json["description"]
                .as_str()
                .filter(|_| client.is_some() && tool.takes_arguments());
            let description = profile.cut(
                &untrimmed.map_or_else(|| tool.prose(), String::from),
                profile.longest_description(is_deferred),
            );
            let instructions = said.get(&tool.origin()).copied().unwrap_or_default();
            Some(Shown { tool, name, description, is_deferred, instructions })
        };
        let tools = all.into_iter().enumerate().filter_map(show).collect_vec();
        let index = search
            .filter(|_| tools.iter().any(|it| it.is_deferred))
            .map(|it| Index::new(it, &tools));
        let is_alone = beside.is_empty();
        let mut parts = said.into_iter().filter_map(|(origin, text)| {
            let shown = Some(profile.cut(text, profile.instructions.longest))
                .filter(|it| !it.is_empty())?;
            let heading = origin.or((!is_alone).then_some(server)).map(super::merge::heading);
            Some(heading.unwrap_or_default() + &shown)
        });
        let positions = tools.iter().enumerate().map(|(at, it)| (it.tool.name(), at)).collect();
        Self { profile, instructions: parts.join("\n\n"), tools, index, positions }
    }

    pub fn position(&self, tool: &str) -> Option<usize> {
        self.positions.get(tool).copied()
    }

    /// With the client's own parameters.
    pub fn schema(&self, tool: &Tool) -> Value {
        if self.profile.schemas == Default::default() {
            return tool.input_schema().clone();
        }
        let mut schema = self.profile.schemas.rewrite(tool.input_schema());
        for (name, parameter) in &self.profile.schemas.adds {
            if schema["properties"].is_null() || schema["properties"].is_object() {
                schema["properties"][name] = parameter.clone();
            }
        }
        schema
    }

    /// The names, as the report has them, of what a search returns.
    pub fn search(&self, query: &str) -> Vec<String> {
        let found = self.index.iter().flat_map(|index| index.find(query));
        found.map(|at| self.tools[at].tool.name().into()).collect()
    }

    /// What `surface --client` prints.
    pub fn listing(&self) -> Value {
        let tool = |it: &Shown| {
            let mut tool = json!({"name": it.name, "description": it.description, "inputSchema": self.schema(it.tool)});
            it.is_deferred.then(|| tool["deferred"] = true.into());
            tool
        };
        let mut listing = json!({"client": self.profile.name});
        (!self.instructions.is_empty()).then(|| listing["instructions"] = json!(self.instructions));
        listing["tools"] = self.tools.iter().map(tool).collect();
        listing
    }
}

impl Surface {
    /// The same tools under the same names, with only what their client shows of them.
    pub(crate) fn as_shown(&self) -> Option<Self> {
        let (profile, view) = (self.setting.client.as_ref()?, ClientView::of(self));
        let mut shown = self.clone();
        for tool in shown.tools.iter_mut().filter(|tool| tool.takes_arguments()) {
            let is_deferred =
                view.position(tool.name()).is_some_and(|at| view.tools[at].is_deferred);
            if let Some(Value::String(text)) = tool.json.get_mut("description") {
                *text = profile.cut(text, profile.longest_description(is_deferred));
            }
            if let Some(schema) = tool.json.get_mut("inputSchema").filter(|it| it.is_object()) {
                *schema = profile.schemas.rewrite(schema);
            }
        }
        shown.instructions = profile.cut(&self.instructions, profile.instructions.longest);
        Some(shown)
    }
}

impl Names {
    /// `None` when the client leaves the tool out.
    pub fn of(&self, server: &str, tool: &Tool, is_own: bool) -> Option<String> {
        let server =
            String::from_iter(server.chars().take(self.longest_server.unwrap_or(usize::MAX)));
        let whole = match &self.pattern {
            Some(pattern) => {
                pattern.replace("{server}", &server).replace("{tool}", tool.declared_name())
            }
            None if is_own => tool.name().into(),
            None => tool.declared_name().into(),
        };
        let is_kept = |it: char| {
            it.is_ascii_alphanumeric()
                || self.punctuation.as_ref().is_none_or(|kept| kept.contains(it))
        };
        let name = whole
            .chars()
            .map(|it| if is_kept(it) { it } else { self.replacement.unwrap_or('_') })
            .collect_vec();
        let Some(longest) = self.longest.filter(|longest| name.len() > *longest) else {
            return Some(String::from_iter(name));
        };
        let (start, half) =
            (|length: usize| String::from_iter(&name[..length]), longest.saturating_sub(3) / 2);
        match self.when_longer {
            Overlong::Cut => Some(start(longest)),
            Overlong::CutMiddle => {
                Some(format!("{}...{}", start(half), String::from_iter(&name[name.len() - half..])))
            }
            Overlong::Hash => Some(format!(
                "{}_{}",
                start(longest.saturating_sub(HASH_LENGTH + 1)),
                &digest::of_bytes(whole)[..HASH_LENGTH]
            )),
            Overlong::Drop => None,
        }
    }
}
