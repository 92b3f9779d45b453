//! The batch APIs of OpenAI and Anthropic, in front of the strict judges.

use std::sync::{Arc, Mutex, MutexGuard};

use axum::response::Response;
use futures_util::FutureExt;
use serde_json::{Value, json};

use super::{answer, pause};
use crate::support::http::{Request, Server, ok, status};

pub struct Batches {
    pub server: Server,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    /// While this is set, no batch ends.
    pub is_held: bool,
    /// The next batch is made, and the answer to that is an error.
    pub loses_an_answer: bool,
    /// The next batch is not made, with the same error.
    pub loses_a_batch: bool,
    /// So many requests fail on the provider's side.
    pub failures: usize,
    pub refuses_temperature: bool,
    /// A batch of more requests fails whole.
    pub queue: Option<usize>,
    pub files: Vec<Option<Vec<Value>>>,
    pub batches: Vec<Batch>,
}

pub struct Batch {
    pub created: Value,
    pub results: Vec<Value>,
}

impl Batches {
    pub fn start() -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        Self { server: Server::start(move |request| shared.lock().unwrap().route(request)), state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn sizes(&self) -> Vec<usize> {
        self.state().batches.iter().map(|batch| batch.results.len()).collect()
    }
}

impl State {
    fn route(&mut self, request: &Request) -> Response {
        let is_anthropic = request.uri.path().starts_with("/v1/messages");
        let path = Vec::from_iter(
            request.uri.path().trim_start_matches("/v1/messages").split('/').skip(1),
        );
        let number = |id: &str| id[1..].parse::<usize>().unwrap();
        match (request.method.as_str(), &path[..]) {
            ("POST", ["files"]) => {
                let form = String::from_utf8_lossy(&request.body);
                assert!(
                    request.headers.get_all("content-type").iter().count() == 1
                        && form.contains("name=\"purpose\"\r\n\r\nbatch")
                );
                self.files.push(Some(
                    form.lines().filter_map(|line| serde_json::from_str(line).ok()).collect(),
                ));
                ok(json!({"id": format!("f{}", self.files.len() - 1)}))
            }
            ("DELETE", ["files", id]) => {
                ok(json!({"deleted": self.files[number(id)].take().is_some()}))
            }
            ("POST", ["batches"]) if std::mem::take(&mut self.loses_a_batch) => {
                status(502, "bad gateway")
            }
            ("POST", ["batches"]) => {
                let lines = request.json["requests"].as_array().cloned();
                let lines = lines.unwrap_or_else(|| {
                    self.files[number(request.json["input_file_id"].as_str().unwrap())]
                        .clone()
                        .unwrap()
                });
                let results = lines.iter().rev().map(|line| self.result(request, line)).collect();
                self.batches.push(Batch { created: request.json.clone(), results });
                if std::mem::take(&mut self.loses_an_answer) {
                    status(502, "bad gateway")
                } else {
                    ok(self.describe(self.batches.len() - 1, is_anthropic))
                }
            }
            ("GET", ["batches"]) => ok(
                json!({"data": Vec::from_iter((0..self.batches.len()).rev().map(|at| self.describe(at, is_anthropic))), "has_more": false}),
            ),
            ("GET", ["batches", id]) => ok(self.describe(number(id), is_anthropic)),
            ("GET", ["batches", id, "results"] | ["files", id, "content"]) => {
                let is_wanted = |line: &&Value| {
                    is_anthropic || (line["response"]["status_code"] == 200) == id.starts_with('o')
                };
                status(
                    200,
                    String::from_iter(
                        self.batches[number(id)]
                            .results
                            .iter()
                            .filter(is_wanted)
                            .map(|line| format!("{line}\n")),
                    ),
                )
            }
            _ if self.refuses_temperature && request.json.get("temperature").is_some() => {
                status(400, "`temperature` is not supported")
            }
            _ => answer(request, pause),
        }
    }

    fn describe(&self, at: usize, is_anthropic: bool) -> Value {
        let (batch, id, now) = (&self.batches[at], format!("b{at}"), jiff::Timestamp::now());
        let status = |ended| if self.is_held { "in_progress" } else { ended };
        if self.queue.is_some_and(|most| batch.results.len() > most) {
            return json!({"id": id, "status": "failed", "errors": {"data": [{"code": "token_limit_exceeded", "message": "Full."}]}});
        }
        if is_anthropic {
            return json!({"id": id, "processing_status": status("ended"), "created_at": now.to_string(),
                "request_counts": {"processing": batch.results.len(), "succeeded": 0}, "results_url": "http://unused.invalid"});
        }
        json!({"id": id, "status": status("completed"), "created_at": now.as_second(), "metadata": batch.created["metadata"],
            "output_file_id": format!("o{at}"), "error_file_id": format!("e{at}")})
    }

    fn result(&mut self, creation: &Request, line: &Value) -> Value {
        let (route, body) = line["url"]
            .as_str()
            .map_or(("/v1/messages", &line["params"]), |url| (&url[3..], &line["body"]));
        let error =
            |kind, message| json!({"type": "error", "error": {"type": kind, "message": message}});
        let (code, body) = if self.refuses_temperature && body.get("temperature").is_some() {
            (400, error("invalid_request_error", "`temperature` is not supported with this model"))
        } else if self.failures > 0 {
            self.failures -= 1;
            (500, error("api_error", "try again"))
        } else {
            let alone = Request {
                uri: route.parse().unwrap(),
                json: body.clone(),
                size: body.to_string().len(),
                ..creation.clone()
            };
            let response = answer(&alone, pause);
            let code = response.status().as_u16();
            (
                code,
                serde_json::from_slice(
                    &axum::body::to_bytes(response.into_body(), usize::MAX)
                        .now_or_never()
                        .unwrap()
                        .unwrap(),
                )
                .unwrap(),
            )
        };
        match (line.get("params"), code) {
            (None, _) => {
                json!({"custom_id": line["custom_id"], "response": {"status_code": code, "body": body}, "error": null})
            }
            (_, 200) => {
                json!({"custom_id": line["custom_id"], "result": {"type": "succeeded", "message": body}})
            }
            _ => {
                json!({"custom_id": line["custom_id"], "result": {"type": "errored", "error": body}})
            }
        }
    }
}
