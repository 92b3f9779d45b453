//! One server of a client configuration, with its variables not yet filled in.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::base::{document, placeholders};

#[derive(Default)]
pub struct Entry {
    /// Set for a remote server, which then has no command.
    pub url: Option<String>,
    pub headers: Vec<(String, String)>,
    pub command: String,
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
    pub env_file: Option<String>,
    pub folder: String,
    pub workspace: PathBuf,
    enabled_tools: Option<Vec<String>>,
    disabled_tools: Vec<String>,
}

/// A cause and a fix. Neither quotes a value, which may be a secret.
type Fault = (String, &'static str);

impl Entry {
    pub fn read(server: &Value, workspace: &Path) -> Result<Self, Fault> {
        if server.to_string().contains("{file:") {
            return Err((
                "takes a value from a file, which tooljury does not do".into(),
                "write a variable in its place",
            ));
        }
        let text = |field: &str| server[field].as_str().map(String::from);
        let placeholder = |name: &str| format!("${{{name}}}");
        let mut entry = Self {
            url: ["url", "serverUrl", "httpUrl"]
                .into_iter()
                .find_map(text)
                .filter(|_| server["command"].is_null()),
            headers: [pairs(server, "headers")?, pairs(server, "http_headers")?].concat(),
            command: text("command").unwrap_or_default(),
            arguments: list(server, "args")?.unwrap_or_default(),
            variables: pairs(server, "env")?,
            workspace: workspace.into(),
            env_file: text("envFile"),
            folder: text("cwd").unwrap_or_default(),
            enabled_tools: first_list(server, &["enabled_tools", "includeTools", "enabledTools"])?
                .or_else(|| list(server, "tools").ok()?),
            disabled_tools: first_list(
                server,
                &["disabled_tools", "excludeTools", "disabledTools"],
            )?
            .unwrap_or_default(),
        };
        if entry.url.is_none() && entry.command.is_empty() {
            let cause = "has neither a `command` nor a `url`";
            return Err((cause.into(), "give one of them, as a string"));
        }
        // Codex names variables where the others write placeholders.
        let bearer = text("bearer_token_env_var")
            .map(|name| ("Authorization".into(), format!("Bearer {}", placeholder(&name))));
        let named = pairs(server, "env_http_headers")?
            .into_iter()
            .map(|(header, name)| (header, placeholder(&name)));
        entry.headers.extend(named.chain(bearer));
        for variable in document::items(&server["env_vars"]) {
            if let Some(name) = variable.as_str().or(variable["name"].as_str()) {
                entry.variables.push((name.into(), placeholder(&format!("{name}:-"))));
            }
        }
        Ok(entry)
    }

    /// Whether the client would put this tool before its agent.
    pub fn offers(&self, tool: &str) -> bool {
        let holds = |names: &Vec<String>| {
            names.iter().any(|name| {
                name.strip_suffix('*').map_or(name == tool, |start| tool.starts_with(start))
            })
        };
        self.enabled_tools.as_ref().is_none_or(holds) && !holds(&self.disabled_tools)
    }

    /// The user's variables that this server would be handed by name.
    pub fn reads(&self) -> indexmap::IndexSet<&str> {
        let values = self.headers.iter().chain(&self.variables).map(|(_, value)| value);
        let templates = values.chain(&self.url).chain([&self.command]).chain(&self.arguments);
        templates.flat_map(|template| placeholders::names_in(template)).collect()
    }
}

/// People leave the quotes off a port or a flag.
fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn list(server: &Value, field: &str) -> Result<Option<Vec<String>>, Fault> {
    let items = server[field].as_array().and_then(|items| items.iter().map(scalar).collect());
    if items.is_none() && !server[field].is_null() {
        let cause = format!("has `{field}` that is not a list of strings");
        return Err((cause, "write it as [\"one\", \"two\"]"));
    }
    Ok(items)
}

/// Each client has its own name for the field.
fn first_list(server: &Value, fields: &[&str]) -> Result<Option<Vec<String>>, Fault> {
    fields.iter().find_map(|field| list(server, field).transpose()).transpose()
}

fn pairs(server: &Value, field: &str) -> Result<Vec<(String, String)>, Fault> {
    if server[field].is_null() {
        return Ok(Vec::new());
    }
    let fields =
        server[field].as_object().map(|fields| fields.iter().filter(|(_, value)| !value.is_null()));
    let pairs = fields.and_then(|fields| {
        fields.map(|(name, value)| Some((name.clone(), scalar(value)?))).collect()
    });
    pairs.ok_or_else(|| {
        let cause = format!("has `{field}` that does not map names to strings");
        (cause, "write it as {\"NAME\": \"value\"}")
    })
}
