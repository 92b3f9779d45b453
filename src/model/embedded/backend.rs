//! An embedded model as a judge: it calls the best-ranked tool, or nothing when that ranks too low.

use std::path::PathBuf;
use std::sync::Arc;

use futures_util::future::LocalBoxFuture;
use indexmap::{IndexMap, IndexSet};
use indicatif::ProgressBar;
use serde_json::Value;
use tokio::sync::OnceCell;

use super::{Model, Pick, Query, Ranker, Thresholds};
use crate::base::{Console, Result, Shape};
use crate::model::kind::Kind;
use crate::model::{
    Answer, Answers, Backend, Batch, Call, Loaded, ModelConfig, Profile, Reply, Request, Sending,
    Services, Setback, ToolSpec, Tuning,
};
use crate::surface::wording;

pub struct EmbeddedKind;

struct Embedded {
    profile: Profile,
    model: &'static Model,
    thresholds: Thresholds,
    folder: Option<PathBuf>,
    services: Services,
    ranker: OnceCell<Arc<Ranker>>,
}

impl Kind for EmbeddedKind {
    fn providers(&self) -> Vec<&'static str> {
        vec!["embedded"]
    }

    fn open(&self, config: &ModelConfig, services: &Services) -> Result<Arc<dyn Backend>> {
        let model = Model::named(&config.model)?;
        let thresholds = config.abstain_below.unwrap_or_else(|| Thresholds::built_in(model));
        let profile = Profile {
            provider: "embedded",
            model: model.name.into(),
            protocol: super::PROTOCOL.into(),
            abstain_below: Some(thresholds),
            procedure: Some(model.procedure()),
            is_free: true,
            ..Profile::default()
        };
        let (folder, services, ranker) = (config.path.clone(), services.clone(), OnceCell::new());
        Ok(Arc::new(Embedded { profile, model, thresholds, folder, services, ranker }))
    }

    fn recipient(&self, _: &ModelConfig) -> Option<String> {
        None
    }

    fn check(&self, config: &ModelConfig) -> Result<()> {
        Model::named(&config.model).map(drop)
    }

    fn is_language_model(&self) -> bool {
        false
    }
}

impl Backend for Embedded {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn send<'a>(&'a self, request: Request<'a>, _: &'a Tuning) -> Sending<'a> {
        Box::pin(async move {
            let replies =
                self.replies(&[request], &ProgressBar::hidden(), &Console::new(true)).await;
            let failed = |error: crate::base::Error| (Setback::Rejected { fix: None }, error.cause);
            (None, replies.map(|mut replies| replies.remove(0)).map_err(failed))
        })
    }

    fn send_all<'a>(&'a self, batch: Batch<'a>) -> Option<LocalBoxFuture<'a, Result<Answers>>> {
        Some(Box::pin(async move {
            let replies = self.replies(batch.requests, batch.bar, batch.console).await?;
            Ok(replies.into_iter().map(|reply| Ok(Answer { reply, is_cached: false })).collect())
        }))
    }

    fn load<'a>(&'a self, console: &'a Console) -> LocalBoxFuture<'a, Result<Loaded>> {
        Box::pin(async {
            let weights_hash = self.ranker(console).await?.weights_hash().map(Into::into);
            Ok(Loaded { weights_hash, ..Loaded::default() })
        })
    }
}

impl Embedded {
    async fn ranker(&self, console: &Console) -> Result<&Arc<Ranker>> {
        let load = async || {
            let cache =
                self.model.weights.as_ref().and_then(|_| self.services.vector_cache(console));
            Ranker::load(self.model, self.folder.as_deref(), cache, console).await.map(Arc::new)
        };
        self.ranker.get_or_try_init(load).await
    }

    /// Requests that share a prompt are ranked together, and each text once.
    async fn replies(
        &self,
        requests: &[Request<'_>],
        bar: &ProgressBar,
        console: &Console,
    ) -> Result<Vec<Reply>> {
        let mut by_prompt = IndexMap::new();
        let places = Vec::from_iter(requests.iter().map(|request| {
            let prompt = &request.prepared.prompt;
            let entry = by_prompt.entry(Arc::as_ptr(prompt));
            (
                entry.index(),
                entry.or_insert((prompt, IndexSet::new())).1.insert_full(request.last_text()).0,
            )
        }));
        let (mut queries, mut starts, mut count) = (Vec::new(), Vec::new(), 0);
        for (prompt, texts) in by_prompt.values() {
            let shown = |tool: &ToolSpec| {
                if prompt.view.is_full() { whole_text(tool) } else { tool.description.clone() }
            };
            let requests = texts.iter().map(ToString::to_string).collect();
            queries.push(Query { requests, texts: prompt.tools.iter().map(shown).collect() });
            starts.push(count);
            count += texts.len();
        }
        let picks = self.ranker(console).await?.rank(queries, bar).await?;
        let reply = |(request, (query, at)): (&Request, (usize, usize))| {
            let prompt = &request.prepared.prompt;
            let picks = &picks[starts[query] + at];
            let name = |pick: &Pick| prompt.tools[pick.index].name.clone();
            let is_sure = |pick: &&Pick| {
                prompt.is_search || f64::from(pick.score) >= self.thresholds.of(prompt.view)
            };
            let call = |pick| Call { name: name(pick), arguments: Value::Null };
            let ranked = prompt.is_search.then(|| picks.iter().map(name).collect());
            Reply { ranked, ..Reply::of_choice(picks.first().filter(is_sure).map(call)) }
        };
        Ok(requests.iter().zip(places).map(reply).collect())
    }
}

/// A tool's name, description and parameters, as one text.
pub fn whole_text(tool: &ToolSpec) -> String {
    let spaced = |identifier| wording::spoken(identifier).join(" ");
    let mut text = format!("{}: {}", spaced(&tool.name), tool.description);
    for (name, shape) in Shape::of(&tool.parameters).with_all_branches().properties() {
        text += &format!(" {}: {}", spaced(name), shape.text("description").unwrap_or_default());
    }
    text
}
