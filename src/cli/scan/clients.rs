//! `scan --client` and `--beside`, and one table for several clients.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Args;
use crate::base::{Console, Error, Exit, Result, files, text};
use crate::cli::source_args::SourceArgs;
use crate::cli::{gate, output};
use crate::jury::Config;
use crate::render::setting;
use crate::scan::Tasks;
use crate::surface::Surface;
use crate::surface::client::Profile;

/// In a list of clients, the tools as they are declared.
const NO_CLIENT: &str = "none";

#[derive(clap::Args)]
#[command(next_help_heading = "Clients")]
pub struct ClientArgs {
    /// Show judges what this client would: claude-code, codex, vscode, gemini-cli, copilot, opencode, tool-search, none, or a profile's file. Several give one table
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    client: Vec<String>,
    /// Show this listing's or client configuration's tools too, and score only yours. The report holds their listings
    #[arg(long, value_name = "SOURCE")]
    beside: Vec<String>,
}

impl ClientArgs {
    pub fn are_several(&self) -> bool {
        self.client.len() > 1
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.client.iter().chain(&self.beside).map(Path::new)
    }

    pub fn profiles(&self) -> Result<Vec<Option<Profile>>> {
        self.client
            .iter()
            .map(|name| (name != NO_CLIENT).then(|| Profile::find(name)).transpose())
            .collect()
    }

    /// The surface in the first client, and beside the other sources.
    pub async fn read(
        &self,
        source: SourceArgs,
        config: &Config,
        console: &Console,
    ) -> Result<Surface> {
        let client = self.profiles()?.into_iter().next().flatten();
        let mut surface = source.clone().read(config, console).await?.in_client(client);
        for other in &self.beside {
            surface.put_beside(&source.for_other(other).read(config, console).await?)?;
        }
        if !self.beside.is_empty() {
            let tools = text::count(surface.setting.beside.len(), "tool");
            console.say(format!("The judges will see {tools} of other servers, and the report will hold their listings whole."));
        }
        Ok(surface)
    }
}

/// The tasks are written once, and each client gets a report of its own.
pub async fn run(args: &Args, console: &Console) -> Result<Exit> {
    if args.baseline.is_set() || args.many.is_set() || args.open || args.dry_run {
        let error =
            Error::input("--baseline, --each, --manifest, --open and --dry-run take one client");
        return Err(error.fix("run the scan once for each"));
    }
    let base =
        args.out.clone().or_else(|| (!args.json).then(|| output::unused_name("tooljury-report")));
    let (clients, waivers) = (args.clients.profiles()?, args.gate.waivers()?);
    let paths =
        Vec::from_iter(clients.iter().map(|client| base.as_ref().map(|it| beside(it, client))));
    for path in paths.iter().flatten() {
        output::refuse_overwrite(path, &args.inputs())
            .and_then(|()| files::check_writable(path))?;
    }
    let (config, jury) = args.jury.open(args.spending.options(), console).await?;
    let surface = args.clients.read(args.source.clone(), &config, console).await?;
    let (scan, mut tasks) = (args.scan(&jury, None, console), args.tasks(&surface, None, console)?);
    if !scan.is_check(&tasks) {
        tasks = Tasks::Given(scan.suite(&scan.rubric.view_of(&surface), tasks).await?);
    }
    let mut outcomes = Vec::new();
    // Each goes on when another fails, so that one round of `files` asks for all.
    for (client, path) in clients.into_iter().zip(&paths) {
        let own = jury.for_another_scan();
        let scanned = args
            .scan(&own, None, console)
            .report(surface.clone().in_client(client), tasks.clone())
            .await;
        outcomes.push(scanned.and_then(|mut report| {
            waivers.apply_where_they_fit(&mut report.defects);
            path.iter().try_for_each(|path| output::keep(&output::json(&report), path))?;
            Ok(report)
        }));
    }
    let reports = outcomes.into_iter().collect::<Result<Vec<_>>>()?;
    let entry = |(report, path): (&crate::report::Report, &Option<PathBuf>)| json!({"client": name(&report.setting.client), "report": path, "score": report.score});
    let summary = json!({"kind": "tooljury-clients", "schema_version": "1.0", "clients": Value::from_iter(reports.iter().zip(&paths).map(entry))});
    output::show(args.json, &summary, || setting::table(&reports))?;
    let saved = text::list(paths.iter().flatten().map(|path| path.display().to_string()));
    console.note(text::inert(&format!(
        "Reports: {}",
        if saved.is_empty() { "none were saved" } else { &saved }
    )));
    let exits = reports.iter().map(|report| {
        match report.score.value.filter(|_| gate::is_complete(report, console)) {
            Some(value) => gate::check_must_pass(report, console).max(args.gate.check(
                value,
                &report.defects,
                console,
            )),
            None => Exit::Incomplete,
        }
    });
    Ok(exits.max().unwrap_or(Exit::Done))
}

fn name(client: &Option<Profile>) -> &str {
    client.as_ref().map_or(NO_CLIENT, |it| &it.name)
}

/// report.codex.json, for report.json.
fn beside(report: &Path, client: &Option<Profile>) -> PathBuf {
    report.with_extension(format!("{}.json", text::slug(name(client))))
}
