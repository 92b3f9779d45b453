use std::path::PathBuf;

use super::{output, reports};
use crate::console::Console;
use crate::error::{Exit, Result};
use crate::render::comparison;
use crate::report::compare::Comparison;

/// Say whether two reports compare, and test the difference on their common tasks
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury compare before.json after.json
  tooljury compare published.json mine.json --json")]
pub struct Args {
    /// The earlier report
    a: PathBuf,
    /// The later one
    b: PathBuf,
    /// Print the comparison, with every tool and flipped task, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let ((a, _), (b, _)) = (reports::open(&args.a, console)?, reports::open(&args.b, console)?);
    let comparison = Comparison::of(&a, &b);
    output::show(args.json, &comparison, || comparison::summary(&comparison))?;
    Ok(Exit::Done)
}
