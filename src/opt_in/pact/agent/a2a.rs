//! An A2A agent.

use itertools::Itertools;
use reqwest::Method;
use serde_json::Value;

use super::{Opening, unreachable};
use crate::base::{Document, Error, Result, text};
use crate::opt_in::pact::reply::Reply;
use crate::surface::Surface;
use crate::transport::a2a::{self, Interface};
use crate::transport::remote::Remote;
use crate::transport::{exchange, http};

pub struct Agent {
    remote: Remote,
    interface: Interface,
}

impl Agent {
    pub(super) async fn open(place: &str, opening: &mut Opening<'_>) -> Result<Self> {
        let place = opening.expand(place)?;
        let named = http::parse_url(&place);
        let card = match named {
            Some(_) => fetch_card(&opening.remote(&place)?).await?,
            None => Document::read(&opening.folder.join(&place))?.value,
        };
        let interface = Interface::of(&card)
            .ok_or_else(|| Error::input("the card has no JSON-RPC or HTTP+JSON address"))?;
        let is_elsewhere = |named: &url::Url| {
            named.origin() != interface.url.origin()
                && !(http::is_loopback(named) && http::is_loopback(&interface.url))
        };
        if named.as_ref().is_some_and(is_elsewhere) {
            let cause = format!("the card leads to another place, {}", http::host(&interface.url));
            return Err(
                Error::input(cause).fix("if you trust that, save the card and name its file")
            );
        }
        if opening.declared.is_none() {
            *opening.declared = Surface::from_bytes(card.to_string().as_bytes()).ok();
        }
        Ok(Self { remote: opening.remote(interface.url.as_str())?, interface })
    }

    pub async fn ask(&self, input: &str) -> Result<Reply, String> {
        let request = self.interface.message(|url| self.remote.request(Method::POST, url), input);
        reply(a2a::outcome(&exchange::send(request, self.remote.timeout).await?)?)
    }
}

async fn fetch_card(remote: &Remote) -> Result<Value> {
    let places = a2a::card_places(&remote.url);
    let is_named_file = |it: &url::Url| *it == remote.url && it.path().ends_with(".json");
    for url in places.iter().chain([&remote.url]).sorted_by_key(|it| !is_named_file(it)) {
        let request = remote.request(Method::GET, url);
        let answer = exchange::send(request, remote.timeout).await.map_err(unreachable)?;
        if a2a::is_card(&answer.json) {
            return Ok(answer.json);
        }
    }
    Err(Error::incomplete(format!("{} serves no agent card", remote.host()))
        .fix("check the URL and the headers"))
}

/// Of a message, or of a task's artifacts, or else of its status.
fn reply(outcome: &Value) -> Result<Reply, String> {
    let (status, artifacts) =
        (&outcome["status"], outcome["artifacts"].as_array().map_or(&[][..], Vec::as_slice));
    let state = text::slug(status["state"].as_str().unwrap_or("completed"));
    let state = state.trim_start_matches("task-state-");
    // A refusal and a question are replies too.
    if !["completed", "rejected", "input-required"].contains(&state) {
        return Err(format!("the task's state is `{state}`"));
    }
    let holders = if artifacts.is_empty() {
        vec![outcome, &status["message"]]
    } else {
        artifacts.iter().collect()
    };
    let parts = holders.iter().filter_map(|it| it["parts"].as_array().or(it["content"].as_array()));
    let said = |part: &Value| {
        part["text"].as_str().map(String::from).or(part.get("data").map(Value::to_string))
    };
    let notes = Vec::from_iter(holders.iter().chain([&outcome]).map(|it| &it["metadata"]));
    Ok(Reply::new(&parts.flatten().filter_map(said).join("\n"), &notes))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn messages_artifacts_and_statuses_are_replies() {
        let said = json!({"parts": [{"text": "8 km"}], "metadata": {"confidence": 0.5}});
        for outcome in [
            said.clone(),
            json!({"status": {"state": "TASK_STATE_COMPLETED"}, "artifacts": [said]}),
            json!({"status": {"state": "input-required", "message": said}}),
        ] {
            let reply = super::reply(&outcome).unwrap();
            assert_eq!((reply.output.as_deref(), reply.confidence), (Some("8 km"), Some(0.5)));
        }
        let failed =
            super::reply(&json!({"status": {"state": "TASK_STATE_FAILED", "message": said}}));
        assert_eq!(failed.err().unwrap(), "the task's state is `failed`");
    }
}
