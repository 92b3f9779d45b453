//! From what the user named to one surface that is safe to publish.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;

use super::command_line::{self, help_text};
use super::detect::{self, Kind};
use super::openapi::{self, Home};
use super::url::Found;
use super::{Filter, Surface, Tool, Variables, check_tool_count, mcp, merge, oauth};
use crate::base::json_schema::visit_mut;
use crate::base::secrets::{REDACTED, reads_as_setting};
use crate::base::{About, Console, Document, Error, Result, Secrets, document, files, text};
use crate::transport::process::Launch;
use crate::transport::remote::Remote;

const MOST_HELP_BYTES: usize = 2 << 20;

pub struct ReadOptions {
    /// Files, URLs and `-`.
    pub sources: Vec<String>,
    /// A stdio server's program and arguments; empty when there is none.
    pub command: Vec<String>,
    /// Each `Name: value`, with variables still to be filled in.
    pub headers: Vec<String>,
    pub variables: Variables,
    pub oauth: oauth::Options,
    /// The servers to take from a client configuration; all when it is empty.
    pub servers: Vec<String>,
    pub may_start_servers: bool,
    pub may_follow_any_reference: bool,
    pub filter: Filter,
    pub timeout: Duration,
}

pub struct Reader<'a> {
    pub(super) options: &'a ReadOptions,
    pub(super) console: &'a Console,
    pub(super) secrets: Secrets,
    /// Those of `--server` that some configuration has had.
    pub(super) servers_found: HashSet<String>,
    /// The host that `--header` went to.
    header_origin: Option<url::Origin>,
}

pub async fn read(options: &ReadOptions, console: &Console) -> Result<Surface> {
    let mut reader = Reader::new(options, console);
    let mut parts = Vec::new();
    for source in &options.sources {
        parts.extend(reader.read_source(source).await?);
    }
    if let [program, arguments @ ..] = &options.command[..] {
        let (program, arguments) = (program.clone(), arguments.to_vec());
        let launch = Launch { program, arguments, variables: Vec::new(), folder: None };
        let label = launch.label();
        parts.push(reader.list_child(launch).await.about(label)?);
    }
    if let Some(name) = options.servers.iter().find(|name| !reader.servers_found.contains(*name)) {
        return Err(Error::input(format!(
            "no client configuration among the sources has a server `{name}`"
        )));
    }
    if !options.headers.is_empty() && reader.header_origin.is_none() {
        console.warn("--header was not used: no source is a URL (a stdio server takes --env)");
    }
    reader.finish(parts)
}

/// A file that someone else has named. It opens nothing outside `root`, no connection and no process.
pub async fn read_within(root: &Path, path: &Path) -> Result<Surface> {
    let document = Document::read(path)?;
    let surface = match detect::kind_of(&document.value)? {
        Kind::OpenApi => {
            let (reach, all) = (openapi::Reach::within(root, path), Filter::new(&[], &[], &[])?);
            openapi::read(document, &reach, &all, &Secrets::default()).await?
        }
        Kind::ClientConfig(_) => {
            let cause = "is an MCP client's configuration, and no command in it is started";
            return Err(Error::input(cause).fix("name a saved listing"));
        }
        kind => Surface::from_document(document, kind)?,
    };
    surface.check_not_empty().and(check_tool_count(surface.tools.len())).map(|()| surface)
}

/// One that starts with a variable is taken for a URL too.
pub fn is_url(source: &str) -> bool {
    source.contains("://") || source.starts_with("${")
}

/// Filters and checks tools that were not read from a source.
pub fn finish(part: Surface, options: &ReadOptions, console: &Console) -> Result<Surface> {
    Reader::new(options, console).finish(vec![part])
}

impl<'a> Reader<'a> {
    fn new(options: &'a ReadOptions, console: &'a Console) -> Self {
        let (secrets, servers_found) = (Secrets::default(), HashSet::new());
        Self { options, console, secrets, servers_found, header_origin: None }
    }

    /// Saved help may parse as YAML, so it is told from a document by being no kind of surface.
    async fn read_bytes(
        &mut self,
        name: String,
        bytes: Vec<u8>,
        path: &Path,
    ) -> Result<Vec<Surface>> {
        let help = (bytes.len() < MOST_HELP_BYTES && !is_named_as_data(path))
            .then(|| document::decode(bytes.clone()).ok())
            .flatten()
            .filter(|text| help_text::is_help(text));
        let document = Document::parse(name.clone(), bytes);
        let is_surface = || document.as_ref().is_ok_and(|it| detect::kind_of(&it.value).is_ok());
        match help.filter(|_| !is_surface()) {
            Some(text) => Ok(vec![command_line::of_text(name, &text)]),
            None => self.read_document(document?, Home::File(path)).await,
        }
    }

    async fn read_source(&mut self, source: &str) -> Result<Vec<Surface>> {
        if is_url(source) {
            let remote = self.remote(source, Vec::new())?;
            let read = async {
                match self.explore(&remote).await? {
                    Found::Listing(surface) => Ok(vec![*surface]),
                    Found::Document(document, url) => {
                        self.read_document(document, Home::Web(&remote, url)).await
                    }
                }
            };
            let read = read.await;
            return read.map_err(|error| {
                Error { cause: self.secrets.scrub_distinctive(&error.cause), ..error }
                    .about(remote.host())
            });
        }
        if source == "-" {
            let bytes = tokio::task::spawn_blocking(|| files::read_stream(std::io::stdin())).await;
            let bytes = bytes.unwrap_or_else(|crash| std::panic::resume_unwind(crash.into_panic()));
            let read = async { self.read_bytes("stdin".into(), bytes?, Path::new("stdin")).await };
            return read.await.about("standard input");
        }
        let path = Path::new(source);
        if !path.exists() && source.contains(['?', '@', ' ']) {
            // Likely a URL without its scheme or a quoted command line, and so not to be repeated.
            return Err(Error::input("a source is not a file that exists")
                .fix("a URL starts with https://, and a server's command goes after --"));
        }
        self.read_bytes(files::publishable_name(path), files::read(path)?, path).await.about(source)
    }

    async fn read_document(&mut self, document: Document, home: Home<'_>) -> Result<Vec<Surface>> {
        match (detect::kind_of(&document.value)?, home) {
            (Kind::OpenApi, home) => {
                let ReadOptions { filter, may_follow_any_reference, timeout, .. } = self.options;
                let reach = openapi::Reach::new(home, *may_follow_any_reference, *timeout);
                Ok(vec![openapi::read(document, &reach, filter, &self.secrets).await?])
            }
            (Kind::ClientConfig(at), Home::File(path)) => {
                self.read_client_config(&document, at, path).await
            }
            (kind, _) => Ok(vec![Surface::from_document(document, kind)?]),
        }
    }

    /// `headers` are the source's own; `--header` is added to them.
    pub(super) fn remote(
        &mut self,
        url: &str,
        mut headers: Vec<(String, String)>,
    ) -> Result<Remote> {
        for header in &self.options.headers {
            let malformed =
                || Error::input("a --header has no colon").fix("write --header 'Name: value'");
            let (name, value) = header.split_once(':').ok_or_else(malformed)?;
            headers.push((name.into(), value.into()));
        }
        for (_, value) in &mut headers {
            *value = self.options.variables.expand(value.trim(), &mut self.secrets)?;
        }
        let url = self.options.variables.expand(url, &mut self.secrets)?;
        let remote = Remote::new(&url, &headers, self.options.timeout, &mut self.secrets)?;
        let origin = remote.url.origin();
        if !self.options.headers.is_empty()
            && *self.header_origin.get_or_insert(origin.clone()) != origin
        {
            return Err(Error::input(format!("--header would also go to a second host, {}", remote.host()))
                .fix("give each server its own headers in a client configuration, or save snapshots with `surface`"));
        }
        Ok(remote)
    }

    pub(super) async fn list_child(&mut self, mut launch: Launch) -> Result<Surface> {
        launch.variables.extend(self.options.variables.for_server());
        let ReadOptions { variables, timeout, .. } = self.options;
        mcp::list_stdio(&launch, variables.withheld(), *timeout, &mut self.secrets).await
    }

    fn finish(&self, mut parts: Vec<Surface>) -> Result<Surface> {
        let filter = &self.options.filter;
        let is_alone = parts.len() == 1;
        for part in &mut parts {
            self.scrub(part)?;
            let name = part.sources[0].name.clone();
            match part.check_not_empty() {
                Err(error) if is_alone && !filter.is_set() => return Err(error.about(name)),
                Err(error) if !filter.is_set() => {
                    self.console.warn(format!("{name}: {}", error.cause))
                }
                _ => part.tools.retain(|tool| filter.admits(tool)),
            }
            if !part.faults.is_empty() {
                self.console.warn(format!("{name}: {}", summary(part)));
            }
        }
        let surface = merge::merge(parts);
        if surface.tools.is_empty() && filter.is_set() {
            return Err(Error::input("--include, --exclude and --tag leave no tool")
                .fix("`tooljury surface` without them shows the names and tags"));
        }
        surface.check_not_empty().and(check_tool_count(surface.tools.len())).map(|()| surface)
    }

    /// Before anything is hashed, so that a report neither holds a secret nor depends on one.
    fn scrub(&self, part: &mut Surface) -> Result<()> {
        let terms = if self.secrets.is_empty() {
            Vec::new()
        } else {
            part.tools.iter().flat_map(terms).collect()
        };
        self.check_terms(part.tool_names().chain(terms.iter().map(String::as_str)))?;
        let settings = terms.into_iter().filter(|term| reads_as_setting(term)).unique();
        let names = Vec::from_iter(part.tool_names().map(String::from).chain(settings));
        let mut scrubber = self.secrets.for_listing(&names);
        part.tools.iter_mut().for_each(|tool| scrubber.json(&mut tool.json));
        part.instructions = scrubber.text(&part.instructions);
        let source = &mut part.sources[0];
        let faults =
            part.faults.iter_mut().flat_map(|fault| [&mut fault.source, &mut fault.detail]);
        let texts = [Some(&mut source.name), source.version.as_mut(), source.revision.as_mut()];
        for text in texts.into_iter().flatten().chain(faults) {
            *text = scrubber.text(text);
        }
        let found = scrubber.into_origins();
        if !found.is_empty() {
            let name = &part.sources[0].name;
            self.console.warn(format!(
                "{name}: its listing repeats {}, which was replaced by {REDACTED}. The changed listing is what is scored",
                text::list(found)
            ));
        }
        Ok(())
    }

    /// A password that is an ordinary word may be in a name by chance. To replace it would break the tool, and to keep it might leak it.
    fn check_terms<'t>(&self, terms: impl Iterator<Item = &'t str>) -> Result<()> {
        let mut scrubber = self.secrets.ordinary_credentials();
        terms.for_each(|term| drop(scrubber.text(term)));
        let Some(origin) = scrubber.into_origins().pop_first() else { return Ok(()) };
        Err(Error::input(format!(
            "{origin} is a credential, and also a word in the names or choices of the listing"
        ))
        .fix("give it another value for this run; listing the tools seldom needs the real one"))
    }
}

/// The choices, bounds and required names of a tool's schema.
fn terms(tool: &Tool) -> Vec<String> {
    let mut found = Vec::new();
    visit_mut(&mut tool.input_schema().clone(), "", &mut |_, schema| {
        let lists = ["enum", "required"].into_iter().filter_map(|keyword| schema.get(keyword));
        let bounds = schema
            .iter()
            .filter(|(keyword, _)| keyword.starts_with("max") || keyword.starts_with("min"))
            .map(|(_, it)| it);
        found.extend(lists.flat_map(document::items).chain(bounds).map(document::as_text));
    });
    found
}

fn is_named_as_data(path: &Path) -> bool {
    path.extension().is_some_and(|it| {
        ["json", "yaml", "yml", "toml"].iter().any(|known| it.eq_ignore_ascii_case(known))
    })
}

fn summary(part: &Surface) -> String {
    const SHOWN: usize = 3;
    let details: Vec<_> =
        part.faults.iter().take(SHOWN).map(|fault| text::inert(&fault.detail)).collect();
    match part.faults.len().saturating_sub(SHOWN) {
        0 => details.join("; "),
        more => format!("{}; and {more} more", details.join("; ")),
    }
}
