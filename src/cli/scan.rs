use std::path::{Path, PathBuf};

use super::gate::GateArgs;
use super::jury_args::{JuryArgs, PlanArgs, SpendingArgs};
use super::output;
use super::source_args::SourceArgs;
use crate::console::Console;
use crate::error::{Exit, Result};
use crate::jury::RunOptions;
use crate::render::{tables, terminal};
use crate::report::Report;
use crate::score::Score;
use crate::suite::{self, ModelWriter, Suite};
use crate::{files, text};

/// Score how well a jury of models picks and calls a set of tools
///
/// Only the declarations are read: no tool is ever called. The report holds them whole.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury scan tools.json
  tooljury scan -- npx -y @modelcontextprotocol/server-filesystem .
  tooljury scan https://mcp.example.com/mcp --header 'Authorization: Bearer ${TOKEN}'
  tooljury scan .mcp.json --server notes
  tooljury scan openapi.yaml --tag billing
  tooljury scan tools.json --judges judges.toml --suite tasks.yaml --fail-under 80")]
pub struct Args {
    /// Where to save the report [default: a new tooljury-report.json, unless --json is given]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the report instead of the summary
    #[arg(long)]
    json: bool,
    /// Use these tasks, saved by `tasks` or typed, instead of writing new ones
    #[arg(long, value_name = "FILE", help_heading = "Tasks", conflicts_with_all = ["tasks_per_tool", "min_tasks", "add_tasks"])]
    suite: Option<PathBuf>,
    #[command(flatten)]
    gate: GateArgs,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    jury: JuryArgs,
    #[command(flatten)]
    spending: SpendingArgs,
    /// Ask each judge each task this many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100))]
    repeats: u32,
    /// Show the requests, tokens, cost and hosts of this scan, and send nothing to a judge
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    if args.dry_run {
        return forecast(args, console).await;
    }
    let as_json = args.json || args.out.as_deref() == Some(Path::new("-"));
    let out = args.out.or_else(|| (!as_json).then(unused_name)).filter(|out| out != Path::new("-"));
    out.as_deref().map(files::check_writable).transpose()?;
    let waivers = args.gate.waivers()?;
    let (config, jury) = args.jury.seat(args.spending.options(), console).await?;
    let surface = args.source.read(&config, console).await?;
    let suite = match &args.suite {
        Some(path) => Suite::read(path, &surface, console)?,
        None => args.plan.write(&surface, &jury, console).await?,
    };
    let (record, ballots) =
        jury.poll(&surface, &suite, args.plan.size.plan().seed, args.repeats, console).await?;
    let mut report = Report::new(surface, suite, record, ballots);
    waivers.apply(&mut report.defects, true, console);

    let json = output::json(&report);
    if let Some(out) = &out {
        output::deliver(&json, Some(out))?;
    }
    let saved = out.map(|out| {
        text::inert(&format!("Report: {} (it holds the tool listing whole)", out.display()))
    });
    if as_json {
        output::deliver(&json, None)?;
        terminal::caveats(&report).into_iter().chain(saved).for_each(|line| console.note(line));
    } else {
        output::print(&format!("{}{}\n", terminal::summary(&report), saved.unwrap_or_default()))?;
    }
    Ok(verdict(&report, &args.gate, console))
}

async fn forecast(args: Args, console: &Console) -> Result<Exit> {
    let (config, jury) =
        args.jury.seat(RunOptions { is_dry: true, ..args.spending.options() }, console).await?;
    let surface = args.source.read(&config, console).await?;
    let plan = args.plan.size.plan();
    let known = match (&args.suite, jury.writer()) {
        (Some(path), _) => Some(Suite::read(path, &surface, console)?),
        // In a dry run the writer answers from the cache alone.
        (None, Some(writer)) => {
            ModelWriter::new(&surface, plan.seed, writer, console).suite(plan).await.ok()
        }
        (None, None) => Some(suite::write_with_templates(&surface, plan)),
    };
    let is_stand_in = known.is_none();
    let suite = known.unwrap_or_else(|| suite::write_with_templates(&surface, plan));
    let suite = suite.with_added(args.plan.typed(&surface, console)?)?;
    let forecast = jury.forecast(&surface, &suite, is_stand_in, plan.seed, args.repeats);
    output::show(args.json, &forecast, || tables::forecast(&forecast))?;
    Ok(Exit::Done)
}

/// An earlier report may have been paid for, so it is never overwritten unasked.
fn unused_name() -> PathBuf {
    let numbered = (2..).map(|number| format!("tooljury-report-{number}.json"));
    let names = std::iter::once("tooljury-report.json".into()).chain(numbered).map(PathBuf::from);
    names.into_iter().find(|name| !name.exists()).unwrap_or_default()
}

fn verdict(report: &Report, gate: &GateArgs, console: &Console) -> Exit {
    let Score { value, complete, judges, .. } = &report.score;
    if !complete {
        for judge in judges.iter().filter(|judge| judge.missing > 0) {
            let reason = report.why_missing(&judge.id).unwrap_or_default();
            console.warn(text::inert(&format!(
                "judge `{}` left {} missing: {reason}",
                judge.id,
                text::count(judge.missing, "ballot")
            )));
        }
        console.say("The report is incomplete. Run the same command again to ask only for what the cache lacks.");
        return Exit::Incomplete;
    }
    value.map_or(Exit::Incomplete, |value| gate.check(value, &report.defects, console))
}
