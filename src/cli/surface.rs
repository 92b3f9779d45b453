use std::path::PathBuf;

use super::output;
use super::source_args::JurylessSourceArgs;
use crate::console::Console;
use crate::error::{Exit, Result};

/// Print the tools as tooljury reads them
///
/// The output is a snapshot: scanning it gives the same surface hash as scanning the source.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury surface -- npx -y @modelcontextprotocol/server-memory > tools.json
  tooljury surface openapi.yaml --include 'GET /pets*'")]
pub struct Args {
    /// Save the snapshot here instead of printing it
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Changes nothing: the output is always JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: JurylessSourceArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    let surface = args.source.read(console).await?;
    output::deliver(&output::json(&surface.snapshot()), args.out.as_deref())?;
    Ok(Exit::Done)
}
