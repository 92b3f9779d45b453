use std::path::PathBuf;

use super::gate::GateArgs;
use super::jury_args::known_rubric;
use super::output;
use super::source_args::JurylessSourceArgs;
use crate::base::{Console, Exit, Result};
use crate::render::format::Format;
use crate::report::LintReport;
use crate::score::{Rubric, rubric};
use crate::surface::client::Profile;

/// Check the declarations with the static rules alone, at once and with no model
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury lint tools.json
  tooljury lint tools.json --fail-on error --out findings.sarif
  tooljury lint openapi.yaml --tag billing --fail-under 90")]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// The format [default: by the extension of --out, else text]
    #[arg(long, short, value_enum, ignore_case = true, conflicts_with = "json")]
    format: Option<Format>,
    /// Save the findings here instead of printing them
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Check each source alone, not all as one surface
    #[arg(long, conflicts_with_all = ["json", "format", "out"])]
    each: bool,
    /// The rubric whose rules and formula to use: 2.0 or 1.0
    #[arg(long, value_name = "VERSION", default_value = rubric::DEFAULT.version, value_parser = known_rubric)]
    rubric: &'static Rubric,
    /// Check and score only what this client shows a model; `surface --help` lists the clients
    #[arg(long, value_name = "NAME", conflicts_with = "rubric")]
    client: Option<String>,
    #[command(flatten)]
    gate: GateArgs,
    #[command(flatten)]
    source: JurylessSourceArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    let (out, waivers) = (args.out.as_deref(), args.gate.waivers()?);
    let named =
        args.gate.path().into_iter().chain(args.client.as_deref().map(std::path::Path::new));
    let inputs = Vec::from_iter(args.source.paths().into_iter().chain(named));
    out.iter().try_for_each(|out| output::refuse_overwrite(out, &inputs))?;
    let client = args.client.as_deref().map(Profile::find).transpose()?;
    let surfaces = match args.each {
        true => args.source.read_each(console).await?,
        false => vec![args.source.read(console).await?],
    };
    let mut reports = Vec::from_iter(
        surfaces.into_iter().map(|it| LintReport::new(args.rubric, &it.in_client(client.clone()))),
    );
    waivers.apply(reports.iter_mut().flat_map(|report| &mut report.defects), false, console);

    let is_json = args.json
        || (args.format.is_none()
            && out.and_then(|out| out.extension()).is_some_and(|it| it == "json"));
    let format = args.format.or(out.and_then(Format::of_file)).unwrap_or(Format::Text);
    let mut exit = Exit::Done;
    for report in &reports {
        output::present(report, (!is_json).then_some(format), out)?;
        exit = exit.max(args.gate.check(report.declaration(), &report.defects, console));
    }
    Ok(exit)
}
