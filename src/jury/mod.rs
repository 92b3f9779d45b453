//! The judges: who they are, what each task shows them, how they are polled, and their ballots.

mod ballot;
pub mod check;
mod checking;
mod config;
mod conversation;
pub mod discover;
pub mod discrepancy;
mod forecast;
mod integrity;
mod layout;
mod leaked_call;
mod open;
mod outcome;
mod poll;
mod questions;
mod record;
mod searching;
pub mod trust;

use std::sync::Arc;

use indexmap::IndexMap;

pub use ballot::{Ballot, Outcome, Searched, Status, ballots_hash};
pub use config::Config;
pub use forecast::{Forecast, Preparation};
pub use layout::Layout;
pub use questions::Questions;
pub use record::{JudgeRecord, JuryRecord, Supplied, fingerprint};

use self::layout::WindowPolicy;
use crate::base::{About, Console, Result};
use crate::model::{Client, Loaded, Spending, embedded};

/// The share of judges dropped at each end, unless a jury says otherwise.
pub const DEFAULT_TRIM: f64 = 0.2;

pub struct Jury {
    pub name: String,
    pub trim: f64,
    pub judges: Vec<Judge>,
    /// It may also be one of the judges.
    pub writer: Option<Judge>,
    /// They check the writer's tasks under rubric 2.0, and may also be judges.
    pub checkers: Vec<Judge>,
    /// The user neither named nor configured it, so it is only asked where there are tasks for it.
    pub is_unchosen: bool,
}

#[derive(Clone)]
pub struct Judge {
    pub id: String,
    pub family: String,
    pub client: Arc<Client>,
}

impl Jury {
    /// The same judges, limits and budget, with what they spend counted afresh.
    pub fn for_another_scan(&self) -> Self {
        let clients: IndexMap<_, _> =
            self.members().map(|(id, client)| (id, Arc::new(client.for_another_scan()))).collect();
        let fresh = |judge: &Judge| Judge { client: clients[&*judge.id].clone(), ..judge.clone() };
        let (judges, writer) =
            (self.judges.iter().map(fresh).collect(), self.writer.as_ref().map(fresh));
        let checkers = self.checkers.iter().map(fresh).collect();
        Self { name: self.name.clone(), judges, writer, checkers, ..*self }
    }

    /// The language model that writes tasks; `None` means templates.
    pub fn writer(&self) -> Option<&Client> {
        self.writer.as_ref().map(|writer| &*writer.client)
    }

    /// Whether some judge chooses a tool and gives no arguments.
    pub fn is_screening(&self) -> bool {
        self.judges.iter().any(|judge| !judge.client.profile().fills_arguments)
    }

    pub fn is_embedded(&self) -> bool {
        self.judges.iter().all(|judge| judge.client.profile().protocol == embedded::PROTOCOL)
    }

    /// Whether some replies come from outside, for a later run.
    pub fn is_deferred(&self) -> bool {
        self.members().any(|(_, client)| client.profile().is_deferred)
    }

    pub fn has_language_model(&self) -> bool {
        self.window().is_some()
    }

    pub fn spending(&self) -> Option<Spending> {
        let spent = Vec::from_iter(self.members().filter_map(|(_, client)| client.spending()));
        (!spent.is_empty()).then(|| spent.into_iter().sum())
    }

    /// What a report would say was configured. This loads the judges, and asks them nothing.
    pub async fn record(&self, repeats: u32, console: &Console) -> Result<JuryRecord> {
        let mut judges = Vec::new();
        for judge in &self.judges {
            let loaded = judge.client.load(console).await;
            let Loaded { weights_hash, program_version } =
                loaded.about(format!("judge `{}`", judge.id))?;
            judges.push(JudgeRecord {
                weights_hash,
                program_version,
                ..JudgeRecord::configured(judge)
            });
        }
        Ok(JuryRecord::new(self.name.clone(), self.trim, repeats, self.window(), judges))
    }

    pub fn window(&self) -> Option<WindowPolicy> {
        WindowPolicy::fitting(self.judges.iter().map(|judge| judge.client.profile()))
    }

    /// Each model once, whatever its roles.
    fn members(&self) -> impl Iterator<Item = (&str, &Client)> {
        let all = self
            .judges
            .iter()
            .chain(&self.writer)
            .chain(&self.checkers)
            .map(|it| (&*it.id, &*it.client));
        IndexMap::<_, _>::from_iter(all).into_iter()
    }
}
