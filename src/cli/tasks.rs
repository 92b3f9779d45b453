use std::path::PathBuf;

use super::jury_args::{JuryArgs, PlanArgs, SpendingArgs};
use super::output;
use super::source_args::SourceArgs;
use crate::base::{Console, Exit, Result, files, text};

/// Write a suite of tasks and freeze it, for `scan --suite`
///
/// The jury's writer proposes them, and its checkers say what they had to guess. A jury without a language model gets templates.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury tasks tools.json --out suite.json
  tooljury tasks tools.json --judges judges.toml --seed 7 --out suite.json")]
pub struct Args {
    /// Save the suite here instead of printing it
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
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
    let (config, jury) = args.jury.open(args.spending.options(), console).await?;
    let surface = args.source.read(&config, console).await?;
    let tasks = args.plan.generated(&surface, console)?;
    let suite = args.plan.size.scan(&jury, None, console).suite(&surface, tasks).await?;
    output::deliver(&output::json(&suite.to_stored()), args.out.as_deref())?;
    console.note(format!(
        "Froze {} as {}",
        text::count(suite.tasks.len(), "task"),
        &suite.hash[..12]
    ));
    Ok(Exit::Done)
}
