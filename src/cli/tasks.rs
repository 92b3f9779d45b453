use std::path::{Path, PathBuf};

use serde_json::json;

use super::jury_args::{JuryArgs, PlanArgs, SpendingArgs};
use super::output;
use super::source_args::SourceArgs;
use crate::base::{About, Console, Exit, Result, files, text};
use crate::scan::Tasks;
use crate::suite::FORMAT_VERSION;
use crate::suite::import::Source;
use crate::surface::Surface;

/// Write or import a suite of tasks, and save it for `scan --suite`
///
/// The jury's writer proposes them, and its checkers say what they had to guess. A jury without a language model gets templates.
/// With --import, it converts your own cases or logs instead, and asks no model.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury tasks tools.json --out suite.json
  tooljury tasks tools.json --judges judges.toml --seed 7 --out suite.json
  tooljury tasks tools.json --import cases.csv --out suite.json")]
pub struct Args {
    /// Save the suite here instead of printing it
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Convert these cases: a CSV or Markdown table, JSON, JSONL, a promptfoo file, a message log or OpenTelemetry spans
    #[arg(long, value_name = "FILE", help_heading = "Tasks", conflicts_with_all = ["add_tasks", "tasks_per_tool", "min_tasks"])]
    import: Option<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    jury: JuryArgs,
    #[command(flatten)]
    spending: SpendingArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    args.out.as_deref().map(files::check_writable).transpose()?;
    let inputs =
        Vec::from_iter(args.source.paths().into_iter().chain(
            [args.import.as_deref(), args.plan.path(), args.jury.path()].into_iter().flatten(),
        ));
    args.out.iter().try_for_each(|out| output::refuse_overwrite(out, &inputs))?;
    if let Some(path) = &args.import {
        let surface = args.source.read(&args.jury.config()?, console).await?;
        return import(path, &surface, args.out.as_deref(), console);
    }
    let (config, jury) = args.jury.open(args.spending.options(), console).await?;
    let surface = args.source.read(&config, console).await?;
    let tasks = Tasks::Generated(args.plan.added(&surface, console)?);
    let suite = args.plan.size.scan(&jury, None, console).suite(&surface, tasks).await?;
    output::keep(&output::json(&suite.to_stored()), args.out.as_deref().unwrap_or(Path::new("-")))?;
    console.note(format!(
        "Froze {} as {}",
        text::count(suite.tasks.len(), "task"),
        &suite.hash[..12]
    ));
    Ok(Exit::Done)
}

/// The suite is not frozen, since it is the user's to edit.
fn import(path: &Path, surface: &Surface, out: Option<&Path>, console: &Console) -> Result<Exit> {
    let (bytes, mut notes) = (files::read(path)?, Vec::new());
    let source = Source::of(files::publishable_name(path), bytes);
    let read = source.and_then(|source| source.read(surface, &mut notes)).about(path.display())?;
    let suite = read.usable_part(&mut notes).about(path.display())?;
    suite.warn(notes, path, surface, console);
    let saved = json!({"version": FORMAT_VERSION, "tasks": suite.tasks});
    output::deliver(&output::json(&saved), out)?;
    console.note(format!("Imported {}", text::count(suite.tasks.len(), "task")));
    Ok(Exit::Done)
}
