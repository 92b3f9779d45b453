use std::path::PathBuf;

use indexmap::IndexMap;

use super::jury_args::JuryArgs;
use super::output;
use crate::console::Console;
use crate::error::{Error, Exit, Result};
use crate::jury::{RunOptions, labelled, thresholds};
use crate::score::rubric;

/// Fit the embedded judges' abstention thresholds to labelled data
///
/// Half of the items set the thresholds; the accuracy is measured on the other half.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury thresholds --bfcl bfcl_eval/data --metatool MetaTool/dataset")]
pub struct Args {
    /// The data folder of the Berkeley Function Calling Leaderboard
    #[arg(long, value_name = "FOLDER", required_unless_present = "metatool")]
    bfcl: Option<PathBuf>,
    /// A folder with MetaTool's plugin_des.json and a CSV of its requests
    #[arg(long, value_name = "FOLDER")]
    metatool: Option<PathBuf>,
    /// Save the thresholds here instead of printing them
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    jury: JuryArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    let mut items = args.bfcl.as_deref().map(labelled::bfcl).transpose()?.unwrap_or_default();
    items.extend(args.metatool.as_deref().map(labelled::metatool).transpose()?.unwrap_or_default());
    let (_, jury) =
        args.jury.seat(RunOptions { is_dry: true, ..RunOptions::default() }, console).await?;
    let mut fits = IndexMap::new();
    for ranker in &jury.rankers(console).await? {
        console.note(format!("Fitting {} on {} items", ranker.model.name, items.len()));
        let fit = thresholds::fit(ranker, &items, [rubric::SELECTION, rubric::RESTRAINT], console)
            .await?;
        fits.insert(ranker.model.name, fit);
    }
    if fits.is_empty() {
        return Err(Error::input("this jury has no embedded judge").fix("use --jury embedded"));
    }
    output::deliver(&output::json(&fits), args.out.as_deref())?;
    Ok(Exit::Done)
}
