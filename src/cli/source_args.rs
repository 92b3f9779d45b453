//! The arguments that name a surface, which every command that reads one shares.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::base::{Console, Result, text};
use crate::jury::Config;
use crate::surface::{self, Filter, ReadOptions, Source, Surface, Variables, oauth};

#[derive(Clone, clap::Args)]
pub struct SourceArgs {
    /// Files, URLs, or - for standard input: MCP servers, listings and client configurations,
    /// OpenAPI documents, A2A cards, function lists, saved help. Several form one surface
    #[arg(value_name = "SOURCE", required_unless_present = "command", help_heading = None)]
    sources: Vec<String>,
    /// A stdio MCP server to start. It is only asked to list its tools
    #[arg(last = true, value_name = "COMMAND", help_heading = None)]
    command: Vec<String>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    credentials: Credentials,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Sources")]
struct Selection {
    /// Keep only tools whose name, operation id, path or 'METHOD path' matches
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    include: Vec<String>,
    /// Leave out tools that match
    #[arg(long, value_name = "GLOB", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Keep only operations and skills with this tag
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
    /// Take only this server from a client configuration [default: all that are enabled]
    #[arg(long, value_name = "NAME")]
    server: Vec<String>,
    /// Start a client configuration's servers, or a program's subcommands, without asking
    #[arg(long, short)]
    yes: bool,
    /// Let OpenAPI references lead to other hosts, and out of the project's folder
    #[arg(long)]
    allow_external_refs: bool,
    /// How long to wait for each answer of a server
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Credentials")]
struct Credentials {
    /// A header for a URL source; ${VAR} is filled in from the environment
    #[arg(long, short = 'H', value_name = "'NAME: VALUE'")]
    header: Vec<String>,
    /// A variable for stdio servers and for ${VAR}; NAME alone hands on its present value
    #[arg(long, short, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// A file of such variables
    #[arg(long, value_name = "FILE")]
    env_file: Vec<PathBuf>,
    /// Sign in afresh through a browser when the server asks for OAuth
    #[arg(long)]
    login: bool,
    /// A registered OAuth client. With TOOLJURY_OAUTH_CLIENT_SECRET set, it signs in without a browser
    #[arg(long, value_name = "ID")]
    oauth_client_id: Option<String>,
    /// The scopes to ask for, with spaces between [default: those that the server names]
    #[arg(long, value_name = "SCOPES")]
    oauth_scope: Option<String>,
    /// The issuer to accept, where the provider's metadata names another than the server does
    #[arg(long, value_name = "URL")]
    oauth_issuer: Option<String>,
    /// The port of a registered client's redirect, http://127.0.0.1:PORT/callback
    #[arg(long, value_name = "PORT")]
    oauth_port: Option<u16>,
}

/// For a command that has no jury, and still must not hand a server the judges' keys.
#[derive(clap::Args)]
pub struct JurylessSourceArgs {
    #[command(flatten)]
    source: SourceArgs,
    /// The judges' configuration, so that a server is not handed their keys
    #[arg(long, value_name = "FILE", help_heading = "Credentials")]
    judges: Option<PathBuf>,
}

impl JurylessSourceArgs {
    pub async fn read(self, console: &Console) -> Result<Surface> {
        self.source.read(&Config::load(self.judges.as_deref())?, console).await
    }

    pub async fn read_each(self, console: &Console) -> Result<Vec<Surface>> {
        self.source.read_each(&Config::load(self.judges.as_deref())?, console).await
    }

    pub fn options(&self) -> Result<ReadOptions> {
        self.source.options(&Config::load(self.judges.as_deref())?)
    }

    pub fn paths(&self) -> Vec<&Path> {
        self.source.paths()
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0, at most 86400")
}

/// Lets another argument stand in for the sources, or with `None` makes them optional.
/// `mut_arg` would move them behind the command.
pub fn sources_unless(other: Option<&'static str>) -> impl FnMut(clap::Arg) -> clap::Arg {
    move |arg| match other {
        _ if arg.get_id() != "sources" => arg,
        Some(other) => arg.required_unless_present(other),
        None => arg.required_unless_present(clap::builder::Resettable::Reset),
    }
}

impl SourceArgs {
    /// The sources, should they be files.
    pub fn paths(&self) -> Vec<&Path> {
        self.sources
            .iter()
            .map(Path::new)
            .chain(self.credentials.env_file.iter().map(PathBuf::as_path))
            .collect()
    }

    pub fn may_start_servers(&self) -> bool {
        self.selection.yes
    }

    /// The job's sources and settings, on top of these flags.
    pub fn for_job(&self, job: &super::scan::Job) -> Self {
        let mut own =
            Self { sources: job.sources.clone(), command: job.command.clone(), ..self.clone() };
        let (selection, credentials) = (&mut own.selection, &mut own.credentials);
        for (flags, more) in [
            (&mut selection.include, &job.include),
            (&mut selection.exclude, &job.exclude),
            (&mut selection.tag, &job.tag),
            (&mut selection.server, &job.server),
            (&mut credentials.header, &job.headers),
            (&mut credentials.env, &job.env),
        ] {
            flags.extend(more.iter().cloned());
        }
        own
    }

    /// Someone else's source, which gets none of these filters and credentials.
    pub fn for_other(&self, source: &str) -> Self {
        let Selection { yes, timeout, .. } = self.selection;
        let selection = Selection { yes, timeout, ..Selection::default() };
        Self {
            sources: vec![source.into()],
            command: Vec::new(),
            selection,
            credentials: Credentials::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty() && self.command.is_empty()
    }

    /// One surface for each source, instead of one of all.
    pub async fn read_each(self, config: &Config, console: &Console) -> Result<Vec<Surface>> {
        let named = self.sources.iter().map(|source| (vec![source.clone()], Vec::new()));
        let started = (!self.command.is_empty()).then(|| (Vec::new(), self.command.clone()));
        let mut surfaces = Vec::new();
        for (sources, command) in named.chain(started) {
            surfaces.push(Self { sources, command, ..self.clone() }.read(config, console).await?);
        }
        Ok(surfaces)
    }

    fn options(&self, config: &Config) -> Result<ReadOptions> {
        let Self { sources, command, selection, credentials } = self.clone();
        let mut variables =
            Variables::new(&credentials.env_file, &credentials.env, &config.key_variables())?;
        let client_secret =
            variables.get(oauth::SECRET_VARIABLE).filter(|secret| !secret.is_empty());
        variables.withhold(oauth::SECRET_VARIABLE);
        Ok(ReadOptions {
            sources,
            command,
            headers: credentials.header,
            variables,
            oauth: oauth::Options {
                client_id: credentials.oauth_client_id,
                client_secret,
                scope: credentials.oauth_scope,
                issuer: credentials.oauth_issuer,
                port: credentials.oauth_port.unwrap_or(0),
                login: credentials.login,
            },
            servers: selection.server,
            may_start_servers: selection.yes,
            may_follow_any_reference: selection.allow_external_refs,
            filter: Filter::new(&selection.include, &selection.exclude, &selection.tag)?,
            timeout: selection.timeout,
        })
    }

    pub async fn read(self, config: &Config, console: &Console) -> Result<Surface> {
        let surface = surface::read(&self.options(config)?, console).await?;
        let sources = Source::names(&surface.sources);
        console.note(format!("Read {} from {sources}", text::count(surface.tools.len(), "tool")));
        Ok(surface)
    }
}
