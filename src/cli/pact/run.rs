use super::settling::{OpenPact, SettlingArgs};
use crate::base::{Console, Error, Exit, Result, text};
use crate::opt_in::pact::Work;
use crate::opt_in::pact::agent::Agent;
use crate::opt_in::pact::ledger::Event;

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
    args.settling.settle(async |open| work(&args, open, console).await, console).await
}

async fn work(args: &Args, open: &OpenPact<'_>, console: &Console) -> Result<Work> {
    let (file, pact) = (&open.pact, open.number);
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
    agent.card = open.card.clone().or(agent.card);
    open.note([Event::Started { pact }])?;
    let work = agent.work(&file.terms, console).await;
    open.note([Event::Worked { pact, work: work.clone() }]).map(|_| work)
}
