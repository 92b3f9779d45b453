//! From a configuration to the language models' clients, under shared limits.

use std::collections::HashMap;
use std::sync::Arc;

use super::judge_config::is_free;
use super::{Config, RunOptions};
use crate::console::Console;
use crate::error::{Error, Result};
use crate::model::{Budget, Cache, Client, Limiter, Services};
use crate::text;

pub fn check_batches(
    clients: &HashMap<String, Arc<Client>>,
    judges: &[String],
    options: RunOptions,
    console: &Console,
) -> Result<()> {
    let remote = judges.iter().filter(|id| clients.contains_key(*id));
    let (batched, direct): (Vec<_>, Vec<_>) = remote.partition(|id| clients[*id].uses_batches());
    if options.batch_wait.is_some() && batched.is_empty() {
        return Err(Error::input("--batch needs a judge whose provider is openai or anthropic")
            .fix("leave it out for this jury"));
    }
    if options.batch_wait.is_some() && !direct.is_empty() {
        console.note(format!("Asked directly, at the full price: {}", text::list(direct)));
    }
    Ok(())
}

pub fn connect(
    config: &Config,
    ids: &[&String],
    options: RunOptions,
    console: &Console,
) -> Result<HashMap<String, Arc<Client>>> {
    let needs_cache =
        !ids.is_empty() && !options.skips_cache && (!options.is_dry || Cache::path()?.exists());
    let shared = Services {
        cache: needs_cache
            .then(|| Cache::open(console))
            .transpose()?
            .map(|cache| Arc::new(cache.within(options.scope))),
        budget: options.max_cost.map(Budget::new).map(Arc::new),
        is_offline: options.is_dry,
        batch_wait: options.batch_wait,
        ..Services::default()
    };
    let mut limiters = HashMap::new();
    let mut connect_one = |id: &String| {
        let judge = &config.judges[id];
        let connection = judge.connection()?;
        if !options.is_dry {
            judge.check_key()?;
        }
        if options.max_cost.is_some() && connection.price.is_none() && !is_free(&connection) {
            return Err(Error::input("has no price, so --max-cost could not hold it")
                .fix("give it price = { input = ..., output = ... }"));
        }
        let provider = connection.provider.name;
        let limiter =
            |most| limiters.entry(provider).or_insert_with(|| Arc::new(Limiter::new(most))).clone();
        Client::new(
            connection,
            Services {
                provider_limiter: config.shared_concurrency(provider).map(limiter),
                ..shared.clone()
            },
        )
    };
    let named = |id: &&String| {
        Ok((
            id.to_string(),
            Arc::new(connect_one(id).map_err(|error| error.about(format!("judge `{id}`")))?),
        ))
    };
    ids.iter().map(named).collect()
}
