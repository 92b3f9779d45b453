//! What `run` and `record` share: the committed pact, its jury, and the verdict.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::LedgerArgs;
use crate::base::{About, Console, Error, Exit, Result};
use crate::cli::jury_args::{BudgetArgs, JuryArgs};
use crate::cli::output;
use crate::jury::Jury;
use crate::opt_in::pact::claims::{self, Card};
use crate::opt_in::pact::file::PactFile;
use crate::opt_in::pact::grading::{self, Grading};
use crate::opt_in::pact::ledger::{Event, Ledger, Until};
use crate::opt_in::pact::rubric::RUBRIC;
use crate::opt_in::pact::{Settlement, Verdict, Work, sheet};

#[derive(clap::Args)]
pub struct SettlingArgs {
    /// The pact, as it was committed
    file: PathBuf,
    #[command(flatten)]
    place: LedgerArgs,
    /// The agent's card or tool listing [default: what it serves]
    #[arg(long, value_name = "FILE")]
    card: Option<PathBuf>,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    /// Exit with 1 when the bond would be forfeited
    #[arg(long)]
    fail_on_forfeit: bool,
    #[command(flatten)]
    pub jury: JuryArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

/// A committed pact on its way to a verdict.
pub struct OpenPact<'a> {
    args: &'a SettlingArgs,
    pub pact: PactFile,
    /// The number of the entry that committed it.
    pub number: usize,
    pub card: Option<Card>,
    /// What an earlier run left unjudged.
    work: Option<Work>,
    jury: Option<Jury>,
}

impl SettlingArgs {
    /// `obtain` is asked for the work, unless an earlier run left it unjudged.
    pub async fn settle(
        &self,
        obtain: impl AsyncFnOnce(&OpenPact) -> Result<Work>,
        console: &Console,
    ) -> Result<Exit> {
        let open = self.open(console).await?;
        match &open.work {
            Some(work) => open.settle(work, console).await,
            None => open.settle(&obtain(&open).await?, console).await,
        }
    }

    /// All that can fail before the pact is started does so here.
    async fn open(&self, console: &Console) -> Result<OpenPact<'_>> {
        let (pact, ledger) =
            (PactFile::read(&self.file)?, Ledger::read(&self.place.ledger, Until::End)?);
        let (number, standing) = ledger.open_pact(&pact.terms).about(self.file.display())?;
        let work = standing.work.clone().map(|(work, _)| work);
        if work.is_some() {
            console.say("The ledger has this pact's work already, so that is what is judged.");
        }
        let jury = match pact.terms.has_prose() {
            true => Some(self.jury.open(self.budget.options(), console).await?.1),
            false => None,
        };
        jury.iter().try_for_each(grading::check_jury)?;
        let card = self.card.as_deref().map(claims::read_card).transpose()?;
        Ok(OpenPact { args: self, pact, number, card, work, jury })
    }
}

impl OpenPact<'_> {
    fn ledger(&self) -> &Path {
        &self.args.place.ledger
    }

    pub fn note(&self, events: impl Into<Vec<Event>>) -> Result<Ledger> {
        Ledger::append(self.ledger(), |_| Ok(events.into()))
    }

    async fn settle(&self, work: &Work, console: &Console) -> Result<Exit> {
        let (terms, questions) = (&self.pact.terms, grading::questions(&self.pact.terms, work));
        let grading = match self.jury.as_ref().filter(|_| !questions.is_empty()) {
            Some(jury) => Some(Grading::ask(jury, &questions, console).await.map_err(|error| {
                error.fix("the work is in the ledger; run this again, with this jury or another, to have it judged")
            })?),
            None => None,
        };
        let verdict = Verdict::reach(terms, work, grading.as_ref()).map_err(Error::failed_check)?;
        let settled = Event::Settled {
            pact: self.number,
            rubric: RUBRIC.into(),
            grading: grading.map(Box::new),
            verdict: verdict.clone(),
        };
        let ledger = self.note([settled])?;
        let result = json!({"kind": "agent-pact-verdict", "schema_version": "1.0", "name": terms.name, "pact_hash": terms.hash(),
            "entry": ledger.head.entries, "self_reported": work.self_reported, "verdict": verdict, "replies": work.replies});
        let text = || {
            ledger.history.0[&self.number].settled().map(sheet::verdict::text).unwrap_or_default()
        };
        output::show(self.args.json, &result, text)?;
        Ok(if self.args.fail_on_forfeit && verdict.bond == Settlement::Forfeited {
            Exit::GateFailed
        } else {
            Exit::Done
        })
    }
}
