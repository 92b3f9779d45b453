//! From a configuration to a jury that can be polled.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::future::try_join_all;
use indexmap::IndexMap;

use super::connecting::{check_batches, connect};
use super::hearing::Hearing;
use super::judge::{Judge, Ready};
use super::layout::WindowPolicy;
use super::{Ballot, Config, JuryRecord, trust};
use crate::console::Console;
use crate::error::{Error, Result};
use crate::model::embedded::{Model, Ranker};
use crate::model::{Cache, Client, Spending};
use crate::suite::Suite;
use crate::surface::Surface;
use crate::text;

pub struct Jury {
    name: String,
    trim: f64,
    pub(super) judges: Vec<Judge>,
    /// The writer's id and client. It may also be one of the judges.
    pub(super) writer: Option<(String, Arc<Client>)>,
}

/// What the user chose about one run.
#[derive(Clone, Copy, Default)]
pub struct RunOptions {
    pub skips_cache: bool,
    pub max_cost: Option<f64>,
    /// Nothing is sent, so no key and no consent is needed.
    pub is_dry: bool,
    /// Keeps this run's replies apart from all others in the cache.
    pub scope: Option<u64>,
    /// Use the providers' batch APIs, and wait this long for them.
    pub batch_wait: Option<std::time::Duration>,
}

impl Jury {
    pub async fn seat(
        config: &Config,
        name: Option<&str>,
        options: RunOptions,
        console: &Console,
    ) -> Result<Self> {
        let (name, jury) = config.jury(name)?;
        let remote = config.language_models(jury);
        if !options.is_dry {
            trust::confirm(config, &remote, console).await?;
        }
        let clients = connect(config, &remote, options, console)?;
        check_batches(&clients, &jury.judges, options, console)?;
        let has_weights = |id: &String| {
            !clients.contains_key(id)
                && Model::named(&config.judges[id].model).is_ok_and(|it| it.weights.is_some())
        };
        // Nothing was paid for what it holds, so a scan goes on without it.
        let cache = (jury.judges.iter().any(has_weights)
            && !options.skips_cache
            && !options.is_dry
            && options.scope.is_none())
        .then(|| {
            Cache::open(console).inspect_err(|error| console.warn(&error.cause)).ok().map(Arc::new)
        })
        .flatten();
        let seat = |id: &String| Judge {
            id: id.clone(),
            config: config.judges[id].clone(),
            client: clients.get(id).cloned(),
            ranker: Default::default(),
            cache: cache.clone(),
        };
        let writer = jury
            .writer
            .as_ref()
            .or(remote.first().copied())
            .map(|id| (id.clone(), clients[id].clone()));
        let seated = Self {
            name: name.into(),
            trim: jury.trim,
            judges: jury.judges.iter().map(seat).collect(),
            writer,
        };
        seated.warn_of_kin(console);
        Ok(seated)
    }

    /// The same judges, limits and budget, with what they spend counted afresh.
    pub fn for_another_scan(&self) -> Self {
        let clients: HashMap<_, _> = self
            .clients()
            .into_iter()
            .map(|(id, client)| (id, Arc::new(client.for_another_scan())))
            .collect();
        let judge =
            |judge: &Judge| Judge { client: clients.get(&*judge.id).cloned(), ..judge.clone() };
        Self {
            name: self.name.clone(),
            trim: self.trim,
            judges: self.judges.iter().map(judge).collect(),
            writer: self.writer.as_ref().map(|(id, _)| (id.clone(), clients[&**id].clone())),
        }
    }

    /// The language model that writes tasks; `None` means templates.
    pub fn writer(&self) -> Option<&Client> {
        self.writer.as_ref().map(|(_, client)| &**client)
    }

    /// The embedded judges' models.
    pub async fn rankers(&self, console: &Console) -> Result<Vec<Arc<Ranker>>> {
        let embedded =
            |ready| if let Ready::Embedded(ranker) = ready { Some(ranker) } else { None };
        Ok(self.ready(console).await?.into_iter().filter_map(embedded).collect())
    }

    /// What a report would say was configured, without asking a judge anything.
    pub async fn record(&self, repeats: u32, console: &Console) -> Result<JuryRecord> {
        let ready = self.ready(console).await?;
        let judges = self.judges.iter().zip(&ready).map(|(judge, ready)| judge.record(ready));
        Ok(JuryRecord::new(self.name.clone(), self.trim, repeats, self.window(), judges.collect()))
    }

    /// The same for a hearing with a prompt of its own, which shows no tools. It has what was spent.
    pub async fn record_under(
        &self,
        prompt: &serde_json::Value,
        console: &Console,
    ) -> Result<JuryRecord> {
        let JuryRecord { name, trim, mut judges, .. } = self.record(1, console).await?;
        judges.iter_mut().for_each(|judge| judge.prompt_hash = crate::digest::of_json(prompt));
        Ok(JuryRecord { spent: self.spending(), ..JuryRecord::new(name, trim, 1, None, judges) })
    }

    /// The judges that are language models, each with its id.
    pub fn remote_judges(&self) -> impl Iterator<Item = (&str, &Client)> {
        self.judges.iter().filter_map(|judge| Some((&*judge.id, &**judge.client.as_ref()?)))
    }

    pub fn has_embedded_judge(&self) -> bool {
        self.judges.iter().any(|judge| judge.client.is_none())
    }

    pub fn has_language_model(&self) -> bool {
        self.window().is_some()
    }

    async fn ready(&self, console: &Console) -> Result<Vec<Ready<'_>>> {
        let mut ready = Vec::new();
        for judge in &self.judges {
            ready.push(judge.ready(console).await?);
        }
        Ok(ready)
    }

    pub(super) fn window(&self) -> Option<WindowPolicy> {
        WindowPolicy::fitting(
            self.judges.iter().filter_map(|judge| Some(&*judge.client.as_ref()?.connection)),
        )
    }

    /// Asks every judge every task. The judges work side by side, so a slow one holds up no other.
    pub async fn poll(
        &self,
        surface: &Surface,
        suite: &Suite,
        seed: u64,
        repeats: u32,
        console: &Console,
    ) -> Result<(JuryRecord, Vec<Ballot>)> {
        let window = self.window();
        if suite.hides_fields() && window.is_some() {
            return Err(Error::input(
                "this suite was made from templates, which are for embedded judges only",
            )
            .fix("scan the tools afresh, so that the jury's writer makes one, or type your own; a report will do as the source"));
        }
        let ready = self.ready(console).await?;
        let hearing = Hearing::new(surface, suite, window, seed, repeats);
        console.note(format!(
            "Asking {} {} each",
            text::count(self.judges.len(), "judge"),
            text::count(suite.tasks.len(), "task")
        ));

        let heard = try_join_all(
            self.judges
                .iter()
                .zip(&ready)
                .map(|(judge, ready)| judge.hear(ready, &hearing, console)),
        )
        .await?;
        let (judges, ballots): (Vec<_>, Vec<_>) = heard.into_iter().unzip();
        let mut record = JuryRecord::new(self.name.clone(), self.trim, repeats, window, judges);
        if window.is_some() {
            record.seed = Some(seed.to_string());
            record.layouts = hearing
                .placings
                .iter()
                .map(|placing| placing.record(&hearing.specs, &suite.tasks))
                .collect();
        }
        record.spent = self.spending();
        Ok((record, ballots.into_iter().flatten().collect()))
    }

    /// Each language model once, be it judge, writer or both.
    pub(super) fn clients(&self) -> IndexMap<&str, &Client> {
        let writer = self.writer.iter().map(|(id, client)| (&**id, &**client));
        self.remote_judges().chain(writer).collect()
    }

    pub fn spending(&self) -> Option<Spending> {
        let clients = self.clients();
        (!clients.is_empty()).then(|| clients.values().map(|client| client.spending()).sum())
    }

    fn warn_of_kin(&self, console: &Console) {
        let mut by_family = IndexMap::<_, Vec<_>>::new();
        for judge in &self.judges {
            by_family.entry(judge.config.family()).or_default().push(&judge.id);
        }
        for (family, ids) in by_family.into_iter().filter(|(_, ids)| ids.len() > 1) {
            let ids = text::list(ids);
            console.warn(format!("the judges {ids} are all of the family {family}; trimming does not remove a mistake that they share"));
        }
    }
}
