use super::source_args::JurylessSourceArgs;
use super::{gate, output};
use crate::console::Console;
use crate::error::{Exit, Result};
use crate::render::findings;
use crate::report::LintReport;

/// Check the declarations with the static rules alone, at once and with no model
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury lint tools.json
  tooljury lint openapi.yaml --tag billing --fail-under 90")]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Exit with 1 when the declaration score is below this
    #[arg(long, value_name = "N", value_parser = gate::percentage)]
    fail_under: Option<f64>,
    #[command(flatten)]
    source: JurylessSourceArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    let surface = args.source.read(console).await?;
    let report = LintReport::new(&surface);
    output::show(args.json, &report, || findings::list(&report))?;
    Ok(gate::at_least(args.fail_under, report.declaration(), console))
}
