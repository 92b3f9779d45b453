use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::gate::{check_floor, percentage};
use super::result_args::ResultArgs;
use super::source_args::seconds;
use crate::base::{Console, Exit, Result};
use crate::opt_in::audit::report::Request;
use crate::opt_in::audit::scorecard::{Profile, Scorecard};
use crate::opt_in::audit::{self, Observation};
use crate::report;
use crate::surface::command_line::Program;

/// Check how fit a command-line program is for agents. This runs the program
///
/// It is run for its help and version, and with a flag that does not exist. Each run has an empty folder and home,
/// a closed standard input and a bare environment. That is no sandbox: audit only a program that you would run.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury audit --command rg
  tooljury audit --command rg --json
  tooljury audit target/release/mytool --subcommands --fail-under 80")]
pub struct Args {
    /// The program's file
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    path: Option<PathBuf>,
    /// A program on PATH
    #[arg(long, value_name = "NAME")]
    command: Option<PathBuf>,
    #[command(flatten)]
    result: ResultArgs,
    /// Also run each subcommand with --help. One that ignores the flag will do its work
    #[arg(long, alias = "yes", short_alias = 'y')]
    subcommands: bool,
    /// The sort of program, which sets some requirements aside
    #[arg(long, value_enum, value_name = "PROFILE", ignore_case = true)]
    audit_profile: Option<Profile>,
    /// Judge only these principles, from 1 to 8
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = principle)]
    principle: Vec<u8>,
    /// Exit with 1 when the score is below this
    #[arg(long, value_name = "N", value_parser = percentage)]
    fail_under: Option<f64>,
    /// How long one run may take
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    timeout: Duration,
}

fn principle(text: &str) -> Result<u8, &'static str> {
    text.trim_start_matches(['p', 'P'])
        .parse()
        .ok()
        .filter(|number| (1..=8).contains(number))
        .ok_or("give a number from 1 to 8")
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    let in_folder =
        args.path.map(|path| if path.exists() { Path::new(".").join(path) } else { path });
    let named = in_folder.or(args.command.clone()).unwrap_or_default();
    args.result.prepare(&[&named])?;
    let (program, started, started_at) =
        (Program::find(&named, args.timeout)?, Instant::now(), report::now());
    let seen = Observation::of(&program, args.subcommands, console).await?;
    if seen.pages.is_none() {
        console.note("Requirements that need the subcommands' help are skipped; --subcommands runs each with --help.");
    }
    let flags = args.subcommands.then(|| "--subcommands".into()).into_iter();
    let flags = flags
        .chain(args.audit_profile.map(|profile| format!("--audit-profile {profile}")))
        .chain(args.principle.iter().map(|number| format!("--principle {number}")));
    let request = Request {
        by_name: args.command.is_some(),
        flags: flags.collect(),
        profile: args.audit_profile,
        started_at,
    };
    let card = Scorecard::new(
        &seen,
        audit::rows(&seen, args.audit_profile, &args.principle),
        request,
        started.elapsed(),
    );
    args.result.deliver(&card)?;
    Ok(check_floor(card.badge.score_pct.into(), args.fail_under, console))
}
