//! What differs between clients: where their servers stand, how they write them, and where they start them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;
use serde_json::{Value, json};

use crate::base::document::{child_pointer, fields, items};
use crate::base::files;

/// Folders in a project that hold a client's settings.
const SETTINGS_FOLDERS: [&str; 14] = [
    ".vscode",
    ".cursor",
    ".codex",
    ".gemini",
    ".qwen",
    ".zed",
    ".roo",
    ".amazonq",
    ".amp",
    ".opencode",
    ".devcontainer",
    ".continue",
    ".continue/mcpServers",
    ".kiro/settings",
];
/// The clients that also fill in `$NAME`.
const WITH_BARE_VARIABLES: [&str; 3] = [".gemini", ".qwen", ".copilot"];

static BARE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$([A-Za-z_]\w*)").expect("the pattern is fixed"));
static OPENCODES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$?\{env:(\w+)\}").expect("the pattern is fixed"));

pub struct Server {
    pub pointer: String,
    /// With the keys and placeholders of `.mcp.json`.
    pub value: Value,
    pub is_enabled: bool,
    /// Where the client would start it.
    pub workspace: PathBuf,
}

/// By name. Those of Claude Code's entry for the working folder replace the general ones.
pub fn servers(config: &Value, at: &str, path: &Path) -> IndexMap<String, Server> {
    let here = std::env::current_dir().unwrap_or_default();
    let around = fields(&config["projects"]).filter(|(folder, _)| {
        Path::new(folder).canonicalize().is_ok_and(|it| here.starts_with(it))
    });
    let project = around.max_by_key(|(folder, _)| folder.len());
    let workspace = project.map_or_else(|| workspace_of(path), |(folder, _)| folder.into());
    let own = project.map(|(folder, _)| child_pointer("/projects", folder) + "/mcpServers");
    let switched_off = [&config["mcp"]["excluded"]]
        .into_iter()
        .chain(project.map(|(_, it)| &it["disabledMcpServers"]));
    let switched_off = Vec::from_iter(switched_off.flat_map(items));

    let mut found = IndexMap::new();
    for at in [at.to_owned()].into_iter().chain(own) {
        let all = config.pointer(&at).unwrap_or(&Value::Null);
        let listed = items(all).zip(0..).map(|(it, index)| {
            (
                it["name"].as_str().map_or(format!("{index}"), Into::into),
                format!("{at}/{index}"),
                it,
            )
        });
        let named = fields(all).filter(|(_, it)| !at.is_empty() || it.is_object());
        for (name, pointer, value) in
            named.map(|(name, it)| (name.to_string(), child_pointer(&at, name), it)).chain(listed)
        {
            // Zed's extensions, Goose's own and opencode's switches are started by the client alone.
            let is_foreign = ["/context_servers", "/extensions", "/mcp"].contains(&&*at)
                && ["command", "cmd", "url", "uri"].iter().all(|it| value.get(it).is_none());
            let is_enabled = value["disabled"] != true
                && value["enabled"] != false
                && !is_foreign
                && !switched_off.contains(&&json!(name))
                && config["mcp"]["allowed"].as_array().is_none_or(|it| it.contains(&json!(name)));
            let mut value = with_usual_keys(value.clone());
            if at == "/mcp" {
                respell(&mut value, &OPENCODES, "$${$1:-}");
                let patterns = fields(&config["tools"]).filter(|(_, is_on)| **is_on == false);
                let prefix = format!("{name}_");
                let own = patterns.filter_map(|(it, _)| {
                    it.strip_prefix(&prefix).or((*it == format!("{name}*")).then_some("*"))
                });
                value
                    .as_object_mut()
                    .and_then(|it| it.insert("disabledTools".into(), own.collect()));
            } else if WITH_BARE_VARIABLES.iter().any(|it| files::folder_of(path).ends_with(it)) {
                respell(&mut value, &BARE, "$${$1:-$$$1}");
            }
            found.insert(name, Server { pointer, value, is_enabled, workspace: workspace.clone() });
        }
    }
    found
}

fn with_usual_keys(mut server: Value) -> Value {
    let Some(keys) = server.as_object_mut() else { return server };
    for (own, usual) in [
        ("environment", "env"),
        ("envs", "env"),
        ("cmd", "command"),
        ("uri", "url"),
        ("env_keys", "env_vars"),
    ] {
        keys.remove(own).and_then(|value| keys.insert(usual.into(), value));
    }
    let parts = match keys.get("command") {
        Some(Value::Array(words)) if !words.is_empty() => {
            json!({"command": words[0], "args": words[1..]})
        }
        Some(older @ Value::Object(_)) => {
            json!({"command": older["path"], "args": older["args"], "env": older["env"]})
        }
        _ => json!({}),
    };
    keys.extend(fields(&parts).map(|(key, value)| (key.to_string(), value.clone())));
    server
}

fn respell(value: &mut Value, placeholder: &Regex, usual: &str) {
    match value {
        Value::String(text) => *text = placeholder.replace_all(text, usual).into(),
        Value::Array(all) => all.iter_mut().for_each(|it| respell(it, placeholder, usual)),
        Value::Object(all) => all.values_mut().for_each(|it| respell(it, placeholder, usual)),
        _ => {}
    }
}

fn workspace_of(config: &Path) -> PathBuf {
    let folder = files::folder_of(config);
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.into());
    let settings = SETTINGS_FOLDERS.iter().find(|name| folder.ends_with(name));
    let levels = settings.map_or(0, |name| name.split('/').count());
    folder.ancestors().nth(levels).unwrap_or(&folder).into()
}
