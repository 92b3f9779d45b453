//! One seated judge, and what a report says about it.

use std::collections::BTreeSet;
use std::sync::Arc;

use tokio::sync::OnceCell;

use super::hearing::Hearing;
use super::judge_config::JudgeConfig;
use super::record::{JudgeRecord, JudgeSettings};
use super::thresholds::Thresholds;
use super::{Ballot, poll, screening};
use crate::console::Console;
use crate::digest;
use crate::error::Result;
use crate::model::dialect::Adaptation;
use crate::model::embedded::{Model, Ranker};
use crate::model::{Cache, Client, Settings, without_folder};

#[derive(Clone)]
pub struct Judge {
    pub id: String,
    pub config: JudgeConfig,
    /// `None` for an embedded judge, whose model is loaded only when it is polled.
    pub client: Option<Arc<Client>>,
    pub ranker: Arc<OnceCell<Arc<Ranker>>>,
    /// Where an embedded judge keeps what it has worked out.
    pub cache: Option<Arc<Cache>>,
}

/// A judge that can be asked.
pub enum Ready<'a> {
    Embedded(Arc<Ranker>),
    Remote(&'a Client),
}

/// What one judge did in a scan.
#[derive(Default)]
pub struct Testimony {
    pub ballots: Vec<Ballot>,
    pub served_models: BTreeSet<String>,
    pub settings: Option<Settings>,
    pub adaptations: Vec<Adaptation>,
}

impl Judge {
    /// Loads an embedded judge's model, downloading it if it is not there yet.
    pub async fn ready(&self, console: &Console) -> Result<Ready<'_>> {
        if let Some(client) = &self.client {
            return Ok(Ready::Remote(client));
        }
        let load = async || {
            let model = Model::named(&self.config.model)?;
            let loaded =
                Ranker::load(model, self.config.path.as_deref(), self.cache.clone(), console).await;
            loaded.map(Arc::new).map_err(|error| error.about(format!("judge `{}`", self.id)))
        };
        Ok(Ready::Embedded(Arc::clone(self.ranker.get_or_try_init(load).await?)))
    }

    pub async fn hear(
        &self,
        ready: &Ready<'_>,
        hearing: &Hearing<'_>,
        console: &Console,
    ) -> Result<(JudgeRecord, Vec<Ballot>)> {
        let bar = console.steps(&self.id, hearing.ballots_per_judge());
        let mut record = self.record(ready);
        let testimony = match ready {
            Ready::Remote(client) => poll::ask(&self.id, client, hearing, &bar, console).await,
            Ready::Embedded(ranker) => {
                screening::ask(&self.id, ranker, self.thresholds(ranker), hearing, &bar).await?
            }
        };
        record.settings.sampling = testimony.settings.unwrap_or(record.settings.sampling);
        record.served_models =
            testimony.served_models.iter().map(|model| without_folder(model)).collect();
        record.adaptations = testimony.adaptations;
        record.spent = self.client.as_ref().map(|client| client.spending());
        Ok((record, testimony.ballots))
    }

    fn thresholds(&self, ranker: &Ranker) -> Thresholds {
        self.config.abstain_below.unwrap_or_else(|| Thresholds::built_in(ranker.model))
    }

    /// As configured, before anything has been observed.
    pub fn record(&self, ready: &Ready) -> JudgeRecord {
        let (provider, model, protocol, weights_hash, prompt, configured) = match ready {
            Ready::Embedded(ranker) => {
                let settings = JudgeSettings {
                    abstain_below: Some(self.thresholds(ranker)),
                    ..JudgeSettings::default()
                };
                let weights_hash = ranker.weights_hash().map(Into::into);
                (
                    "embedded",
                    ranker.model.name.into(),
                    "embedded".into(),
                    weights_hash,
                    ranker.model.procedure(),
                    settings,
                )
            }
            Ready::Remote(Client { connection, .. }) => {
                let settings =
                    JudgeSettings { sampling: connection.settings.clone(), abstain_below: None };
                let prompt = connection.full_instructions(poll::INSTRUCTIONS);
                (
                    connection.provider.name,
                    without_folder(&connection.model),
                    connection.method(),
                    None,
                    prompt,
                    settings,
                )
            }
        };
        JudgeRecord {
            id: self.id.clone(),
            provider: provider.into(),
            model,
            family: self.config.family(),
            protocol,
            weights_hash,
            prompt_hash: digest::of_bytes(prompt),
            settings: configured.clone(),
            configured,
            served_models: Vec::new(),
            fills_arguments: self.client.is_some(),
            adaptations: Vec::new(),
            spent: None,
        }
    }
}
