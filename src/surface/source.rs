//! What a report says about where its tools came from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Location;

/// One file or server that tools were read from.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    /// A relative file name, a host, or the name that a server or a client configuration gives it.
    pub name: String,
    /// How the tools were declared.
    pub kind: SourceKind,
    /// The version that the server or the document gives for itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The revision of the protocol or format, such as `2025-11-25` for MCP.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
}

/// How a source declares its tools.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SourceKind {
    /// A saved MCP `tools/list` answer.
    McpListing,
    /// A live MCP server, over standard input and output.
    McpStdio,
    /// A live MCP server, over Streamable HTTP.
    McpHttp,
    /// A live MCP server, over the HTTP+SSE transport of 2024-11-05.
    McpSse,
    /// An OpenAPI document.
    Openapi,
    /// An A2A agent card.
    AgentCard,
    /// Function declarations for a model provider.
    Functions,
    /// A command-line program's help.
    CommandHelp,
    /// The output of `tooljury surface`, or the surface of a report.
    Snapshot,
}

/// Something that a source did wrong, and that the reader worked around.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Fault {
    /// The name of the source.
    pub source: String,
    /// What sort of fault it is.
    pub kind: FaultKind,
    /// What happened.
    pub detail: String,
    /// Where it stands, when the source is a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

/// The sorts of fault that a reader works around.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FaultKind {
    /// An entry of the list is not a tool, and was left out.
    BadEntry,
    /// The server broke the protocol in a way that did not lose a tool.
    Protocol,
}

impl Source {
    pub fn names(sources: &[Self]) -> String {
        crate::base::text::list(sources.iter().map(|source| &source.name))
    }

    pub(super) fn new(name: impl Into<String>, kind: SourceKind) -> Self {
        Self { name: name.into(), kind, version: None, revision: None }
    }
}
