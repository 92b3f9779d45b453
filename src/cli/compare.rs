use std::path::PathBuf;

use super::page_args::PageArgs;
use super::reports;
use crate::console::Console;
use crate::error::{Exit, Result};
use crate::render::comparison;
use crate::report::compare::Comparison;

/// Say whether two reports compare, and test the difference on their common tasks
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
    args.page.spare(&[&args.a, &args.b])?;
    let ((a, _), (b, _)) = (reports::open(&args.a, console)?, reports::open(&args.b, console)?);
    let comparison = Comparison::of(&a, &b);
    args.page.deliver(&comparison, comparison::summary, comparison::sheet)?;
    Ok(Exit::Done)
}
