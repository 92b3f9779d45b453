//! The server lists of MCP clients.

mod dialect;
mod entry;
mod preview;

use std::path::Path;

use self::entry::Entry;
use super::{Reader, Surface, env_file};
use crate::base::{About, Document, Error, Result, text};
use crate::transport::process::Launch;

impl Reader<'_> {
    pub(super) async fn read_client_config(
        &mut self,
        document: &Document,
        at: &str,
        path: &Path,
    ) -> Result<Vec<Surface>> {
        let entries = self.choose(document, at, path)?;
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
            let listed = self.list_entry(&entry).await;
            let mut part = listed.about(format!("server `{}`", text::clip(&name, 80)))?;
            part.tools.retain(|tool| entry.offers(tool.name()));
            part.faults.iter_mut().for_each(|fault| fault.source.clone_from(&name));
            part.sources[0].name = name;
            parts.push(part);
        }
        Ok(parts)
    }

    /// The servers that `--server` names, or else all that are enabled.
    fn choose(
        &mut self,
        document: &Document,
        at: &str,
        path: &Path,
    ) -> Result<Vec<(String, Entry)>> {
        let (servers, wanted) =
            (dialect::servers(&document.value, at, path), &self.options.servers);
        let (names, mut chosen) = (servers.keys().map(String::as_str), Vec::new());
        for (name, server) in &servers {
            if wanted.contains(name) || (wanted.is_empty() && server.is_enabled) {
                let entry =
                    Entry::read(&server.value, &server.workspace).map_err(|(cause, fix)| {
                        let cause = format!("server `{}` {cause}", text::clip(name, 80));
                        document.error_at(&server.pointer, cause).fix(fix)
                    })?;
                self.servers_found.insert(name.clone());
                chosen.push((name.clone(), entry));
            }
        }
        match wanted.first() {
            _ if !chosen.is_empty() => Ok(chosen),
            Some(name) => {
                Err(Error::input(format!("has no server `{name}`")).fix(text::suggest(name, names)))
            }
            None => Err(Error::input("has no enabled server")
                .fix("name one with --server, or run this in the project whose servers you mean")),
        }
    }

    async fn list_entry(&mut self, entry: &Entry) -> Result<Surface> {
        let workspace = &entry.workspace;
        let variables = self.options.variables.over(editor_variables(workspace));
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
            launch.variables = env_file::read(&workspace.join(expand(file)?))?;
        }
        for (name, value) in &entry.variables {
            launch.variables.push((name.clone(), expand(value)?));
        }
        self.list_child(launch).await
    }
}

fn editor_variables(workspace: &Path) -> impl Iterator<Item = (String, String)> {
    let known = [
        ("workspaceFolder", Some(workspace.as_os_str().to_owned())),
        ("CLAUDE_PROJECT_DIR", Some(workspace.into())),
        ("CLAUDE_PLUGIN_ROOT", Some(workspace.into())),
        ("extensionPath", Some(workspace.into())),
        ("workspaceFolderBasename", workspace.file_name().map(Into::into)),
        ("userHome", std::env::home_dir().map(Into::into)),
        ("pathSeparator", Some(std::path::MAIN_SEPARATOR_STR.into())),
    ];
    known
        .into_iter()
        .filter_map(|(name, value)| Some((name.into(), value?.to_string_lossy().into())))
}
