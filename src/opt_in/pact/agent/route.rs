//! How a pact says that its agent is reached.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::digest;
use crate::opt_in::pact::terms::SealedRoute;

/// One of `a2a`, `mcp`, `chat` and `command`. `${NAME}` in a URL, header or command is read from the environment.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Route {
    /// The URL of an A2A agent or its card, or the card's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub a2a: Option<String>,
    /// An MCP server's URL, or the command that starts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mcp: Option<Server>,
    /// The base URL of an OpenAI-compatible endpoint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chat: Option<String>,
    /// A program and its arguments. It reads a case from its input, and prints the reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<Vec<String>>,
    /// The MCP tool to call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// The tool's parameter that takes a case [default: a case is all the arguments, or else the only required one].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument: Option<String>,
    /// The model to ask the chat endpoint for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The chat's system prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    /// Each `Name: value`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub headers: Vec<String>,
    /// For a command, each `NAME=VALUE`, or `NAME` to hand on a judge's key.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub env: Vec<String>,
}

/// A URL, or a program and its arguments.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a URL, or a list of a program and its arguments")]
pub enum Server {
    Url(String),
    Command(Vec<String>),
}

impl Route {
    /// The program and arguments that it would start.
    pub fn program(&self) -> Option<&[String]> {
        match &self.mcp {
            Some(Server::Command(words)) => Some(words),
            _ => self.command.as_deref(),
        }
    }

    /// The error says what is wrong with it.
    pub fn sealed(&self) -> Result<SealedRoute, &'static str> {
        let kind = match (&self.a2a, &self.mcp, &self.chat, &self.command) {
            (Some(_), None, None, None) => "a2a",
            (None, Some(_), None, None) => "mcp",
            (None, None, Some(_), None) => "chat",
            (None, None, None, Some(_)) => "command",
            _ => return Err("a route has exactly one of a2a, mcp, chat and command"),
        };
        let (is_mcp, is_chat, program) = (kind == "mcp", kind == "chat", self.program());
        let flaws = [
            (
                self.tool.is_some() != is_mcp || (self.argument.is_some() && !is_mcp),
                "`mcp` needs a `tool`, and only it takes `tool` and `argument`",
            ),
            (
                self.model.is_some() != is_chat || (self.system.is_some() && !is_chat),
                "`chat` needs a `model`, and only it takes `model` and `system`",
            ),
            (program.is_some_and(<[_]>::is_empty), "the command is empty"),
            (
                if program.is_some() { !self.headers.is_empty() } else { !self.env.is_empty() },
                "`headers` are for a URL, and `env` for a command",
            ),
            (self.headers.iter().any(|it| !it.contains(':')), "write each header as 'Name: value'"),
        ];
        let flaw = flaws.into_iter().find_map(|(is_flawed, flaw)| is_flawed.then_some(flaw));
        flaw.map_or_else(|| Ok(SealedRoute { kind: kind.into(), hash: digest::of_json(self) }), Err)
    }
}
