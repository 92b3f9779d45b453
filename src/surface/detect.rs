//! Telling what kind of source a document is from its content.

use serde_json::Value;

use crate::base::document::{fields, items};
use crate::base::{Error, Result, text};

#[derive(Debug, PartialEq)]
pub enum Kind {
    /// MCP tools or function declarations, in the array or single entry at this pointer.
    ToolList(String),
    /// Written by tooljury, so already in its final form.
    Snapshot(&'static str),
    OpenApi,
    /// An A2A agent card at this pointer.
    AgentCard(&'static str),
    /// An MCP client's servers, at this pointer.
    ClientConfig(&'static str),
}

/// Version 2 adds `instructions`. A snapshot without them is saved as version 1.
pub const SNAPSHOT_VERSION: u64 = 2;

/// Where request bodies and listings keep their tools.
pub const LIST_FIELDS: [&str; 8] = [
    "/tools",
    "/functions",
    "/functionDeclarations",
    "/function_declarations",
    "/toolConfig/tools",
    "/tools/functionDeclarations",
    "/tools/function_declarations",
    "/config/tools",
];
const SERVER_FIELDS: [&str; 4] = ["/mcpServers", "/servers", "/mcp/servers", "/mcp_servers"];
/// Where some clients keep their servers, and other programs something else.
const POSSIBLE_SERVER_FIELDS: [&str; 8] = [
    "/mcpServers",
    "/mcp",
    "/context_servers",
    "/amp.mcpServers",
    "/extensions",
    "/customizations/vscode/mcp/servers",
    "/settings/mcp/servers",
    "",
];

pub fn kind_of(value: &Value) -> Result<Kind> {
    let has = |field: &str| value.get(field).is_some();
    if let Some(version) = value["snapshot_version"].as_u64() {
        return match version {
            ..=SNAPSHOT_VERSION => Ok(Kind::Snapshot("/tools")),
            _ => {
                Err(Error::input(format!("is a snapshot of version {version}"))
                    .fix("upgrade tooljury"))
            }
        };
    }
    if value["kind"] == "agent-tool-report" {
        return Ok(Kind::Snapshot("/surface/tools"));
    }
    if has("openapi") || has("swagger") {
        return Ok(Kind::OpenApi);
    }
    for envelope in ["", "/result"] {
        let is_list = |at: &String| value.pointer(at).is_some_and(Value::is_array);
        let fields = LIST_FIELDS.into_iter().chain([""]).map(|field| format!("{envelope}{field}"));
        if let Some(at) = fields.into_iter().find(is_list) {
            return Ok(Kind::ToolList(at));
        }
        if is_list(&format!("{envelope}/skills")) {
            return Ok(Kind::AgentCard(envelope));
        }
    }
    if let Some(at) =
        SERVER_FIELDS.into_iter().find(|at| value.pointer(at).is_some_and(Value::is_object))
    {
        return Ok(Kind::ClientConfig(at));
    }
    if has("function")
        || (has("name") && ["inputSchema", "input_schema", "parameters"].into_iter().any(has))
    {
        return Ok(Kind::ToolList(String::new()));
    }
    let is_server = |it: &Value| {
        ["command", "cmd", "url", "serverUrl", "httpUrl", "uri"]
            .iter()
            .any(|field| it.get(field).is_some())
    };
    let holds_one = |it: &Value| fields(it).map(|(_, it)| it).chain(items(it)).any(is_server);
    let has_projects = fields(&value["projects"]).any(|(_, it)| it["mcpServers"].is_object());
    let at = POSSIBLE_SERVER_FIELDS
        .into_iter()
        .filter(|_| !has("paths"))
        .find(|at| value.pointer(at).is_some_and(holds_one));
    has_projects
        .then_some("/mcpServers")
        .or(at)
        .map(Kind::ClientConfig)
        .ok_or_else(|| unknown(value))
}

fn unknown(value: &Value) -> Error {
    let has = |field: &str| value.get(field).is_some();
    let convert = "convert it to OpenAPI 2.0 or later";
    let (cause, fix) = match value {
        _ if has("error") => {
            ("holds an error, not a list of tools".into(), "save the listing again")
        }
        _ if has("swaggerVersion") => ("is a Swagger 1 document".into(), convert),
        _ if value["info"].get("_postman_id").is_some() => {
            ("is a Postman collection".into(), convert)
        }
        _ if has("asyncapi") => {
            ("is an AsyncAPI document".into(), "it declares messages, not tools")
        }
        _ if has("paths") => {
            ("has `paths` but no version".into(), "add a line such as `openapi: 3.1.0`")
        }
        _ if has("tools") => {
            ("has `tools`, but not as a list".into(), "write \"tools\": [{\"name\": ...}]")
        }
        _ if has("tasks") => {
            ("is a suite of tasks".into(), "give it to --suite, and name the tools' source")
        }
        _ => {
            let keys = value
                .as_object()
                .map(|fields| format!(" (its fields are {})", text::list(fields.keys())));
            let kinds = "give an MCP listing, an OpenAPI document, an A2A card, a list of functions, a program's help or an MCP client's configuration";
            (format!("is not a tool surface{}", keys.unwrap_or_default()), kinds)
        }
    };
    Error::input(cause).fix(fix)
}
