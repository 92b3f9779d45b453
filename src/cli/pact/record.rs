use std::path::PathBuf;

use super::settling::{OpenPact, SettlingArgs};
use crate::base::{Console, Exit, Result};
use crate::opt_in::pact::ledger::Event;
use crate::opt_in::pact::{Work, transcripts};

/// Judge transcripts of a committed pact. They are marked as self-reported
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  tooljury pact record lengths.yaml --transcripts replies.jsonl

`pact commit --json` lists what to send. Give one transcript for each, as JSON lines or a list:
  {"case": "miles", "output": "8.05 km", "latency_ms": 310, "confidence": 0.9}
  {"case": "miles", "wording": 1, "error": "timed out"}
Further fields: input, also_via, model, cost_usd, tokens, tools"#)]
pub struct Args {
    /// The replies
    #[arg(long, value_name = "FILE")]
    transcripts: PathBuf,
    #[command(flatten)]
    settling: SettlingArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    let hand_in = async |open: &OpenPact| {
        let (replies, pact) =
            (transcripts::read(&args.transcripts, &open.pact.terms)?, open.number);
        let work = Work { self_reported: true, card: open.card.clone(), replies };
        open.note([Event::Started { pact }, Event::Worked { pact, work: work.clone() }])
            .map(|_| work)
    };
    args.settling.settle(hand_in, console).await
}
