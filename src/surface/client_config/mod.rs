//! The server lists of MCP clients: Claude Desktop, `.mcp.json`, Cursor, VS Code and Codex.

mod entry;
mod preview;

use std::path::{Path, PathBuf};

use self::entry::Entry;
use super::variables::read_env_file;
use super::{Reader, Surface};
use crate::base::document::child_pointer;
use crate::base::{About, Document, Error, Result, files, text};
use crate::transport::process::Launch;

impl Reader<'_> {
    pub(super) async fn read_client_config(
        &mut self,
        document: &Document,
        at: &str,
        path: &Path,
    ) -> Result<Vec<Surface>> {
        let entries = self.choose(document, at)?;
        let is_interactive = self.console.is_interactive();
        let heading = format!("{} would start or contact:", path.display());
        let previews = entries.iter().map(|(name, entry)| {
            text::inert(&format!("  {name}: {}", preview::of(entry, is_interactive)))
        });
        let preview = std::iter::once(heading).chain(previews).collect::<Vec<_>>().join("\n");
        if self.options.may_start_servers {
            self.console.note(preview);
        } else {
            self.console.say(preview);
            if !self.console.confirm("Go ahead?").await {
                return Err(Error::input("nothing was started, because it was not confirmed")
                    .fix("if you trust these, add --yes"));
            }
        }
        let mut parts = Vec::new();
        for (name, entry) in entries {
            let listed = self.list_entry(&entry, path).await;
            let mut part = listed.about(format!("server `{}`", text::clip(name, 80)))?;
            part.tools.retain(|tool| entry.offers(tool.name()));
            part.faults.iter_mut().for_each(|fault| fault.source = name.into());
            part.sources[0].name = name.into();
            parts.push(part);
        }
        Ok(parts)
    }

    /// The servers that `--server` names, or else all that are enabled.
    fn choose<'d>(&mut self, document: &'d Document, at: &str) -> Result<Vec<(&'d str, Entry)>> {
        let servers = document.value.pointer(at).and_then(|servers| servers.as_object());
        let names = servers.into_iter().flat_map(|servers| servers.keys()).map(String::as_str);
        let wanted = &self.options.servers;
        let mut chosen = Vec::new();
        for (name, value) in servers.into_iter().flatten() {
            let is_enabled = value["disabled"] != true && value["enabled"] != false;
            if wanted.contains(name) || (wanted.is_empty() && is_enabled) {
                let entry = Entry::read(value).map_err(|(cause, fix)| {
                    let cause = format!("server `{}` {cause}", text::clip(name, 80));
                    document.error_at(&child_pointer(at, name), cause).fix(fix)
                })?;
                self.servers_found.insert(name.clone());
                chosen.push((name.as_str(), entry));
            }
        }
        match wanted.first() {
            _ if !chosen.is_empty() => Ok(chosen),
            Some(name) => {
                Err(Error::input(format!("has no server `{name}`")).fix(text::suggest(name, names)))
            }
            None => Err(Error::input("has no enabled server").fix("name one with --server")),
        }
    }

    async fn list_entry(&mut self, entry: &Entry, config: &Path) -> Result<Surface> {
        let workspace = workspace_of(config);
        let variables = self.options.variables.over(editor_variables(&workspace));
        let mut expand = |template: &str| variables.expand(template, &mut self.secrets);
        if let Some(url) = &entry.url {
            // `remote` fills in the user's variables, and a URL has no use for the editor's.
            let remote = self.remote(url, entry.headers.clone())?;
            let listed = self.list_remote(&remote).await?;
            return listed.map_err(|failure| self.explain(failure).about(remote.host()));
        }
        let mut launch = Launch {
            program: expand(&entry.command)?,
            arguments: entry.arguments.iter().map(|it| expand(it)).collect::<Result<_>>()?,
            variables: Vec::new(),
            folder: Some(workspace.join(expand(&entry.folder)?)),
        };
        if let Some(file) = &entry.env_file {
            launch.variables = read_env_file(&workspace.join(expand(file)?))?;
        }
        for (name, value) in &entry.variables {
            launch.variables.push((name.clone(), expand(value)?));
        }
        self.list_child(launch).await
    }
}

/// The folder that a client would start its servers in.
fn workspace_of(config: &Path) -> PathBuf {
    let folder = files::folder_of(config);
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.into());
    let is_settings_folder =
        [".vscode", ".cursor", ".codex"].iter().any(|name| folder.ends_with(name));
    folder.parent().filter(|_| is_settings_folder).map_or(folder.clone(), Into::into)
}

fn editor_variables(workspace: &Path) -> impl Iterator<Item = (String, String)> {
    let known = [
        ("workspaceFolder", Some(workspace.as_os_str().to_owned())),
        ("workspaceFolderBasename", workspace.file_name().map(Into::into)),
        ("userHome", std::env::home_dir().map(Into::into)),
        ("pathSeparator", Some(std::path::MAIN_SEPARATOR_STR.into())),
    ];
    known
        .into_iter()
        .filter_map(|(name, value)| Some((name.into(), value?.to_string_lossy().into())))
}
