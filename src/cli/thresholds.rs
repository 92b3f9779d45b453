use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use super::jury_args::JuryArgs;
use super::output;
use crate::analysis::{labelled, thresholds};
use crate::base::{About, Console, Error, Exit, Result};
use crate::jury::Judge;
use crate::model::RunOptions;
use crate::model::embedded::{Model, Ranker};
use crate::score::rubric::{self, Weights};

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
    let (config, jury) =
        args.jury.open(RunOptions { is_dry: true, ..RunOptions::default() }, console).await?;
    let mut fits = IndexMap::new();
    let Weights { selection, restraint, .. } = rubric::DEFAULT.weights;
    for Judge { id, .. } in jury.judges.iter().filter(|it| !it.client.profile().is_language_model())
    {
        let judge = &config.judges[id];
        let loaded =
            Ranker::load(Model::named(&judge.model)?, judge.path.as_deref(), None, console).await;
        let ranker = &Arc::new(loaded.about(format!("judge `{id}`"))?);
        console.note(format!("Fitting {} on {} items", ranker.model.name, items.len()));
        let fit = thresholds::fit(ranker, &items, [selection, restraint], console).await?;
        fits.insert(ranker.model.name, fit);
    }
    if fits.is_empty() {
        return Err(Error::input("this jury has no embedded judge").fix("use --jury embedded"));
    }
    output::deliver(&output::json(&fits), args.out.as_deref())?;
    Ok(Exit::Done)
}
