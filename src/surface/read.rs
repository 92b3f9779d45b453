//! From what the user named to a surface.

use std::path::Path;
use std::time::Duration;

use super::mcp::{self, Launch};
use super::{Surface, listing};
use crate::console::Console;
use crate::document::Document;
use crate::error::{Error, Result};
use crate::secrets::Secrets;

pub struct ReadOptions {
    pub sources: Vec<String>,
    /// A stdio server's program and arguments; empty when there is none.
    pub command: Vec<String>,
    /// Variables that a server must not inherit.
    pub withheld: Vec<String>,
    pub timeout: Duration,
}

pub struct Reader<'a> {
    pub options: &'a ReadOptions,
    pub secrets: &'a mut Secrets,
    pub console: &'a Console,
}

impl Reader<'_> {
    pub async fn read(&mut self) -> Result<Surface> {
        let mut surface = match (&self.options.sources[..], &self.options.command[..]) {
            ([file], []) => listing::read(Document::read(Path::new(file))?)
                .and_then(Surface::checked)
                .map_err(|error| error.about(file))?,
            ([], [program, arguments @ ..]) => {
                let launch = Launch {
                    program: program.clone(),
                    arguments: arguments.to_vec(),
                    variables: Vec::new(),
                    folder: None,
                };
                mcp::list_stdio(&launch, &self.options.withheld, self.options.timeout, self.secrets)
                    .await
                    .and_then(Surface::checked)
                    .map_err(|error| error.about(launch.label()))?
            }
            _ => return Err(Error::input("name one source")),
        };
        for fault in &surface.faults {
            self.console.warn(format!("{}: {}", fault.source, fault.detail));
        }
        let names: Vec<String> = surface.tool_names().map(String::from).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        for tool in &mut surface.tools {
            self.secrets.scrub_json(&mut tool.json, &names);
        }
        Ok(surface)
    }
}
