mod baseline;
mod clients;
mod manifest;
mod many;
mod offer;

use std::path::{Path, PathBuf};

use self::baseline::BaselineArgs;
use self::clients::ClientArgs;
pub use self::manifest::Job;
use self::many::ManyArgs;
use super::gate::{self, GateArgs};
use super::jury_args::{JuryArgs, MOST_REPEATS, PlanArgs, SpendingArgs};
use super::output;
use super::source_args::{SourceArgs, sources_unless};
use crate::base::{Console, Exit, Result, files, text};
use crate::jury::Jury;
use crate::model::RunOptions;
use crate::render::format::{Format, Presentable};
use crate::render::{comparison, screening, tables, terminal};
use crate::report::Stored;
use crate::report::compare::Comparison;
use crate::scan::{Scan, Tasks};
use crate::suite::Suite;
use crate::surface::Surface;

/// Score how well a jury of models picks and calls a set of tools
///
/// Only the declarations are read: no tool is ever called. The report holds them whole. With no language
/// model you get a check by the declared rules, not a grade.
#[derive(clap::Args)]
#[command(
    mut_args(sources_unless(Some("manifest"))),
    after_help = "\
Examples:
  tooljury scan tools.json --open
  tooljury scan -- npx -y @modelcontextprotocol/server-filesystem .
  tooljury scan https://mcp.example.com/mcp --header 'Authorization: Bearer ${TOKEN}'
  tooljury scan .mcp.json --server notes
  tooljury scan openapi.yaml --tag billing
  tooljury scan tools.json --client none,codex,claude-code --beside .mcp.json
  tooljury scan tools.json --baseline main.json --fail-on-regression
  tooljury scan tools.json --judges judges.toml --suite tasks.yaml --fail-under 80
  tooljury scan --manifest servers.toml --out-dir reports --shard 2/4"
)]
pub struct Args {
    /// Where to save the report. A name such as report.html gives that format, with the JSON beside it [default: a new tooljury-report.json, unless --json is given]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the report instead of the summary
    #[arg(long)]
    json: bool,
    /// Save a page beside the report, and open it in a browser
    #[arg(long, conflicts_with = "dry_run")]
    open: bool,
    /// Use these tasks, saved by `tasks` or typed as YAML, JSON, JSONL or CSV, instead of writing new ones
    #[arg(long, value_name = "FILE", help_heading = "Tasks", conflicts_with_all = ["tasks_per_tool", "min_tasks", "add_tasks"])]
    suite: Option<PathBuf>,
    #[command(flatten)]
    gate: GateArgs,
    #[command(flatten)]
    baseline: BaselineArgs,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    clients: ClientArgs,
    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    jury: JuryArgs,
    #[command(flatten)]
    spending: SpendingArgs,
    /// Ask each judge each task this many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_REPEATS)))]
    repeats: u32,
    /// Show the requests, tokens, cost and hosts of this scan, and send nothing to a judge
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    many: ManyArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    if args.clients.are_several() {
        return clients::run(&args, console).await;
    }
    if args.many.is_set() {
        return many::run(&args, console).await;
    }
    if args.dry_run {
        return forecast(&args, console).await;
    }
    let as_json = args.json || args.out.as_deref() == Some(Path::new("-"));
    let out = args
        .out
        .clone()
        .or_else(|| (!as_json).then(|| output::unused_name("tooljury-report")))
        .filter(|out| out != Path::new("-"));
    // The report holds what was paid for, so it is saved beside a file of another format.
    let format = out.as_deref().and_then(Format::of_file).filter(|it| *it != Format::Text);
    let mut renderings = Vec::from_iter(format.zip(out.clone()));
    let out = out.map(|out| {
        if format.is_some() {
            output::unused_name(&out.with_extension("").to_string_lossy())
        } else {
            out
        }
    });
    if args.open && format != Some(Format::Html) {
        renderings
            .push((Format::Html, output::page_beside(out.as_deref().unwrap_or(Path::new("-")))));
    }
    for file in out.iter().chain(renderings.iter().map(|(_, file)| file)) {
        files::check_writable(file)
            .and_then(|()| output::refuse_overwrite(file, &args.inputs()))?;
    }
    let waivers = args.gate.waivers()?;
    let baseline = args.baseline.read(console)?;
    let (config, jury) = args.jury.open(args.spending.options(), console).await?;
    let surface = args.clients.read(args.source.clone(), &config, console).await?;
    let tasks = args.tasks(&surface, baseline.as_ref(), console)?;
    let scan = args.scan(&jury, baseline.as_ref(), console);
    args.baseline.check_fit(baseline.as_ref(), scan, &surface, &tasks).await?;
    let is_inherited = matches!(tasks, Tasks::CarriedOver(_, None));
    // A baseline and a templated suite each come with a jury.
    let is_open = baseline.is_none()
        && match &tasks {
            Tasks::Generated(_) => true,
            Tasks::Given(suite) | Tasks::Contested(suite) => !suite.hides_fields(),
            Tasks::CarriedOver(..) => false,
        };
    let is_unchosen = is_open && !config.has_file() && args.jury.name().is_none();
    let jury = match is_unchosen && !as_json && console.is_interactive() {
        true => offer::jury(&args, config, &surface, &tasks, console).await?.unwrap_or(jury),
        false => jury,
    };
    let mut report = args.scan(&jury, baseline.as_ref(), console).report(surface, tasks).await?;
    waivers.apply(&mut report.defects, true, console);

    let json = output::json(&report);
    out.iter().try_for_each(|out| output::keep(&json, out))?;
    for (format, file) in &renderings {
        output::deliver_text(&format.render(&report), Some(file))?;
        if args.open && *format == Format::Html {
            output::open(file, console);
        }
    }
    let file =
        out.as_deref().map_or(screening::ANY_FILE.into(), Path::to_string_lossy).into_owned();
    let saved = out.map(|out| {
        text::inert(&format!("Report: {} (it holds the tool listing whole)", out.display()))
    });
    let comparison =
        baseline.as_ref().map(|baseline| Comparison::of(baseline, &report.clone().into()));
    if as_json {
        output::deliver(&json, None)?;
        let change = comparison.as_ref().map(|it| output::plain(&comparison::verdict(it)));
        let caveats = match report.score.screening {
            true => screening::caveats(&report, &file),
            false => terminal::caveats(&report),
        };
        caveats.into_iter().chain(change).chain(saved).for_each(|line| console.note(line));
    } else {
        let change =
            comparison.as_ref().map(|it| format!("\nAgainst the baseline:\n{}\n", it.text()));
        output::print(&format!(
            "{}{}{}\n",
            if report.score.screening { screening::text(&report, &file) } else { report.text() },
            change.unwrap_or_default(),
            saved.unwrap_or_default()
        ))?;
    }
    let is_complete = gate::is_complete(&report, console);
    let Some(value) = report.score.value.filter(|_| is_complete) else {
        return Ok(Exit::Incomplete);
    };
    let gates = [
        gate::check_must_pass(&report, console),
        baseline
            .filter(|_| is_inherited)
            .map_or(Exit::Done, |it| baseline::check_kept(&it.report, &report, console)),
        args.gate.check(value, &report.defects, console),
        args.baseline.check_drop(comparison.as_ref(), console),
        args.baseline.check(comparison.as_ref(), console),
    ];
    Ok(gates.into_iter().find(|exit| *exit != Exit::Done).unwrap_or(Exit::Done))
}

async fn forecast(args: &Args, console: &Console) -> Result<Exit> {
    let options = RunOptions { is_dry: true, ..args.spending.options() };
    let (config, jury) = args.jury.open(options, console).await?;
    let surface = args.clients.read(args.source.clone(), &config, console).await?;
    let baseline = args.baseline.read(console)?;
    let tasks = args.tasks(&surface, baseline.as_ref(), console)?;
    let forecast = args.scan(&jury, baseline.as_ref(), console).forecast(&surface, tasks).await?;
    output::show(args.json, &forecast, || tables::forecast(&forecast))?;
    Ok(Exit::Done)
}

impl Args {
    /// The files that it reads, but for a baseline, which a new report may well replace.
    fn inputs(&self) -> Vec<&Path> {
        let named = [self.suite.as_deref(), self.plan.path(), self.jury.path(), self.gate.path()];
        self.source
            .paths()
            .into_iter()
            .chain(self.clients.paths())
            .chain(named.into_iter().flatten())
            .collect()
    }

    fn scan<'a>(
        &self,
        jury: &'a Jury,
        baseline: Option<&Stored>,
        console: &'a Console,
    ) -> Scan<'a> {
        Scan { repeats: self.repeats, ..self.plan.size.scan(jury, baseline, console) }
    }

    fn tasks<'a>(
        &self,
        surface: &Surface,
        baseline: Option<&'a Stored>,
        console: &Console,
    ) -> Result<Tasks<'a>> {
        match (&self.suite, baseline) {
            (Some(path), _) => Suite::read(path, surface, console).map(Tasks::Given),
            (None, Some(baseline)) => {
                Ok(Tasks::CarriedOver(baseline, self.plan.added(surface, console)?))
            }
            (None, None) => self.plan.added(surface, console).map(Tasks::Generated),
        }
    }
}
