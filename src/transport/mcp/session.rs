//! The conversation with a server: agreeing on a revision, and then requests with their replies.

use std::collections::VecDeque;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Failure, METHOD_NOT_FOUND, Transport};

/// The revision that has no handshake, and puts its version in every request.
pub const STATELESS_REVISION: &str = "2026-07-28";
/// The revisions that open with `initialize`, newest first.
const HANDSHAKE_REVISIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

/// Older servers may ignore `server/discover`, so it is not waited for long.
const DISCOVERY_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub enum Opening {
    Discover,
    Initialize,
}

pub struct Session<'a, T> {
    transport: &'a mut T,
    pub timeout: Duration,
    pub revision: Option<String>,
    /// Whether the server got as far as agreeing on a revision.
    pub is_open: bool,
    last_id: u64,
    unread: VecDeque<Value>,
}

impl<'a, T: Transport> Session<'a, T> {
    pub fn new(transport: &'a mut T, timeout: Duration) -> Self {
        Self {
            transport,
            timeout,
            revision: None,
            is_open: false,
            last_id: 0,
            unread: VecDeque::new(),
        }
    }

    pub fn mirror(&mut self, schema: &Value, arguments: &Value) {
        self.transport.mirror(schema, arguments);
    }

    /// Returns what the server says about itself.
    pub async fn open(&mut self, opening: Opening) -> Result<Value, Failure> {
        self.agree(opening).await.inspect(|_| self.is_open = true)
    }

    async fn agree(&mut self, opening: Opening) -> Result<Value, Failure> {
        let (mut may_be_slow, mut unauthorised) = (false, None);
        if opening == Opening::Discover {
            match self.discover(DISCOVERY_WAIT.min(self.timeout)).await {
                Ok(Some(server)) => return Ok(server),
                Err(Failure::Silent { .. }) => may_be_slow = true,
                Ok(None) | Err(Failure::Refused { .. }) => {}
                // A gateway may answer 401 to any method that it does not know.
                Err(Failure::Rejected(rejection)) => {
                    unauthorised = Some(rejection).filter(|it| it.status == 401)
                }
                Err(Failure::Closed) if T::OUTLIVES_A_REQUEST => {}
                Err(failure) => return Err(failure),
            }
        }
        match self.initialize().await {
            // A stateless server that was only slow to start refuses the handshake.
            Err(refusal @ (Failure::Refused { .. } | Failure::Rejected(_))) if may_be_slow => {
                self.discover(self.timeout).await.ok().flatten().ok_or(refusal)
            }
            opened => opened.map_err(|failure| unauthorised.map_or(failure, Failure::Rejected)),
        }
    }

    async fn discover(&mut self, wait: Duration) -> Result<Option<Value>, Failure> {
        self.revision = Some(STATELESS_REVISION.into());
        let found = self.request("server/discover", json!({}), wait).await?;
        let versions = found["supportedVersions"].as_array();
        let is_stateless = versions.is_some_and(|all| all.contains(&STATELESS_REVISION.into()));
        let server = found["_meta"].get("io.modelcontextprotocol/serverInfo");
        Ok(is_stateless.then(|| about(server.unwrap_or(&found["serverInfo"]), &found)))
    }

    /// A server should answer an unknown revision with one of its own, but some refuse it.
    async fn initialize(&mut self) -> Result<Value, Failure> {
        self.revision = None;
        let mut first_refusal = None;
        for offered in HANDSHAKE_REVISIONS {
            let params =
                json!({"protocolVersion": offered, "capabilities": {}, "clientInfo": client()});
            match self.request("initialize", params, self.timeout).await {
                Ok(answer) => {
                    let agreed = answer["protocolVersion"].as_str().filter(|text| is_date(text));
                    self.revision = Some(agreed.unwrap_or(offered).into());
                    self.announce().await?;
                    return Ok(about(&answer["serverInfo"], &answer));
                }
                Err(Failure::Refused { method, error }) if mentions_version(&error) => {
                    first_refusal.get_or_insert(Failure::Refused { method, error });
                }
                Err(failure) => return Err(first_refusal.unwrap_or(failure)),
            }
        }
        Err(first_refusal.unwrap_or(Failure::Closed))
    }

    async fn announce(&mut self) -> Result<(), Failure> {
        let method = "notifications/initialized";
        let message = json!({"jsonrpc": "2.0", "method": method});
        let sent = self.transport.send(&message, self.revision.as_deref());
        match tokio::time::timeout(self.timeout, sent).await {
            Ok(Err(failure @ Failure::Closed)) if !T::OUTLIVES_A_REQUEST => Err(failure),
            // A server that mishandles the notification usually lists its tools all the same.
            _ => Ok(()),
        }
    }

    pub async fn request(
        &mut self,
        method: &'static str,
        mut params: Value,
        waited: Duration,
    ) -> Result<Value, Failure> {
        if self.revision.as_deref() == Some(STATELESS_REVISION) {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": STATELESS_REVISION,
                "io.modelcontextprotocol/clientCapabilities": {},
                "io.modelcontextprotocol/clientInfo": client(),
            });
        }
        crate::base::trace::line(|| format!("MCP {method}"));
        self.last_id += 1;
        let message =
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        let exchange = async {
            self.transport.send(&message, self.revision.as_deref()).await?;
            self.reply(method).await
        };
        let mut reply = tokio::time::timeout(waited, exchange)
            .await
            .unwrap_or(Err(Failure::Silent { method, waited }))?;
        match reply["error"].take() {
            Value::Null => Ok(reply["result"].take()),
            error => Err(Failure::Refused { method, error }),
        }
    }

    /// Reads up to the reply to the last request, past notifications and late replies.
    async fn reply(&mut self, method: &str) -> Result<Value, Failure> {
        loop {
            let message = match self.unread.pop_front() {
                Some(message) => message,
                None => self.transport.receive().await?,
            };
            let id = &message["id"];
            let is_ours = id.as_u64().or_else(|| id.as_str()?.parse().ok()) == Some(self.last_id);
            // A server that cannot place a request answers without its id.
            let is_unplaced =
                id.is_null() && message.get("error").is_some() && method != "initialize";
            if let Value::Array(batch) = message {
                self.unread.extend(batch);
            } else if message.get("method").is_some() {
                self.answer(&message).await?;
            } else if is_ours || is_unplaced {
                return Ok(message);
            }
        }
    }

    /// A server may wait for the answer to a request of its own before it goes on.
    async fn answer(&mut self, request: &Value) -> Result<(), Failure> {
        let Some(id) = request.get("id").filter(|id| !id.is_null()) else { return Ok(()) };
        let answer = if request["method"] == "ping" {
            json!({"jsonrpc": "2.0", "id": id, "result": {}})
        } else {
            let error = json!({"code": METHOD_NOT_FOUND, "message": "Method not found"});
            json!({"jsonrpc": "2.0", "id": id, "error": error})
        };
        self.transport.send(&answer, self.revision.as_deref()).await
    }
}

fn about(server: &Value, answer: &Value) -> Value {
    let description = server.get("description").unwrap_or(&answer["instructions"]);
    json!({"name": server["name"], "version": server["version"], "description": description,
        "instructions": answer["instructions"]})
}

fn client() -> Value {
    json!({"name": "tooljury", "version": env!("CARGO_PKG_VERSION")})
}

fn is_date(text: &str) -> bool {
    text.len() == 10 && text.chars().all(|c| c.is_ascii_digit() || c == '-')
}

fn mentions_version(error: &Value) -> bool {
    error.to_string().to_lowercase().contains("version")
}
