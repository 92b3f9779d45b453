use std::path::PathBuf;

use super::{output, reports};
use crate::base::{Console, Exit, Result};
use crate::render::contest;
use crate::report::compare::Comparison;

/// Write an issue that contests a score, in Markdown
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury rerun published.json --judges judges.toml --out mine.json
  tooljury contest published.json mine.json --out issue.md")]
pub struct Args {
    /// The report that you contest
    a: PathBuf,
    /// Your own
    b: PathBuf,
    /// Save the issue here instead of printing it
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    args.out.iter().try_for_each(|out| output::refuse_overwrite(out, &[&args.a, &args.b]))?;
    let ((a, a_verifies), (b, b_verifies)) =
        (reports::open(&args.a, console)?, reports::open(&args.b, console)?);
    let issue = contest::issue(&Comparison::of(&a, &b), [&a, &b], [a_verifies, b_verifies]);
    output::deliver(issue.as_bytes(), args.out.as_deref())?;
    Ok(Exit::Done)
}
