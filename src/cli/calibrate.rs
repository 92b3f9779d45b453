use std::cell::LazyCell;
use std::path::PathBuf;

use rand::seq::SliceRandom;

use super::jury_args::{JuryArgs, SpendingArgs};
use super::output;
use crate::analysis::calibrate::{self, Calibration, published, recorded};
use crate::analysis::labelled::{self, Item};
use crate::analysis::study::Study;
use crate::base::{About, Console, Error, Exit, Result, digest, files, text};
use crate::render::format::Presentable;
use crate::surface::Surface;

/// Measure a jury's accuracy on labelled requests, or score recorded answers
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("data").required(true),
    after_help = "\
Examples:
  tooljury calibrate --bfcl bfcl_eval/data --judges judges.toml --limit 100
  tooljury calibrate --csv labels.csv --tools tools.json
  tooljury calibrate --bfcl data --answers result --verdicts score --study"
)]
pub struct Args {
    /// The data folder of the Berkeley Function Calling Leaderboard
    #[arg(long, value_name = "FOLDER", group = "data")]
    bfcl: Option<PathBuf>,
    /// A folder with MetaTool's plugin_des.json and a CSV of its requests
    #[arg(long, value_name = "FOLDER", group = "data")]
    metatool: Option<PathBuf>,
    /// Your own requests, in the columns request, tool and, if you like, arguments and id
    #[arg(long, value_name = "FILE", group = "data", requires = "tools")]
    csv: Option<PathBuf>,
    /// The tools for --csv, as a file that `scan` reads
    #[arg(long, value_name = "FILE", requires = "csv")]
    tools: Option<PathBuf>,
    /// Ask no jury, and score these: the leaderboard's result folder, or a CSV of judge, id, tool and arguments
    #[arg(long, value_name = "PATH", conflicts_with_all = ["judges", "jury"])]
    answers: Option<PathBuf>,
    /// The leaderboard's score folder, to list where its verdicts differ from ours
    #[arg(long, value_name = "FOLDER", requires_all = ["answers", "bfcl"])]
    verdicts: Option<PathBuf>,
    /// Use this many of the items, drawn by the seed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// The seed for drawing items and ordering tools
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Add a study of the judges
    #[arg(long)]
    study: bool,
    /// Write that study's CSV tables and SVG plots into this folder
    #[arg(long, value_name = "FOLDER")]
    out_dir: Option<PathBuf>,
    #[command(flatten)]
    jury: JuryArgs,
    #[command(flatten)]
    spending: SpendingArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    args.out_dir
        .iter()
        .try_for_each(|folder| files::check_writable(&folder.join("ballots.csv")))?;
    let (name, mut items) = args.items()?;
    let (record, ballots) = if let Some(answers) = &args.answers {
        args.draw(&mut items);
        recorded::ballots(answers, &items)?
    } else {
        let (_, jury) = args.jury.open(args.spending.options(), console).await?;
        if jury.is_screening() && args.csv.is_none() {
            console
                .note("Leaving out the half of the items that set the embedded judges' thresholds");
            items.retain(|item| item.is_held_out);
        }
        args.draw(&mut items);
        calibrate::poll(&jury, &items, args.seed, console).await?
    };
    let cases = [calibrate::case(name, &items, record, ballots)];
    let mut calibration = Calibration::of(&cases[0]);
    if let Some(folder) = &args.verdicts {
        calibration.published = published::check(folder, &cases[0])?;
    }
    let study = LazyCell::new(|| Study::of(&cases));
    args.out_dir
        .iter()
        .try_for_each(|folder| super::study::save(&study, &cases, folder, console))?;

    let (mut result, mut shown) =
        (serde_json::json!(calibration), calibrate::summary::text(&calibration));
    if args.study {
        result["study"] = serde_json::json!(*study);
        shown += &format!("\n{}", study.text());
    }
    output::show(args.json, &result, || shown)?;
    // Asking again can fill a gap in a live run, and none in a record.
    let gap =
        cases[0].ballots.iter().find(|ballot| ballot.choice().is_none() && args.answers.is_none());
    if let Some(ballot) = gap {
        console.warn(text::inert(&format!(
            "judge `{}` left ballots missing: {}",
            ballot.judge,
            ballot.reason.as_deref().unwrap_or_default()
        )));
    }
    Ok(if gap.is_some() { Exit::Incomplete } else { Exit::Done })
}

impl Args {
    fn items(&self) -> Result<(String, Vec<Item>)> {
        match (&self.bfcl, &self.metatool, self.csv.as_ref().zip(self.tools.as_ref())) {
            (Some(folder), ..) => Ok(("BFCL".into(), labelled::bfcl(folder)?)),
            (_, Some(folder), _) => Ok(("MetaTool".into(), labelled::metatool(folder)?)),
            (.., Some((table, tools))) => {
                let surface = Surface::from_bytes(&files::read(tools)?).about(tools.display())?;
                Ok((files::publishable_name(table), labelled::own(table, surface)?))
            }
            _ => Err(Error::input("there is no data").fix("give --bfcl, --metatool or --csv")),
        }
    }

    fn draw(&self, items: &mut Vec<Item>) {
        if let Some(limit) = self.limit {
            items.shuffle(&mut digest::rng(self.seed, &["calibrate"]));
            items.truncate(limit as usize);
        }
    }
}
