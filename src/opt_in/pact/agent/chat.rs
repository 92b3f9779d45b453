//! An OpenAI-compatible endpoint.

use reqwest::Method;
use serde_json::{Value, json};
use url::Url;

use super::{Opening, Route, unreachable};
use crate::base::Result;
use crate::opt_in::pact::reply::Reply;
use crate::transport::remote::Remote;
use crate::transport::{exchange, http};

const PATH: &str = "chat/completions";

pub struct Endpoint {
    remote: Remote,
    url: Url,
    route: Route,
}

impl Endpoint {
    pub(super) async fn open(url: &str, opening: &mut Opening<'_>) -> Result<Self> {
        let url = opening.expand(url)?;
        let remote = opening.remote(&url)?;
        // Any answer shows that it is there, and this one costs nothing.
        let request = remote.request(Method::GET, &remote.url);
        exchange::send(request, remote.timeout).await.map_err(unreachable)?;
        let url = http::beneath(&remote.url, PATH).filter(|_| !remote.url.path().ends_with(PATH));
        Ok(Self { url: url.unwrap_or(remote.url.clone()), remote, route: opening.route.clone() })
    }

    pub async fn ask(&self, input: &str) -> Result<Reply, String> {
        let system = self.route.system.iter().map(|it| json!({"role": "system", "content": it}));
        let messages = Value::from_iter(system.chain([json!({"role": "user", "content": input})]));
        let body = json!({"model": self.route.model, "messages": messages});
        let request = self.remote.request(Method::POST, &self.url).json(&body);
        let exchange::Answer { status, json, .. } =
            exchange::send(request, self.remote.timeout).await?;
        let message = &json["choices"][0]["message"];
        let said =
            message["content"].as_str().or(message["refusal"].as_str()).filter(|_| status == 200);
        let error = json["error"]["message"].as_str().unwrap_or_default();
        let said = said.ok_or_else(|| format!("HTTP {status} with no reply. {error}"))?;
        let model = json["model"].as_str().map(crate::model::without_folder);
        let (tokens, cost) = (&json["usage"]["total_tokens"], &json["usage"]["cost"]);
        Ok(Reply::new(said, &[&json!({"model": model, "tokens": tokens, "cost_usd": cost})]))
    }
}
