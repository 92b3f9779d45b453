use std::path::Path;

use jiff::Timestamp;

use super::LedgerArgs;
use crate::base::{Console, Error, Exit, Result};
use crate::cli::gate::check_floor;
use crate::cli::result_args::ResultArgs;
use crate::opt_in::pact::fingerprint::Fingerprint;
use crate::opt_in::pact::ledger::{Ledger, Until};

/// Score an agent's ledger on twelve dimensions, from 0 to 1000
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury pact fingerprint --ledger converter --out converter.html
  tooljury pact fingerprint --ledger converter --at 2027-03-01 --json")]
pub struct Args {
    #[command(flatten)]
    place: LedgerArgs,
    /// Count the entries up to this time, and decay until it: a date, or RFC 3339 [default: now]
    #[arg(long, value_name = "TIME", value_parser = time)]
    at: Option<Timestamp>,
    /// Exit with 1 when the score is below this
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=1000))]
    fail_under: Option<u16>,
    #[command(flatten)]
    result: ResultArgs,
}

/// A time without a zone is in UTC, and a date means its end.
pub(super) fn time(typed: &str) -> Result<Timestamp, &'static str> {
    let typed = typed.trim();
    let time =
        ["", "Z", "T23:59:59Z"].into_iter().find_map(|rest| format!("{typed}{rest}").parse().ok());
    time.ok_or("give a date such as 2027-03-01, or a time such as 2027-03-01T12:00:00Z")
}

pub(super) fn take(path: &Path, at: Option<Timestamp>) -> Result<(Ledger, Fingerprint)> {
    let ledger = Ledger::read(path, at.map_or(Until::End, Until::Time))?;
    if ledger.head.entries == 0 {
        return Err(Error::input("has no entry by that time")
            .about(ledger.file.display())
            .fix("commit a pact, or give a later --at"));
    }
    let fingerprint = Fingerprint::of(&ledger, at.unwrap_or_else(Timestamp::now));
    Ok((ledger, fingerprint))
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let (ledger, fingerprint) = take(&args.place.ledger, args.at)?;
    args.result.prepare(&[&ledger.file])?;
    args.result.deliver(&fingerprint)?;
    Ok(check_floor(fingerprint.score.unwrap_or(0).into(), args.fail_under.map(Into::into), console))
}
