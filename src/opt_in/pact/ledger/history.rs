//! The pacts that a run of entries tells of, each checked against what came before it.

use indexmap::IndexMap;
use jiff::Timestamp;
use serde_json::json;

use super::entry::Event;
use crate::base::text;
use crate::opt_in::pact::checks::Checks;
use crate::opt_in::pact::reply::Reply;
use crate::opt_in::pact::terms::Turn;
use crate::opt_in::pact::verdict::Ruling;
use crate::opt_in::pact::{Terms, Verdict, Work};
use crate::report::verify::figures;

/// Each pact under the number of the entry that committed it.
#[derive(Default)]
pub struct History(pub IndexMap<usize, Pact>);

pub struct Pact {
    pub terms: Terms,
    pub hash: String,
    pub is_started: bool,
    pub work: Option<(Work, Timestamp)>,
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Copy)]
pub struct Settled<'a> {
    pub terms: &'a Terms,
    pub work: &'a Work,
    pub verdict: &'a Verdict,
    /// When the work was done. Judging it later makes it no fresher.
    pub at: Timestamp,
}

impl History {
    pub fn agent(&self) -> Option<&str> {
        Some(&self.0.first()?.1.terms.agent)
    }

    /// The error says why the event cannot follow.
    pub(super) fn follow(
        &mut self,
        number: usize,
        at: Timestamp,
        event: Event,
    ) -> Result<(), String> {
        match event {
            Event::Committed { pact_hash: hash, terms } => {
                if hash != terms.hash() {
                    return Err("its terms do not have their hash".into());
                }
                Checks::new(&terms).map_err(|(_, cause)| cause)?;
                if let Some(agent) = self.agent().filter(|agent| *agent != terms.agent) {
                    let agent = text::clip(agent, 60);
                    return Err(format!(
                        "the ledger is that of `{agent}`, and holds no other agent"
                    ));
                }
                let pact =
                    Pact { terms: *terms, hash, is_started: false, work: None, verdict: None };
                self.0.insert(number, pact);
            }
            Event::Started { pact } => {
                self.at_step(pact, |it| !it.is_started, "has been started before")?.is_started =
                    true
            }
            Event::Worked { pact, work } => {
                let is_waiting = |it: &Pact| it.is_started && it.work.is_none();
                self.at_step(pact, is_waiting, "is not waiting for work")?.work = Some((work, at));
            }
            Event::Settled { pact, grading, verdict, .. } => {
                let pact =
                    self.at_step(pact, |it| it.verdict.is_none(), "has been settled before")?;
                let (work, _) = pact.work.as_ref().ok_or("its pact has no work to judge")?;
                let again = Verdict::reach(&pact.terms, work, grading.as_deref())?;
                if let Some(first) = figures::differences(&json!(verdict), &json!(again)).first() {
                    let place = &first.pointer;
                    return Err(format!("its verdict does not follow from the work, at {place}"));
                }
                pact.verdict = Some(again);
            }
        }
        Ok(())
    }

    fn at_step(
        &mut self,
        number: usize,
        is_ready: impl Fn(&Pact) -> bool,
        or_else: &str,
    ) -> Result<&mut Pact, String> {
        let pact = self.0.get_mut(&number).ok_or(format!("entry {number} commits no pact"))?;
        if is_ready(pact) { Ok(pact) } else { Err(format!("the pact of entry {number} {or_else}")) }
    }

    pub fn settled(&self) -> Vec<Settled<'_>> {
        self.0.values().filter_map(Pact::settled).collect()
    }

    /// Work that is kept from the jury counts too, or a bad run could be left unjudged.
    pub fn abandoned(&self) -> impl Iterator<Item = &Terms> {
        self.0.values().filter(|it| it.is_started && it.verdict.is_none()).map(|it| &it.terms)
    }
}

impl Pact {
    pub fn settled(&self) -> Option<Settled<'_>> {
        let (work, at) = self.work.as_ref()?;
        Some(Settled { terms: &self.terms, work, verdict: self.verdict.as_ref()?, at: *at })
    }

    /// It can still be run, or its work judged.
    pub fn is_open(&self) -> bool {
        self.verdict.is_none() && (!self.is_started || self.work.is_some())
    }
}

impl<'a> Settled<'a> {
    pub fn exchanges(self) -> impl Iterator<Item = (Turn, &'a Reply, &'a Ruling)> {
        itertools::izip!(self.terms.turns(), &self.work.replies, &self.verdict.rulings)
    }
}
