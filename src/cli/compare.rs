use std::path::PathBuf;

use super::page_args::PageArgs;
use super::reports;
use crate::base::{Console, Exit, Result};
use crate::report::compare::Comparison;

/// Show what changed between two reports, and whether it is more than chance
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury compare before.json after.json
  tooljury compare before.json after.json --out change.html
  tooljury compare published.json mine.json --json")]
pub struct Args {
    /// The earlier report
    a: PathBuf,
    /// The later one
    b: PathBuf,
    #[command(flatten)]
    page: PageArgs,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    args.page.refuse_overwrite(&[&args.a, &args.b])?;
    let ((a, _), (b, _)) = (reports::open(&args.a, console)?, reports::open(&args.b, console)?);
    args.page.deliver(&Comparison::of(&a, &b))?;
    Ok(Exit::Done)
}
