//! The HTTP+SSE transport of 2024-11-05: one long stream brings every reply.

use reqwest::Method;
use reqwest::header::ACCEPT;
use serde_json::Value;
use url::Url;

use super::connection::{Failure, Transport};
use super::events::Events;
use crate::base::{Error, Secrets};
use crate::transport::http::{self, is_event_stream};
use crate::transport::remote::{self, Rejection, Remote};

pub struct LegacySse<'a> {
    remote: &'a Remote,
    endpoint: Url,
    events: Events,
}

impl<'a> LegacySse<'a> {
    /// `None` when the URL offers no such stream.
    pub async fn connect(
        remote: &'a Remote,
        secrets: &mut Secrets,
    ) -> Result<Option<Self>, Failure> {
        let opening = async {
            let request =
                remote.request(Method::GET, &remote.url).header(ACCEPT, "text/event-stream");
            let response = http::send(request).await.ok()?;
            if matches!(response.status().as_u16(), 401 | 403) {
                return Some(Err(Failure::Rejected(Rejection::of(response).await)));
            }
            let base = Some(response.url().clone())
                .filter(|_| response.status().is_success() && is_event_stream(&response))?;
            let mut events = Events::of_response(response, remote.most_bytes);
            loop {
                let event = events.next().await.ok()?;
                if event.event.as_deref() == Some("endpoint") {
                    return Some(Ok((base.join(event.data?.trim()).ok()?, base, events)));
                }
            }
        };
        let opened = tokio::time::timeout(remote.timeout, opening).await.ok().flatten();
        let Some((mut endpoint, base, events)) = opened.transpose()? else { return Ok(None) };
        if endpoint.origin() != base.origin() {
            let cause = format!(
                "the server wants its messages sent to another host, {}",
                http::host(&endpoint)
            );
            return Err(Error::incomplete(cause)
                .fix("correct the address that it announces")
                .into());
        }
        endpoint.set_username(remote.url.username()).ok();
        endpoint.set_password(remote.url.password()).ok();
        secrets.add_url("the session's URL", &endpoint);
        Ok(Some(Self { remote, endpoint, events }))
    }
}

impl Transport for LegacySse<'_> {
    async fn send(&mut self, message: &Value, _: Option<&str>) -> Result<(), Failure> {
        let request = self.remote.request(Method::POST, &self.endpoint).json(message);
        let response = http::send(request).await.map_err(remote::unreachable)?;
        if !response.status().is_success() {
            return Err(Failure::Rejected(Rejection::of(response).await));
        }
        Ok(())
    }

    async fn receive(&mut self) -> Result<Value, Failure> {
        Ok(self.events.next_message().await?.0)
    }
}
