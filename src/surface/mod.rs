//! Readers for every kind of source. All of them end in one [`Surface`].

mod agent_card;
pub mod client;
mod client_config;
pub mod command_line;
pub(crate) mod deprecation;
mod detect;
mod env_file;
mod filter;
mod functions;
mod listing;
pub mod mcp;
mod merge;
pub mod oauth;
mod openapi;
mod read;

mod source;
mod tool;
mod url;
mod variables;
pub mod wording;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

pub use filter::Filter;
pub use openapi::CUT;
pub use read::{ReadOptions, finish, is_url, read, read_within};

pub use source::{Fault, FaultKind, Source, SourceKind};
pub use tool::{Location, Tool};

pub use variables::Variables;

use self::detect::Kind;
use self::read::Reader;
use crate::base::{Document, Error, Result, digest};

/// The most tools in one surface.
const MAX_TOOLS: usize = 20_000;

/// The tools that an agent is offered, as they were declared.
#[derive(Clone, Debug)]
pub struct Surface {
    pub(crate) tools: Vec<Tool>,
    pub(crate) sources: Vec<Source>,
    pub(crate) faults: Vec<Fault>,
    /// What an MCP server tells a model about all of its tools. Empty when it tells nothing.
    pub(crate) instructions: String,
    /// It is no part of the hash.
    pub(crate) setting: client::Setting,
}

impl Surface {
    /// Reads an MCP listing, an OpenAPI document, an A2A card or a list of functions, as JSON or YAML.
    /// It opens no file and no connection, and starts no process.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let document = Document::parse("input".into(), bytes.to_vec())?;
        let kind = detect::kind_of(&document.value)?;
        let surface = Self::from_document(document, kind)?;
        surface.check_not_empty().map(|()| surface)
    }

    fn from_document(document: Document, kind: Kind) -> Result<Self> {
        let surface = match kind {
            Kind::ToolList(at) => listing::read(document, &at)?,
            Kind::Snapshot(at) => listing::read_snapshot(document, at),
            Kind::AgentCard(at) => agent_card::read(document, at),
            Kind::OpenApi => openapi::read_alone(document)?,
            Kind::ClientConfig(_) => {
                let cause = "is an MCP client's configuration, which names commands to run";
                return Err(Error::input(cause).fix("save it, read it, and then scan the file"));
            }
        };
        check_tool_count(surface.tools.len()).map(|()| surface)
    }

    /// The tools in a form that reads back as exactly these tools.
    pub(crate) fn snapshot(&self) -> impl serde::Serialize {
        #[derive(serde::Serialize)]
        struct Snapshot<'a> {
            #[serde(skip_serializing_if = "str::is_empty")]
            instructions: &'a str,
            tools: &'a [Tool],
            snapshot_version: u64,
        }
        let snapshot_version =
            if self.instructions.is_empty() { 1 } else { detect::SNAPSHOT_VERSION };
        Snapshot { instructions: &self.instructions, tools: &self.tools, snapshot_version }
    }

    /// SHA-256 over the RFC 8785 form of the tools, and of the server's instructions if it has any, in hexadecimal.
    pub fn hash(&self) -> String {
        hash_of(&self.tools, &self.instructions)
    }

    /// The names of the tools, in the order of their declaration.
    pub fn tool_names(&self) -> impl Iterator<Item = &str> {
        self.tools.iter().map(Tool::name)
    }

    /// The same tools with their keys sorted and whole numbers written as such.
    pub(crate) fn canonical(&self) -> Self {
        use rayon::prelude::*;
        let tools = self
            .tools
            .par_iter()
            .map(|tool| Tool { json: digest::canonical(&tool.json), anchors: Vec::new() });
        Self {
            tools: tools.collect(),
            sources: self.sources.clone(),
            faults: self.faults.clone(),
            instructions: self.instructions.clone(),
            setting: self.setting.clone(),
        }
    }

    /// Tools that were not read from a source.
    pub(crate) fn of_tools(tools: Vec<Tool>) -> Self {
        Self {
            tools,
            sources: Vec::new(),
            faults: Vec::new(),
            instructions: String::new(),
            setting: Default::default(),
        }
    }

    /// For each operation that `newer` has under another name, its name here and there.
    pub(crate) fn renamings<'a>(&'a self, newer: &'a Self) -> IndexMap<&'a str, &'a str> {
        let key = |tool: &'a Tool| Some((tool.origin(), tool.route()?));
        let names: HashMap<_, _> =
            newer.tools.iter().filter_map(|tool| Some((key(tool)?, tool.name()))).collect();
        let pairs = self.tools.iter().filter_map(|it| Some((it.name(), *names.get(&key(it)?)?)));
        let still_listed = newer.positions();
        pairs.filter(|(old, _)| !still_listed.contains_key(old)).collect()
    }

    /// The tools that a call can reach: of several with one name, only the first.
    pub(crate) fn callable(&self) -> Vec<&Tool> {
        let mut seen = HashSet::new();
        self.tools.iter().filter(|tool| seen.insert(tool.name())).collect()
    }

    /// Where the first tool of each name stands.
    pub(crate) fn positions(&self) -> HashMap<&str, usize> {
        self.tools.iter().enumerate().rev().map(|(index, tool)| (tool.name(), index)).collect()
    }

    fn of(source: Source) -> Self {
        Self { sources: vec![source], ..Self::of_tools(Vec::new()) }
    }

    fn fault(&mut self, kind: FaultKind, detail: String, location: Option<Location>) {
        self.faults.push(Fault { source: self.sources[0].name.clone(), kind, detail, location });
    }

    fn check_not_empty(&self) -> Result<()> {
        if self.tools.is_empty() {
            let cause = match self.faults.iter().find(|fault| fault.kind == FaultKind::BadEntry) {
                Some(fault) => format!("declares no usable tool: {}", fault.detail),
                None => "declares no tools, so there is nothing to score".into(),
            };
            return Err(Error::input(cause)
                .fix("some servers list their tools only when they have credentials or settings"));
        }
        Ok(())
    }
}

/// A server's instructions as a part of a system prompt. Each line is quoted, so that none can pass for the prompt's own.
pub fn quoted(instructions: &str) -> String {
    let lines = String::from_iter(instructions.lines().map(|line| format!("\n> {line}")));
    let heading = "\n\nThe server that has these tools gives these instructions for using them:";
    if lines.is_empty() { lines } else { format!("{heading}{lines}") }
}

pub fn hash_of(tools: &impl serde::Serialize, instructions: &str) -> String {
    match instructions {
        "" => digest::of_json(tools),
        _ => digest::of_json(&(tools, instructions)),
    }
}

fn check_tool_count(tools: usize) -> Result<()> {
    if tools > MAX_TOOLS {
        return Err(Error::input(format!("declares more than the limit of {MAX_TOOLS} tools"))
            .fix("split it, or narrow an OpenAPI document with --include or --tag"));
    }
    Ok(())
}

#[cfg(test)]
impl Surface {
    pub(crate) fn for_test(tools: serde_json::Value) -> Self {
        Self::from_bytes(tools.to_string().as_bytes()).expect("the tools of a test are readable")
    }
}
