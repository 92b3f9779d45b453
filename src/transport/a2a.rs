//! Sending a message to an A2A agent, of 0.2 to 1.0, over JSON-RPC or HTTP+JSON.

use reqwest::RequestBuilder;
use serde_json::{Value, json};
use url::Url;

use super::exchange::Answer;
use super::http;
use crate::base::text;

pub const CARD_PATHS: [&str; 2] = [".well-known/agent-card.json", ".well-known/agent.json"];

/// Where and how a card says to reach its agent.
#[derive(Clone)]
pub struct Interface {
    pub url: Url,
    is_rest: bool,
    is_version_1: bool,
    tenant: Option<String>,
}

pub fn is_card(value: &Value) -> bool {
    value["skills"].is_array() && !value["services"].is_array()
}

/// Where the card of the agent at `url` may be, the likeliest first.
pub fn card_places(url: &Url) -> Vec<Url> {
    let places = CARD_PATHS
        .into_iter()
        .flat_map(|path| [http::beneath(url, path), url.join(&format!("/{path}")).ok()]);
    itertools::Itertools::unique(places.flatten()).collect()
}

/// Every address that a card gives, with its binding and whether it speaks 1.0.
pub fn addresses(card: &Value) -> impl Iterator<Item = (&Value, &str, bool)> {
    let listed = |field: &str| card[field].as_array().into_iter().flatten();
    let is_version_1 = |it: &Value| {
        !it["protocolVersion"].as_str().is_some_and(|version| version.starts_with('0'))
    };
    let current =
        listed("supportedInterfaces").map(move |it| (it, &it["protocolBinding"], is_version_1(it)));
    // Some cards of this older shape claim 1.0.
    let older = [(card, &card["preferredTransport"], false)]
        .into_iter()
        .chain(listed("additionalInterfaces").map(|it| (it, &it["transport"], false)));
    let all = current.chain(older).filter(|(it, ..)| it["url"].is_string());
    all.map(|(it, binding, is_version_1)| (it, binding.as_str().unwrap_or("JSONRPC"), is_version_1))
}

impl Interface {
    /// The first one that is not gRPC.
    pub fn of(card: &Value) -> Option<Self> {
        addresses(card).find_map(|(it, binding, is_version_1)| {
            let is_rest = match &*binding.to_uppercase().replace(['-', '_'], "") {
                "JSONRPC" => false,
                "HTTP+JSON" | "REST" => true,
                _ => return None,
            };
            let tenant = it["tenant"].as_str().filter(|tenant| !tenant.is_empty()).map(Into::into);
            Some(Self { url: http::parse_url(it["url"].as_str()?)?, is_rest, is_version_1, tenant })
        })
    }

    /// A message that asks to be answered when its work is done.
    pub fn message(&self, post: impl Fn(&Url) -> RequestBuilder, words: &str) -> RequestBuilder {
        let id = hex::encode(rand::random::<[u8; 16]>());
        let older = |message| json!({"message": message, "configuration": {"blocking": true, "acceptedOutputModes": ["text/plain", "application/json"]}});
        let mut body = match (self.is_version_1, self.is_rest) {
            (true, _) => {
                json!({"message": {"messageId": id, "role": "ROLE_USER", "parts": [{"text": words}]}})
            }
            (false, true) => {
                older(json!({"messageId": id, "role": "ROLE_USER", "content": [{"text": words}]}))
            }
            (false, false) => older(
                json!({"kind": "message", "messageId": id, "role": "user", "parts": [{"kind": "text", "text": words}]}),
            ),
        };
        if let Some(tenant) = &self.tenant {
            body["tenant"] = json!(tenant);
        }
        let (method, path) = if self.is_version_1 {
            ("SendMessage", "./message:send")
        } else {
            ("message/send", "v1/message:send")
        };
        let request = match http::beneath(&self.url, path).filter(|_| self.is_rest) {
            Some(url) => post(&url).json(&body),
            None => post(&self.url)
                .json(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": body})),
        };
        if self.is_version_1 { request.header("A2A-Version", "1.0") } else { request }
    }
}

/// The task or message that an answer holds, or else what is wrong with it. The error is untrusted text.
pub fn outcome(answer: &Answer) -> Result<&Value, String> {
    let json = &answer.json;
    if !matches!(answer.status, 200 | 202) {
        return Err(format!("HTTP {}", answer.status));
    }
    if let Some(error) = json.get("error").filter(|error| !error.is_null()) {
        return Err(format!(
            "an error: {}",
            text::clip(error["message"].as_str().unwrap_or(&error.to_string()), 200)
        ));
    }
    let result = json.get("result").unwrap_or(json);
    let wrapped = ["task", "message"]
        .into_iter()
        .find_map(|field| result.get(field).filter(|it| it.is_object()));
    let bare = || {
        (json.get("result").is_some()
            || result["status"].get("state").is_some()
            || result["parts"].is_array())
        .then_some(result)
    };
    wrapped.or_else(bare).ok_or_else(|| "neither a task nor a message".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shape_of_card_gives_its_own_request() {
        let url = "https://agent.example/a2a";
        let cases = [
            (json!({"url": url, "protocolVersion": "1.0"}), "/a2a", Some("message/send")),
            (
                json!({"url": "grpc.example:443", "preferredTransport": "GRPC", "additionalInterfaces": [{"url": url, "transport": "HTTP+JSON"}]}),
                "/a2a/v1/message:send",
                None,
            ),
            (
                json!({"supportedInterfaces": [{"url": url, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]}),
                "/a2a",
                Some("SendMessage"),
            ),
            (
                json!({"supportedInterfaces": [{"url": url, "protocolBinding": "JSONRPC", "protocolVersion": "0.3"}]}),
                "/a2a",
                Some("message/send"),
            ),
            (
                json!({"supportedInterfaces": [{"url": url, "protocolBinding": "HTTP+JSON"}]}),
                "/a2a/message:send",
                None,
            ),
        ];
        let client = reqwest::Client::builder().tls_certs_only([]).build().unwrap();
        for (card, path, method) in cases {
            let request = Interface::of(&card)
                .unwrap()
                .message(|url| client.post(url.clone()), "hello")
                .build()
                .unwrap();
            let body: Value =
                serde_json::from_slice(request.body().unwrap().as_bytes().unwrap()).unwrap();
            assert_eq!((request.url().path(), body["method"].as_str()), (path, method));
        }
    }
}
