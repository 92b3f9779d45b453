use std::path::{Path, PathBuf};

use rand::RngExt;

use super::jury_args::{JuryArgs, MOST_REPEATS, SpendingArgs};
use super::{gate, output, reports};
use crate::base::{Console, Error, Exit, Result, digest, files, text};
use crate::jury::Jury;
use crate::model::{Cache, RunOptions};
use crate::render::format::Presentable;
use crate::render::{comparison, tables};
use crate::report::Stored;
use crate::report::compare::Comparison;
use crate::scan::{Scan, Tasks};
use crate::suite::{MatchRules, Matcher, Plan, Suite};

/// Ask your own judges a report's tasks
///
/// Without --jury, it uses a jury of yours that has the report's models, or else your default. The judges and
/// checkers are asked afresh, under the report's rubric: the cache only resumes a rerun that did not finish.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury rerun published.json --out mine.json
  tooljury rerun published.json --judges judges.toml --jury hosted --dry-run")]
pub struct Args {
    /// A report from any scanner, or its page. No host, variable or command is taken from it
    report: PathBuf,
    /// Where to save the new report
    #[arg(long, short, value_name = "FILE", required_unless_present_any = ["json", "dry_run"])]
    out: Option<PathBuf>,
    /// Print the new report instead of the comparison
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jury: JuryArgs,
    #[command(flatten)]
    spending: SpendingArgs,
    /// Ask each judge each task this many times [default: as in the report]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_REPEATS)))]
    repeats: Option<u32>,
    /// Show the requests, tokens, cost and hosts, and send nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    let as_json = args.json || args.out.as_deref() == Some(Path::new("-"));
    let out = args.out.as_deref().filter(|out| *out != Path::new("-"));
    out.iter().try_for_each(|out| {
        let inputs = Vec::from_iter(args.jury.path().into_iter().chain([&*args.report]));
        output::refuse_overwrite(out, &inputs).and_then(|()| files::check_writable(out))
    })?;
    let (old, _) = reports::open(&args.report, console)?;
    let tasks = match old.report.is_check() {
        true => Tasks::Generated(None),
        false => Tasks::Contested(suite_of(&old)?),
    };
    let repeats = args.repeats.unwrap_or(old.report.jury.repeats.min(MOST_REPEATS));
    let seed = old.report.jury.seed.as_ref().and_then(|seed| seed.parse().ok()).unwrap_or(0);

    let config = args.jury.config()?;
    let name =
        args.jury.name().or_else(|| config.jury_like(&old.report.jury, args.jury.path().is_some()));
    let scope = digest::rng(0, &[&digest::of_json(&old.json), name.unwrap_or_default()]).random();
    let options =
        RunOptions { scope: Some(scope), is_dry: args.dry_run, ..args.spending.options() };
    let jury = Jury::open(&config, name, options, console).await?;
    let rubric = old.report.rubric.formulas();
    let scan = Scan { repeats, rubric, ..Scan::new(&jury, Plan::seeded(seed), console) };
    if args.dry_run {
        let forecast = scan.forecast(&old.surface, tasks).await?;
        return output::show(as_json, &forecast, || tables::forecast(&forecast))
            .map(|()| Exit::Done);
    }
    let new = Stored::from(scan.report(old.surface.clone(), tasks).await?.located_as(&old.report));

    let json = output::json(&new.report);
    out.iter().try_for_each(|out| output::keep(&json, out))?;
    let comparison = Comparison::of(&old, &new);
    let same = if comparison.configuration.is_empty() {
        "The jury is the same as the report's.\n"
    } else {
        ""
    };
    if as_json {
        output::deliver(&json, None)?;
        console.note(output::plain(&format!(
            "{same}{}",
            comparison::configuration(&comparison.configuration)
        )));
    } else {
        let saved = text::inert(&format!(
            "The earlier report is {}, and the new one is {}",
            old.name,
            out.unwrap_or(Path::new("")).display()
        ));
        output::print(&format!("{}\n{same}{saved}\n", comparison.text()))?;
    }
    if !gate::is_complete(&new.report, console) {
        return Ok(Exit::Incomplete);
    }
    if jury.has_language_model() && !options.skips_cache {
        Cache::open(console)?.end_scope(scope)?;
    }
    Ok(Exit::Done)
}

/// Frozen again, since another scanner's tasks may have fields that these types drop.
fn suite_of(old: &Stored) -> Result<Suite> {
    let (suite, matcher) = (old.report.suite.clone(), Matcher::new(&old.surface, MatchRules::V2));
    let is_declared = |(tool, _): (Option<&str>, _)| tool.is_none_or(|tool| matcher.declares(tool));
    if suite.tasks.is_empty()
        || !suite.tasks.iter().flat_map(|task| task.expect.answers()).all(is_declared)
    {
        return Err(Error::input(
            "has no tasks, or some that expect a tool that it does not declare",
        )
        .about(&old.name)
        .fix("ask for the report as its scanner wrote it"));
    }
    Ok(Suite { check: suite.check, ..Suite::freeze(suite.tasks, suite.recipe, suite.gaps) })
}
