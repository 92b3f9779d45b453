//! Finding the judges that this machine can use, and writing them down.

use std::time::Duration;

use futures_util::future::join_all;
use indexmap::IndexMap;
use itertools::Itertools;
use reqwest::redirect::Policy;
use serde::Serialize;
use url::Url;

use super::Config;
use crate::base::text::words;
use crate::base::{Result, document};
use crate::model::agent::{PRESETS, Preset};
use crate::model::http::Provider;
use crate::model::{ModelConfig, without_folder};
use crate::transport::http;

const LOCAL_PROVIDERS: [&str; 3] = ["ollama", "vllm", "llama.cpp"];
const LOCAL_WAIT: Duration = Duration::from_secs(2);

/// Every judge that is ready: by vendors' own keys first, then a gateway's, then coding agents, then
/// local servers. `local` replaces the usual local addresses. No hosted provider is contacted, and no program is run.
pub async fn judges(local: &[Url]) -> Result<Vec<(String, ModelConfig)>> {
    let with_keys =
        Config::built_in()?.judges.into_iter().filter(|(_, judge)| judge.key().is_some());
    let usual = LOCAL_PROVIDERS
        .iter()
        .filter_map(|name| Provider::named(name).ok()?.default_url(None)?.parse().ok());
    let addresses: Vec<Url> = if local.is_empty() { usual.collect() } else { local.to_vec() };
    let served = join_all(addresses.iter().map(models_at)).await.into_iter().flatten();
    let served = served.map(|judge| (words::identifier(&without_folder(&judge.model)), judge));

    let agent = |preset: &Preset| (preset.provider.into(), preset.judge());
    let agents = agents().filter(|preset| !preset.usual_model.is_empty()).map(agent);
    Ok(with_keys.chain(agents).chain(served).collect())
}

/// The coding agents that are on PATH.
pub fn agents() -> impl Iterator<Item = &'static Preset> {
    PRESETS.into_iter().filter(|preset| which::which(preset.program).is_ok())
}

/// The first of each model family.
pub fn one_of_each_family(judges: &[(String, ModelConfig)]) -> IndexMap<String, ModelConfig> {
    judges.iter().cloned().unique_by(|(_, judge)| judge.family()).collect()
}

async fn models_at(address: &Url) -> Vec<ModelConfig> {
    let Ok(client) = http::client(address, Policy::none()) else { return Vec::new() };
    let root = address.as_str().trim_end_matches('/').trim_end_matches("/v1");
    let listings = [
        ("ollama", "", "/api/tags", "models", "name"),
        ("openai-compatible", "/v1", "/models", "data", "id"),
    ];
    for (provider, base, path, list, field) in listings {
        let Ok(response) =
            http::send(client.get(format!("{root}{base}{path}")).timeout(LOCAL_WAIT)).await
        else {
            break;
        };
        let body = http::body(response)
            .await
            .and_then(|body| document::parse_message(&body))
            .unwrap_or_default();
        // llama.cpp imitates Ollama's list, and adds OpenAI's to it.
        let Some(models) =
            body[list].as_array().filter(|_| list == "data" || body["data"].is_null())
        else {
            continue;
        };
        let names = models.iter().filter_map(|model| model[field].as_str());
        let can_judge = |name: &&str| {
            !["embed", "rerank", "minilm", "bge-", "cloud"]
                .iter()
                .any(|sign| name.to_lowercase().contains(sign))
        };
        let judge = |model: &str| ModelConfig {
            provider: provider.into(),
            model: model.into(),
            base_url: Some(format!("{root}{base}")),
            ..ModelConfig::default()
        };
        return names.filter(can_judge).map(judge).collect();
    }
    Vec::new()
}

pub fn to_toml(judges: &IndexMap<String, ModelConfig>) -> String {
    #[derive(Serialize)]
    struct File<'a> {
        version: u32,
        default: &'a str,
        judges: &'a IndexMap<String, ModelConfig>,
        juries: IndexMap<&'a str, IndexMap<&'a str, Vec<&'a String>>>,
    }
    let juries = IndexMap::from([("mine", IndexMap::from([("judges", judges.keys().collect())]))]);
    let file = File { version: super::config::FORMAT_VERSION, default: "mine", judges, juries };
    toml::to_string(&file).expect("a configuration is plain TOML")
}
