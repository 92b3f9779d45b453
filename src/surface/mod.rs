//! Readers for every kind of source. All of them end in one [`Surface`].

mod listing;
mod mcp;
mod read;
mod source;
mod tool;

use std::collections::HashSet;

pub use read::{ReadOptions, Reader};
pub use source::{Fault, FaultKind, Source, SourceKind};
pub use tool::{Location, Tool};

use crate::digest;
use crate::document::Document;
use crate::error::{Error, Result};

/// The most tools in one surface.
const MAX_TOOLS: usize = 20_000;

/// The tools that an agent is offered, as they were declared.
#[derive(Clone, Debug)]
pub struct Surface {
    pub(crate) tools: Vec<Tool>,
    pub(crate) sources: Vec<Source>,
    pub(crate) faults: Vec<Fault>,
}

impl Surface {
    /// Reads a saved tool list. It opens no file and no connection, and starts no process.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        listing::read(Document::parse("input".into(), bytes.to_vec())?)?.checked()
    }

    /// SHA-256 over the RFC 8785 form of the tools, in hexadecimal.
    pub fn hash(&self) -> String {
        digest::of_json(&self.tools)
    }

    /// The names of the tools, in the order of their declaration.
    pub fn tool_names(&self) -> impl Iterator<Item = &str> {
        self.tools.iter().map(Tool::name)
    }

    /// The tools that a call can reach: of several with one name, only the first.
    pub(crate) fn callable(&self) -> Vec<&Tool> {
        let mut seen = HashSet::new();
        self.tools.iter().filter(|tool| seen.insert(tool.name())).collect()
    }

    fn of(source: Source) -> Self {
        Self { tools: Vec::new(), sources: vec![source], faults: Vec::new() }
    }

    fn fault(&mut self, kind: FaultKind, detail: String, location: Option<Location>) {
        self.faults.push(Fault { source: self.sources[0].name.clone(), kind, detail, location });
    }

    fn checked(self) -> Result<Self> {
        if self.tools.is_empty() {
            let cause = match self.faults.iter().find(|fault| fault.kind == FaultKind::BadEntry) {
                Some(fault) => format!("declares no usable tool: {}", fault.detail),
                None => "declares no tools, so there is nothing to score".into(),
            };
            return Err(Error::input(cause)
                .fix("some servers list their tools only when they have credentials or settings"));
        }
        check_tool_count(self.tools.len())?;
        Ok(self)
    }
}

fn check_tool_count(tools: usize) -> Result<()> {
    if tools > MAX_TOOLS {
        return Err(Error::input(format!("declares more than the limit of {MAX_TOOLS} tools"))
            .fix("split it; no agent is offered that many at once"));
    }
    Ok(())
}

#[cfg(test)]
impl Surface {
    pub(crate) fn for_test(tools: serde_json::Value) -> Self {
        Self::from_bytes(tools.to_string().as_bytes()).expect("the tools of a test are readable")
    }
}
