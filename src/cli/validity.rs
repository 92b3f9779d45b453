use clap::ValueEnum;

use super::jury_args::{JuryArgs, SizeArgs, SpendingArgs};
use super::output;
use super::source_args::SourceArgs;
use crate::analysis::validity::{self, Damage};
use crate::base::{Console, Exit, Result};

/// Damage each source in several ways, and measure how far its score falls
///
/// Each damage is scored twice: on the intact surface's tasks, and on tasks written afresh.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury validity listings/*.json
  tooljury validity tools.json --damage shuffled,filler --judges judges.toml --max-cost 2")]
pub struct Args {
    /// Print every score as JSON
    #[arg(long)]
    json: bool,
    /// The damages to try [default: all]
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true)]
    damage: Vec<Damage>,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    size: SizeArgs,
    #[command(flatten)]
    jury: JuryArgs,
    #[command(flatten)]
    spending: SpendingArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    let (config, jury) = args.jury.open(args.spending.options(), console).await?;
    let surfaces = args.source.read_each(&config, console).await?;
    let damages = if args.damage.is_empty() { Damage::value_variants() } else { &args.damage };
    let study = validity::run(&surfaces, damages, &jury, args.size.plan(), console).await?;
    output::show(args.json, &study, || validity::summary::text(&study))?;
    Ok(Exit::Done)
}
