//! Seating a jury: from its configuration to judges that can be asked.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;

use super::config::{Config, JudgeConfig};
use super::matching::Matcher;
use super::record::{JudgeRecord, JudgeSettings, JuryRecord};
use super::thresholds::Thresholds;
use super::{Ballot, family, poll, screening, trust};
use crate::console::Console;
use crate::error::{Error, Result};
use crate::model::embedded::{Model, Ranker};
use crate::model::{Client, Connection, Settings, without_folder};
use crate::suite::Suite;
use crate::surface::Surface;
use crate::{digest, text};

const DEFAULT_CONCURRENCY: usize = 8;
const DEFAULT_TIMEOUT_SECONDS: f64 = 120.0;
const DEFAULT_MAX_OUTPUT_TOKENS: u32 = 4096;

pub struct Jury {
    name: String,
    trim: f64,
    judges: Vec<Judge>,
    writer: Option<Arc<Client>>,
}

struct Judge {
    id: String,
    config: JudgeConfig,
    /// `None` for an embedded judge, whose model is loaded only when it is polled.
    client: Option<Arc<Client>>,
}

/// What one judge did in a scan.
pub(super) struct Testimony {
    pub ballots: Vec<Ballot>,
    pub served_models: BTreeSet<String>,
}

impl Jury {
    pub async fn seat(config: &Config, name: Option<&str>, console: &Console) -> Result<Self> {
        let (name, jury) = config.jury(name)?;
        let asks_remote =
            jury.judges.iter().chain(&jury.writer).any(|id| !config.judges[id].is_embedded());
        if let Some(file) = config.file.as_ref().filter(|_| asks_remote) {
            let remote: Vec<_> =
                config.judges.iter().filter(|(_, judge)| !judge.is_embedded()).collect();
            trust::confirm(file, &remote, console).await?;
        }
        let seat = |id: &String| Judge::new(id, &config.judges[id]);
        let judges = jury.judges.iter().map(seat).collect::<Result<Vec<_>>>()?;
        let writer = match &jury.writer {
            None => judges.iter().find_map(|judge| judge.client.clone()),
            Some(id) => match judges.iter().find(|judge| judge.id == *id) {
                Some(seated) => seated.client.clone(),
                None => seat(id)?.client,
            },
        };
        Ok(Self { name: name.into(), trim: jury.trim, judges, writer })
    }

    /// The language model that writes tasks; `None` means templates.
    pub fn writer(&self) -> Option<&Client> {
        self.writer.as_deref()
    }

    /// Loads the embedded models, downloading those that are not there yet.
    pub async fn load_rankers(&self, console: &Console) -> Result<Vec<Option<Arc<Ranker>>>> {
        let mut rankers = Vec::new();
        for Judge { id, config, client } in &self.judges {
            rankers.push(match client {
                Some(_) => None,
                None => {
                    let loaded =
                        Ranker::load(Model::named(&config.model)?, config.path.as_deref(), console)
                            .await;
                    Some(Arc::new(loaded.map_err(|error| error.about(format!("judge `{id}`")))?))
                }
            });
        }
        Ok(rankers)
    }

    /// Asks every judge every task. The judges work side by side, so a slow one holds up no other.
    pub async fn poll(
        &self,
        surface: &Surface,
        suite: &Suite,
        console: &Console,
    ) -> Result<(JuryRecord, Vec<Ballot>)> {
        if suite.hides_fields() && self.judges.iter().any(|judge| judge.client.is_some()) {
            return Err(Error::input(
                "this suite was made from templates, which are for embedded judges only",
            )
            .fix("leave out --suite so that the jury's writer makes one, or type your own"));
        }
        self.warn_of_kin(console);
        let rankers = self.load_rankers(console).await?;
        let (judges, tasks) =
            (text::count(self.judges.len(), "judge"), text::count(suite.tasks.len(), "task"));
        console.note(format!("Asking {judges} {tasks} each"));

        let matcher = Matcher::new(surface);
        let hear = async |(judge, ranker): (&Judge, &Option<Arc<Ranker>>)| {
            let bar = console.steps(&judge.id, suite.tasks.len());
            let testimony = match (&judge.client, ranker) {
                (Some(client), _) => poll::ask(&judge.id, client, suite, &matcher, &bar).await,
                (None, Some(ranker)) => {
                    screening::ask(
                        &judge.id,
                        ranker,
                        judge.thresholds(ranker),
                        surface,
                        suite,
                        &bar,
                    )
                    .await?
                }
                (None, None) => unreachable!("every embedded judge was loaded above"),
            };
            Ok((judge.record(ranker.as_deref(), testimony.served_models), testimony.ballots))
        };
        let heard: Result<Vec<_>> = try_join_all(self.judges.iter().zip(&rankers).map(hear)).await;
        let (judges, ballots): (Vec<_>, Vec<_>) = heard?.into_iter().unzip();
        Ok((
            JuryRecord::new(self.name.clone(), self.trim, 1, judges),
            ballots.into_iter().flatten().collect(),
        ))
    }

    fn warn_of_kin(&self, console: &Console) {
        let mut by_family = indexmap::IndexMap::<_, Vec<_>>::new();
        for judge in &self.judges {
            by_family.entry(judge.family()).or_default().push(&judge.id);
        }
        for (family, ids) in by_family.into_iter().filter(|(_, ids)| ids.len() > 1) {
            console.warn(format!(
                "the judges {} are all of the family {family}; trimming does not remove a mistake that they share",
                text::list(ids)
            ));
        }
    }
}

impl Judge {
    fn new(id: &str, config: &JudgeConfig) -> Result<Self> {
        let client = (!config.is_embedded()).then(|| connect(config)).transpose();
        let client = client.map_err(|error| error.about(format!("judge `{id}`")))?;
        Ok(Self { id: id.into(), config: config.clone(), client: client.map(Arc::new) })
    }

    fn family(&self) -> String {
        self.config
            .family
            .clone()
            .unwrap_or_else(|| family::of(&without_folder(&self.config.model)))
    }

    fn thresholds(&self, ranker: &Ranker) -> Thresholds {
        self.config.abstain_below.unwrap_or_else(|| Thresholds::built_in(ranker.model))
    }

    fn record(&self, ranker: Option<&Ranker>, served_models: BTreeSet<String>) -> JudgeRecord {
        let configured = JudgeSettings {
            sampling: self
                .client
                .as_ref()
                .map(|client| client.connection.settings.clone())
                .unwrap_or_default(),
            abstain_below: ranker.map(|ranker| self.thresholds(ranker)),
        };
        JudgeRecord {
            id: self.id.clone(),
            provider: self.config.provider.to_lowercase(),
            model: ranker.map_or_else(
                || without_folder(&self.config.model),
                |ranker| ranker.model.name.into(),
            ),
            family: self.family(),
            protocol: if ranker.is_some() { "embedded" } else { "openai-chat" }.into(),
            weights_hash: ranker.and_then(Ranker::weights_hash).map(Into::into),
            prompt_hash: digest::of_bytes(
                ranker.map_or(poll::INSTRUCTIONS.into(), |ranker| ranker.model.procedure()),
            ),
            settings: configured.clone(),
            configured,
            served_models: served_models.iter().map(|model| without_folder(model)).collect(),
            fills_arguments: ranker.is_none(),
        }
    }
}

fn connect(config: &JudgeConfig) -> Result<Client> {
    let key = config.api_key_env.as_ref().map(|name| {
        let key =
            std::env::var(name).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        key.ok_or_else(|| {
            Error::input(format!("its key variable {name} is not set"))
                .fix("set it, or choose another --jury")
        })
    });
    Client::new(Connection {
        base_url: config.url()?,
        key: key.transpose()?,
        model: config.model.clone(),
        settings: Settings {
            temperature: config.temperature.or(Some(0.0)),
            reasoning: config.reasoning.clone(),
            max_output_tokens: config.max_output_tokens.or(Some(DEFAULT_MAX_OUTPUT_TOKENS)),
        },
        concurrency: config.concurrency.unwrap_or(DEFAULT_CONCURRENCY),
        timeout: Duration::from_secs_f64(config.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS)),
    })
}
