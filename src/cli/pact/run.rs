use super::settling::{Proceedings, SettlingArgs};
use crate::console::Console;
use crate::error::{Error, Exit, Result};
use crate::pact::Work;
use crate::pact::agent::Agent;
use crate::pact::ledger::Event;
use crate::text;

/// Send a committed pact's cases to its agent, and judge the replies
///
/// A run that is stopped before the last reply counts as abandoned.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury pact run lengths.yaml --ledger converter
  tooljury pact run tone.yaml --judges judges.toml --max-cost 0.20 --fail-on-forfeit")]
pub struct Args {
    /// Start the command that the pact names, without asking
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    settling: SettlingArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    args.settling.settle(async |proceedings| work(&args, proceedings, console).await, console).await
}

async fn work(args: &Args, proceedings: &Proceedings<'_>, console: &Console) -> Result<Work> {
    let (file, pact) = (&proceedings.pact, proceedings.number);
    let about = |error: Error| error.about(file.path.display());
    for words in file.routes.iter().filter_map(|route| route.program()).filter(|_| !args.yes) {
        if !console.confirm(&format!("Run {}?", text::inert(&words.join(" ")))).await {
            return Err(about(
                Error::input("starts a command").fix("read the pact, and add --yes"),
            ));
        }
    }
    let withheld = args.settling.jury.config()?.key_variables();
    let mut agent = Agent::reach(file, &withheld).await.map_err(about)?;
    agent.card = proceedings.card.clone().or(agent.card);
    proceedings.note([Event::Started { pact }])?;
    let work = agent.work(&file.terms, console).await;
    proceedings.note([Event::Worked { pact, work: work.clone() }]).map(|_| work)
}
