//! What the models of one run share.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::{Budget, Cache, Limiter};
use crate::base::{Console, Result};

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
    pub batch_wait: Option<Duration>,
}

#[derive(Clone, Default)]
pub struct Services {
    pub options: RunOptions,
    pub console: Console,
    pub cache: Option<Arc<Cache>>,
    pub budget: Option<Arc<Budget>>,
    pub provider_limiter: Option<Arc<Limiter>>,
    /// A failure is reported at once, without retries.
    pub tries_once: bool,
    /// Opened when the first embedded model asks for it.
    pub vector_cache: Arc<OnceLock<Option<Arc<Cache>>>>,
}

impl Services {
    pub fn new(options: RunOptions, has_language_model: bool, console: &Console) -> Result<Self> {
        let needs_cache = has_language_model
            && !options.skips_cache
            && (!options.is_dry || Cache::path()?.exists());
        let cache = needs_cache.then(|| Cache::open(console)).transpose()?;
        Ok(Self {
            options,
            console: console.clone(),
            cache: cache.map(|cache| Arc::new(cache.within(options.scope))),
            budget: options.max_cost.map(Budget::new).map(Arc::new),
            ..Self::default()
        })
    }

    /// Nothing was paid for what it holds, so a scan goes on without it.
    pub fn vector_cache(&self, console: &Console) -> Option<Arc<Cache>> {
        let RunOptions { skips_cache, is_dry, scope, .. } = self.options;
        let open = || Cache::open(console).inspect_err(|error| console.warn(&error.cause)).ok();
        let is_wanted = !skips_cache && !is_dry && scope.is_none();
        self.vector_cache.get_or_init(|| is_wanted.then(open).flatten().map(Arc::new)).clone()
    }
}
