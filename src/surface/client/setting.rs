//! Where a surface is shown: in which client, and beside which other servers.

use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Profile;
use crate::base::text::words;
use crate::base::{Result, digest};
use crate::surface::{Surface, Tool, check_tool_count, merge};

/// The client that showed the tools, and the other servers beside them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Setting {
    /// What the client calls the scanned server, unless its tools have an origin.
    pub server: String,
    /// The client's profile, whole. Absent when the tools were shown as declared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub client: Option<Profile>,
    /// The other servers' tools, whole. Each has its server's name in front of its own. They are not scored.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub beside: Vec<Tool>,
    /// The instructions of each of those servers.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub beside_instructions: IndexMap<String, String>,
}

impl Setting {
    pub fn is_plain(&self) -> bool {
        self.client.is_none() && self.beside.is_empty()
    }

    pub fn hash(&self) -> Option<String> {
        (!self.is_plain()).then(|| digest::of_json(self))
    }
}

impl Surface {
    pub(crate) fn in_client(mut self, client: Option<Profile>) -> Self {
        (self.setting.server, self.setting.client) = (merge::short_name(&self), client);
        self
    }

    /// A server that lists just these tools is this one, as a whole client configuration would have it, and is left out.
    pub(crate) fn put_beside(&mut self, other: &Self) -> Result<()> {
        let own: HashSet<_> = self.tools.iter().map(|it| it.declared_name().to_owned()).collect();
        let mut taken: HashSet<_> = self
            .tool_names()
            .chain(self.setting.beside.iter().map(Tool::name))
            .map(String::from)
            .collect();
        let (alone, instructions) = (merge::short_name(other), other.instructions_by_server());
        let visible = other.callable().into_iter().filter(|tool| tool.is_for_models());
        for (origin, tools) in &visible.chunk_by(|tool| tool.origin()) {
            let (server, tools) = (origin.unwrap_or(&alone), tools.collect_vec());
            if own.iter().all(|name| tools.iter().any(|tool| tool.declared_name() == name))
                && tools.len() == own.len()
            {
                continue;
            }
            let said =
                instructions.get(&origin).map(|text| (server.to_owned(), (*text).to_owned()));
            self.setting.beside_instructions.extend(said);
            for mut tool in tools.into_iter().cloned() {
                let declared = tool.declared_name().to_owned();
                tool.json["name"] = format!("{}__{declared}", words::identifier(server)).into();
                tool.extend("declaredName", declared.into());
                tool.extend("origin", server.into());
                self.setting.beside.extend(taken.insert(tool.name().into()).then_some(tool));
            }
        }
        check_tool_count(self.tools.len() + self.setting.beside.len())
    }

    /// Under `None` for a surface of one source.
    pub(super) fn instructions_by_server(&self) -> IndexMap<Option<&str>, &str> {
        let (mut found, mut rest) = (IndexMap::new(), &*self.instructions);
        for origin in self.tools.iter().rev().filter_map(Tool::origin).dedup() {
            if let Some((before, own)) = rest.rsplit_once(&merge::heading(origin)) {
                found.insert(Some(origin), own.trim_end());
                rest = before;
            }
        }
        found.extend((!rest.trim().is_empty()).then_some((None, rest)));
        found.reverse();
        found
    }
}
