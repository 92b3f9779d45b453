use super::gate::GateArgs;
use super::output;
use super::source_args::JurylessSourceArgs;
use crate::console::Console;
use crate::error::{Exit, Result};
use crate::render::findings;
use crate::report::LintReport;

/// Check the declarations with the static rules alone, at once and with no model
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury lint tools.json
  tooljury lint tools.json --fail-on error
  tooljury lint openapi.yaml --tag billing --fail-under 90")]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gate: GateArgs,
    #[command(flatten)]
    source: JurylessSourceArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    let waivers = args.gate.waivers()?;
    let surface = args.source.read(console).await?;
    let mut report = LintReport::new(&surface);
    waivers.apply(&mut report.defects, false, console);
    output::show(args.json, &report, || findings::list(&report))?;
    Ok(args.gate.check(report.declaration(), &report.defects, console))
}
