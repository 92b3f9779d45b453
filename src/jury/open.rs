//! From a configuration to a jury that can be polled, under shared limits.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Config, Judge, Jury, trust};
use crate::base::{About, Console, Error, Result, text};
use crate::model::{Client, Limiter, RunOptions, Services};

/// With three, two can outvote one.
const USUAL_CHECKERS: usize = 3;

impl Jury {
    pub async fn open(
        config: &Config,
        name: Option<&str>,
        options: RunOptions,
        console: &Console,
    ) -> Result<Self> {
        let is_unchosen = name.is_none() && config.is_built_in();
        let (name, jury) = config.jury(name)?;
        let language_models = config.language_models(jury);
        if !options.is_dry {
            trust::confirm(config, &language_models, console).await?;
        }
        let shared = Services::new(options, !language_models.is_empty(), console)?;
        let (mut members, mut limiters) = (HashMap::new(), HashMap::new());
        for id in jury.members() {
            let client = client(config, id, &shared, &mut limiters);
            let client = client.about(format!("judge `{id}`"))?.into();
            members
                .insert(id, Judge { id: id.clone(), family: config.judges[id].family(), client });
        }
        let writer = jury.writer.as_ref().or(language_models.first().copied());
        let checkers = match jury.checkers.is_empty() {
            true => {
                let by_family = language_models.iter().unique_by(|id| &members[**id].family);
                by_family.take(USUAL_CHECKERS).copied().collect()
            }
            false => Vec::from_iter(&jury.checkers),
        };
        let jury = Self {
            name: name.into(),
            trim: jury.trim,
            is_unchosen,
            judges: jury.judges.iter().map(|id| members[id].clone()).collect(),
            writer: writer.map(|id| members[id].clone()),
            checkers: checkers.into_iter().map(|id| members[id].clone()).collect(),
        };
        options.batch_wait.map(|_| jury.check_batches(console)).transpose()?;
        jury.warn_of_shared_families(console);
        Ok(jury)
    }

    fn check_batches(&self, console: &Console) -> Result<()> {
        let paid = self.judges.iter().filter(|judge| judge.client.profile().is_language_model());
        let (batched, direct): (Vec<_>, Vec<_>) =
            paid.partition(|judge| judge.client.profile().is_batched);
        if batched.is_empty() {
            return Err(Error::input(
                "--batch needs a judge whose provider is openai or anthropic",
            )
            .fix("leave it out for this jury"));
        }
        if !direct.is_empty() {
            let ids = text::list(direct.iter().map(|judge| &judge.id));
            console.note(format!("Asked directly, at the full price: {ids}"));
        }
        Ok(())
    }

    fn warn_of_shared_families(&self, console: &Console) {
        let mut by_family = IndexMap::<_, Vec<_>>::new();
        for judge in &self.judges {
            by_family.entry(&judge.family).or_default().push(&judge.id);
        }
        for (family, ids) in by_family.into_iter().filter(|(_, ids)| ids.len() > 1) {
            let ids = text::list(ids);
            console.warn(format!("the judges {ids} are all of the family {family}; trimming does not remove a mistake that they share"));
        }
    }
}

/// `limiters` holds those that all judges of one provider share.
fn client(
    config: &Config,
    id: &str,
    shared: &Services,
    limiters: &mut HashMap<&str, Arc<Limiter>>,
) -> Result<Client> {
    let backend = config.judges[id].open(shared)?;
    let profile = backend.profile();
    if !shared.options.is_dry {
        config.judges[id].check_key()?;
    }
    if shared.budget.is_some() && profile.price.is_none() && !profile.is_free {
        return Err(Error::input("has no price, so --max-cost could not hold it")
            .fix("give it price = { input = ..., output = ... }"));
    }
    let limiter = |most| {
        limiters.entry(profile.provider).or_insert_with(|| Limiter::new(most).into()).clone()
    };
    let provider_limiter = config.shared_concurrency(profile.provider).map(limiter);
    Ok(Client::new(backend, Services { provider_limiter, ..shared.clone() }))
}
