//! The batch APIs of OpenAI and Anthropic: submit, find, look, and collect.

use reqwest::header::HeaderMap;
use reqwest::multipart::{Form, Part};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use url::Url;

use super::Http;
use super::sender::Response;
use crate::base::text;
use crate::model::cache::Submission;
use crate::model::retry::Health;
use crate::model::{Failure, Protocol, Setback};

/// For an upload or a download of up to a hundred megabytes.
const TIMEOUT: std::time::Duration = std::time::Duration::from_secs(600);
/// How far this machine's clock may be ahead of the provider's.
const CLOCK_SKEW: i64 = 600;
const MOST_PAGES: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct BatchApi<'a> {
    pub http: &'a Http,
    pub health: &'a Health,
}

pub(super) enum Created {
    As(String),
    /// The request may or may not have arrived.
    Perhaps(String),
}

impl BatchApi<'_> {
    fn is_anthropic(&self) -> bool {
        self.http.connection.protocol == Protocol::Anthropic
    }

    /// Always on the configured host, whatever address an answer offers, since the key goes along.
    fn url(&self, parts: &[&str]) -> Url {
        let connection = &self.http.connection;
        let (mut url, own) =
            (connection.endpoint.clone(), connection.protocol.path(&connection.model));
        if !self.is_anthropic() {
            url.set_path(connection.endpoint.path().trim_end_matches(&own));
        }
        url.path_segments_mut().expect("an endpoint is an HTTP URL").pop_if_empty().extend(parts);
        url
    }

    fn get(&self, parts: &[&str]) -> RequestBuilder {
        self.http.sender.request(Method::GET, self.url(parts))
    }

    /// With retries, so only for requests that do no harm twice. `None` for what the provider does not have.
    async fn fetch(
        &self,
        request: impl Fn() -> RequestBuilder,
    ) -> Result<Option<Vec<u8>>, Failure> {
        let mut attempts = self.health.attempts();
        loop {
            let (setback, said) = match self.http.sender.exchange(request(), TIMEOUT).await {
                Ok(response) if response.is_success() => {
                    self.health.succeeded();
                    return Ok(Some(response.bytes));
                }
                Ok(response) if response.status == 404 => return Ok(None),
                Ok(response) => self.http.sender.refusal(&response),
                Err(setback) => setback,
            };
            tokio::time::sleep(attempts.after(&setback, &text::clip(&said, 300))?).await;
        }
    }

    async fn fetch_json(&self, request: impl Fn() -> RequestBuilder) -> Result<Value, Failure> {
        let bytes = self
            .fetch(request)
            .await?
            .ok_or_else(|| Failure::new("this server has no batch API"))?;
        Ok(self.http.sender.json(&bytes))
    }

    /// The body of the request that creates the batch. Each of `requests` is a key and a body.
    pub async fn stage(
        &self,
        requests: impl Iterator<Item = (&str, String)>,
        submission: &mut Submission,
    ) -> Result<String, Failure> {
        if self.is_anthropic() {
            let requests = Vec::from_iter(
                requests.map(|(key, body)| format!(r#"{{"custom_id":"{key}","params":{body}}}"#)),
            );
            return Ok(format!(r#"{{"requests":[{}]}}"#, requests.join(",")));
        }
        let route = format!("/v1{}", self.http.connection.protocol.path(""));
        let line = |(key, body)| {
            format!(
                "{{\"custom_id\":\"{key}\",\"method\":\"POST\",\"url\":\"{route}\",\"body\":{body}}}\n"
            )
        };
        let lines: String = requests.map(line).collect();
        let form = || {
            Form::new()
                .text("purpose", "batch")
                .part("file", Part::text(lines.clone()).file_name("tooljury.jsonl"))
        };
        submission.file = Some(id_of(
            &self.fetch_json(|| self.http.sender.upload(self.url(&["files"]), form())).await?,
        )?);
        let metadata = json!({"tooljury": submission.token});
        Ok(json!({"input_file_id": submission.file, "endpoint": route, "completion_window": "24h", "metadata": metadata}).to_string())
    }

    /// Tried again only when it is certain that no batch was made.
    pub async fn create(&self, body: String) -> Result<Created, Failure> {
        let mut attempts = self.health.attempts();
        loop {
            let request =
                self.http.sender.request(Method::POST, self.url(&["batches"])).body(body.clone());
            let (is_refused, (setback, said)) =
                match self.http.sender.exchange(request, TIMEOUT).await {
                    Ok(response) if response.is_success() => {
                        return Ok(id_of(&self.http.sender.json(&response.bytes))
                            .map_or_else(|failure| Created::Perhaps(failure.reason), Created::As));
                    }
                    Ok(response) => (
                        response.status < 500 && response.status != 408,
                        self.http.sender.refusal(&response),
                    ),
                    Err(setback) => (setback.0 == Setback::Unreachable, setback),
                };
            let said = text::clip(&said, 300);
            if !is_refused {
                return Ok(Created::Perhaps(said));
            }
            tokio::time::sleep(attempts.after(&setback, &said)?).await;
        }
    }

    /// The batches that a submission may have become. Anthropic's carry no mark, so time and size must do.
    pub async fn find(&self, submission: &Submission) -> Result<Vec<String>, Failure> {
        let (mut found, mut cursor) = (Vec::new(), None::<String>);
        for _ in 0..MOST_PAGES {
            let mut url = self.url(&["batches"]);
            let after = cursor
                .iter()
                .map(|id| (if self.is_anthropic() { "after_id" } else { "after" }, &**id));
            url.query_pairs_mut().append_pair("limit", "100").extend_pairs(after);
            let page =
                self.fetch_json(|| self.http.sender.request(Method::GET, url.clone())).await?;
            let batches = page["data"]
                .as_array()
                .ok_or_else(|| Failure::new("the list of batches cannot be read"))?;
            for batch in batches {
                let stamp = || {
                    Some(batch["created_at"].as_str()?.parse::<jiff::Timestamp>().ok()?.as_second())
                };
                if batch["created_at"]
                    .as_i64()
                    .or_else(stamp)
                    .is_some_and(|made| made < submission.made_at - CLOCK_SKEW)
                {
                    return Ok(found);
                }
                let size = batch["request_counts"]
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter_map(|(_, count)| count.as_u64())
                    .fold(0, u64::saturating_add);
                let fits = if self.is_anthropic() {
                    size == submission.requests as u64
                } else {
                    batch["metadata"]["tooljury"] == *submission.token
                };
                cursor = Some(id_of(batch)?);
                found.extend(cursor.clone().filter(|_| fits));
            }
            if page["has_more"] != true || batches.is_empty() {
                break;
            }
        }
        Ok(found)
    }

    /// Each request's key and response, once the batch has ended. The inner error is why the whole batch failed.
    pub async fn results(
        &self,
        id: &str,
    ) -> Result<Option<Result<Vec<(String, Response)>, Failure>>, Failure> {
        let Some(batch) = self.fetch(|| self.get(&["batches", id])).await? else {
            let cause = format!(
                "the provider no longer knows the batch {id}, or not under this key; run this again to submit it anew"
            );
            return Ok(Some(Err(Failure::new(cause))));
        };
        let batch = self.http.sender.json(&batch);
        let files: Vec<[&str; 3]> =
            match batch["status"].as_str().or(batch["processing_status"].as_str()) {
                Some("ended") => vec![["batches", id, "results"]],
                Some("completed" | "expired" | "cancelled") => ["output_file_id", "error_file_id"]
                    .iter()
                    .filter_map(|field| Some(["files", batch[field].as_str()?, "content"]))
                    .collect(),
                Some("failed") => {
                    let said = batch["errors"]["data"][0]["message"]
                        .as_str()
                        .unwrap_or("no reason was given");
                    let code = batch["errors"]["data"][0]["code"]
                        .as_str()
                        .map(|it| format!(" [{}]", text::clip(it, 60)));
                    let code = code.unwrap_or_default();
                    return Ok(Some(Err(Failure::new(format!(
                        "the batch failed: {}{code}",
                        text::clip(said, 300)
                    )))));
                }
                _ => return Ok(None),
            };
        let mut results = Vec::new();
        for file in files {
            let bytes = self.fetch(|| self.get(&file)).await?.unwrap_or_default();
            results.extend(
                bytes
                    .split(|byte| *byte == b'\n')
                    .filter_map(|line| result(&self.http.sender.json(line))),
            );
        }
        Ok(Some(Ok(results)))
    }

    /// The upload holds the surface, and would stay with the provider for weeks.
    pub async fn tidy(&self, submission: &Submission) {
        if let Some(file) = &submission.file {
            let request = self.http.sender.request(Method::DELETE, self.url(&["files", file]));
            self.http.sender.exchange(request, self.http.timeout).await.ok();
        }
    }
}

fn id_of(object: &Value) -> Result<String, Failure> {
    let id = object["id"].as_str().filter(|id| (1..200).contains(&id.len()));
    id.map(String::from).ok_or_else(|| Failure::new("the provider's answer holds no id"))
}

/// One line, as the response that the request would have had by itself.
fn result(line: &Value) -> Option<(String, Response)> {
    let (result, expired) = (&line["result"], json!({"error": "the batch ended before its turn"}));
    let (status, body) = match (result["type"].as_str(), line["response"]["status_code"].as_u64()) {
        (_, Some(status)) => (status as u16, &line["response"]["body"]),
        (Some("succeeded"), _) => (200, &result["message"]),
        (Some("errored"), _) if result["error"]["error"]["type"] == "invalid_request_error" => {
            (400, &result["error"])
        }
        (Some("errored"), _) => (500, &result["error"]),
        _ => (503, if line["error"].is_object() { line } else { &expired }),
    };
    Some((
        line["custom_id"].as_str()?.into(),
        Response { status, headers: HeaderMap::new(), bytes: body.to_string().into() },
    ))
}
