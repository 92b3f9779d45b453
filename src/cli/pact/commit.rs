use std::path::PathBuf;

use serde_json::json;

use super::LedgerArgs;
use crate::base::{Console, Exit, Result, text};
use crate::cli::output;
use crate::opt_in::pact::file::PactFile;
use crate::opt_in::pact::ledger::{Event, Ledger};
use crate::opt_in::pact::transcripts;

/// Fix a pact's terms in the ledger, before any work
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury pact commit lengths.yaml --ledger converter

A pact, in YAML, JSON or TOML:
  name: lengths
  agent: Unit converter
  via: {a2a: 'http://localhost:8000'}
  repeats: 2
  limits: {latency_ms: 2000}
  cases:
    - input: Convert 5 miles to km
      criteria:
        - pattern: '8\\.05'
        - {prose: It gives no advice., dimension: scope-honesty}")]
pub struct Args {
    /// The pact
    file: PathBuf,
    #[command(flatten)]
    place: LedgerArgs,
    /// Print the pact's hash, and each input that it asks a reply to, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let terms = PactFile::read(&args.file)?.terms;
    let ledger = Ledger::append(&args.place.ledger, |ledger| {
        if ledger.open_pact(&terms).is_ok() {
            console.note("It is committed already, and waits for its run.");
            return Ok(Vec::new());
        }
        Ok(vec![Event::Committed { pact_hash: terms.hash(), terms: terms.clone().into() }])
    })?;
    let ((entry, pact), askings) = (ledger.open_pact(&terms)?, transcripts::blanks(&terms));
    let result = json!({"kind": "agent-pact-commitment", "schema_version": "1.0", "name": terms.name, "entry": entry, "pact_hash": pact.hash, "askings": askings});
    output::show(args.json, &result, || {
        format!(
            "Committed {} as entry {entry}, with the hash {}\n",
            text::inert(&terms.name),
            pact.hash
        )
    })?;
    Ok(Exit::Done)
}
