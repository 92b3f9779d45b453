mod attest;
mod commit;
mod compare;
mod fingerprint;
mod record;
mod run;
mod settling;

use std::path::PathBuf;

use crate::base::{Console, Exit, Result};

/// Keep a record of an agent's work, and score its behaviour. This runs the agent
#[derive(clap::Subcommand)]
#[command(after_help = "\
Examples:
  tooljury pact commit lengths.yaml
  tooljury pact run lengths.yaml
  tooljury pact fingerprint")]
pub enum Command {
    Commit(commit::Args),
    Run(run::Args),
    Record(record::Args),
    Fingerprint(fingerprint::Args),
    Compare(compare::Args),
    Attest(attest::Args),
}

#[derive(clap::Args)]
struct LedgerArgs {
    /// The folder of the agent's ledger
    #[arg(long, value_name = "DIR", default_value = "tooljury-ledger")]
    ledger: PathBuf,
}

pub async fn run(command: Command, console: &Console) -> Result<Exit> {
    match command {
        Command::Commit(args) => commit::run(args, console),
        Command::Run(args) => run::run(args, console).await,
        Command::Record(args) => record::run(args, console).await,
        Command::Fingerprint(args) => fingerprint::run(args, console),
        Command::Compare(args) => compare::run(args, console),
        Command::Attest(args) => attest::run(args, console),
    }
}
