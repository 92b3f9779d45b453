use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::LedgerArgs;
use super::fingerprint::take;
use crate::base::{Console, Exit, Result};
use crate::cli::{output, sign};
use crate::opt_in::pact::Dimension;
use crate::report::envelope;

/// Sign today's fingerprint, or a part of it, for someone else to verify
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury pact attest --ledger converter --key key.pem --dimensions accuracy,latency --days 7
  tooljury verify attestation.dsse.json --key key.pub.pem")]
pub struct Args {
    #[command(flatten)]
    place: LedgerArgs,
    /// The private key, from `tooljury keygen`
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// Disclose only these [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    dimensions: Vec<Dimension>,
    /// Disclose score and tier too, which give away the mean of the other dimensions
    #[arg(long, requires = "dimensions")]
    with_score: bool,
    /// How long it is valid
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..=366))]
    days: u16,
    /// Where to save it
    #[arg(long, short, value_name = "FILE", default_value = "attestation.dsse.json")]
    out: PathBuf,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let (key, (ledger, whole)) =
        (envelope::private_key(&args.key)?, take(&args.place.ledger, None)?);
    let is_withheld = |it: &Dimension| !args.dimensions.is_empty() && !args.dimensions.contains(it);
    let withheld = Vec::from_iter(Dimension::ALL.into_iter().filter(is_withheld));
    let shows_score = args.with_score || withheld.is_empty();
    let mut fingerprint = whole.withholding(withheld, shows_score);
    let end = Timestamp::now() + SignedDuration::from_hours(24 * i64::from(args.days));
    fingerprint.expires_at = Some(format!("{end:.0}"));
    output::refuse_overwrite(&args.out, &[&args.key, &ledger.file])?;
    sign::save(&json!(fingerprint), &key, &args.out, console)
}
