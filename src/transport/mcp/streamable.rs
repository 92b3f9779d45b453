//! Streamable HTTP: each message is a POST, answered by JSON or by a stream of events.

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::Method;
use reqwest::header::{ACCEPT, HeaderValue};
use serde_json::Value;

use super::connection::{Failure, Received, Transport};
use super::events::Events;
use super::session::STATELESS_REVISION;
use crate::base::{Secrets, document};
use crate::transport::http::is_event_stream;
use crate::transport::remote::{self, Rejection, Remote};

const SESSION_HEADER: &str = "mcp-session-id";

pub struct Streamable<'a> {
    remote: &'a Remote,
    session: Option<HeaderValue>,
    answer: Answer,
    received: Received,
    mirrored: Vec<(String, String)>,
}

enum Answer {
    None,
    Message(Value),
    Stream(Events),
}

impl<'a> Streamable<'a> {
    pub fn new(remote: &'a Remote) -> Self {
        Self {
            remote,
            session: None,
            mirrored: Vec::new(),
            answer: Answer::None,
            received: Received::up_to(remote.most_bytes),
        }
    }

    /// Ends the session, whose id is as good as a credential while it lasts.
    pub async fn close(self, secrets: &mut Secrets) {
        let Some(session) = self.session else { return };
        secrets.add_variable("Mcp-Session-Id", session.to_str().unwrap_or_default());
        let request =
            self.remote.request(Method::DELETE, &self.remote.url).header(SESSION_HEADER, session);
        crate::transport::http::send(request.timeout(std::time::Duration::from_secs(2))).await.ok();
    }
}

impl Transport for Streamable<'_> {
    const OUTLIVES_A_REQUEST: bool = true;

    fn mirror(&mut self, schema: &Value, arguments: &Value) {
        for (name, parameter) in document::fields(&schema["properties"]) {
            match (parameter["x-mcp-header"].as_str(), &arguments[name]) {
                (_, Value::Null | Value::Array(_)) => {}
                (_, nested @ Value::Object(_)) => self.mirror(parameter, nested),
                (header, value) => {
                    self.mirrored.extend(header.map(|it| {
                        (format!("mcp-param-{it}"), as_header(&document::as_text(value)))
                    }))
                }
            }
        }
    }

    async fn send(&mut self, message: &Value, revision: Option<&str>) -> Result<(), Failure> {
        let method = message["method"].as_str();
        let tool = message["params"]["name"]
            .as_str()
            .filter(|_| revision == Some(STATELESS_REVISION))
            .map(as_header);
        let headers = [
            (ACCEPT.as_str(), Some("application/json, text/event-stream")),
            (SESSION_HEADER, self.session.as_ref().and_then(|session| session.to_str().ok())),
            ("mcp-protocol-version", revision),
            ("mcp-method", method.filter(|_| revision == Some(STATELESS_REVISION))),
            ("mcp-name", tool.as_deref()),
        ];
        let mut request = self.remote.request(Method::POST, &self.remote.url).json(message);
        for (name, value) in headers.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            request = request.header(name, value);
        }
        for (name, value) in self.mirrored.drain(..).filter(|_| tool.is_some()) {
            request = request.header(name, value);
        }
        let response = crate::transport::http::send(request).await.map_err(|error| match error
            .is_connect()
        {
            true => remote::unreachable(error).into(),
            false => Failure::Closed,
        })?;
        if !response.status().is_success() {
            let rejection = Rejection::of(response).await;
            let mut reply = document::parse_message(&rejection.body).unwrap_or_default();
            if rejection.status != 400 || !reply["error"]["code"].is_i64() || method.is_none() {
                return Err(Failure::Rejected(rejection));
            }
            reply["id"] = message["id"].clone();
            self.answer = Answer::Message(reply);
            return Ok(());
        }
        if method == Some("initialize") {
            self.session = response.headers().get(SESSION_HEADER).cloned();
        }
        // The answer to a notification, or to a reply of ours, must not replace an open stream.
        if method.is_none() || message.get("id").is_none() {
            return Ok(());
        }
        self.answer = if is_event_stream(&response) {
            Answer::Stream(Events::of_response(response, self.remote.most_bytes))
        } else {
            let body = self.remote.body(response).await?;
            self.received.add(body.len())?;
            document::parse_if_message(&body)?
                .map_or_else(|| Answer::Stream(Events::of_body(body)), Answer::Message)
        };
        Ok(())
    }

    async fn receive(&mut self) -> Result<Value, Failure> {
        if let Answer::Stream(events) = &mut self.answer {
            let (message, size) = events.next_message().await?;
            return self.received.add(size).map(|()| message);
        }
        match std::mem::replace(&mut self.answer, Answer::None) {
            Answer::Message(message) => Ok(message),
            _ => Err(Failure::Closed),
        }
    }
}

/// The protocol's spelling for a value that a header cannot hold.
fn as_header(value: &str) -> String {
    let is_plain =
        value.bytes().all(|byte| byte.is_ascii_graphic()) && !value.starts_with("=?base64?");
    if is_plain { value.into() } else { format!("=?base64?{}?=", BASE64_STANDARD.encode(value)) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn marked_arguments_become_headers() {
        let remote =
            Remote::new("http://localhost", &[], Default::default(), &mut Secrets::default())
                .unwrap();
        let (mut transport, marked) =
            (Streamable::new(&remote), |name| json!({"x-mcp-header": name}));
        let schema = json!({"properties": {"a": marked("Region"), "b": {"properties": {"c": marked("Size")}}, "d": marked("Unset"), "e": {}}});
        transport.mirror(&schema, &json!({"a": "é", "b": {"c": 3}, "e": 1}));
        let headers = Vec::from_iter(
            transport.mirrored.iter().map(|(name, value)| format!("{name}: {value}")),
        );
        assert_eq!(headers, ["mcp-param-Region: =?base64?w6k=?=", "mcp-param-Size: 3"]);
    }
}
