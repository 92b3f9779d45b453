//! What an error from a provider means for the request, and for the judge.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::base::text::words;
use crate::model::{Protocol, Setback, Tuning};

/// The longest `Retry-After` that is waited out. A longer one is a quota, not a rate limit.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

const BAD_CALL_SIGNS: [&str; 5] = [
    "output_parse_failed",
    "tool_use_failed",
    "error parsing tool call",
    "failed to parse tool call",
    "invalid sequence as part of tooluse",
];
const QUOTA_SIGNS: [&str; 7] = [
    "insufficient_quota",
    "credit_balance",
    "credit balance",
    "spend_limit",
    "usage_limit",
    "usage limits",
    "perday",
];
const KEY_SIGNS: [&str; 3] = ["api_key_invalid", "api key not valid", "incorrect api key"];
const NO_TOOLS_SIGNS: [&str; 4] =
    ["does not support tools", "support tool use", "enable-auto-tool-choice", "requires --jinja"];
const CONTEXT_SIGNS: [&str; 6] = [
    "context length",
    "context_length",
    "context window",
    "context size",
    "too long",
    "input token count",
];

/// With a 403, these are about one request and not about the key.
const MODERATION_SIGNS: [&str; 6] =
    ["content_policy", "content_filter", "moderation", "flagged", "guardrail", "request blocked"];
/// Where an error repeats the request or the model, whose words say nothing about the error.
const QUOTING_FIELDS: [&str; 4] = ["failed_generation", "flagged_input", "patterns", "input"];

/// An error's body without what it quotes.
pub fn own_words(body: &Value, text: &str) -> String {
    fn unquoted(value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(unquoted).collect(),
            Value::Object(fields) => {
                let own =
                    fields.iter().filter(|(name, _)| !QUOTING_FIELDS.contains(&name.as_str()));
                own.map(|(name, field)| (name.clone(), unquoted(field))).collect()
            }
            scalar => scalar.clone(),
        }
    }
    if body.is_null() { text.into() } else { unquoted(body).to_string() }
}

/// Some providers answer a call that their model garbled with an error. It is the model's mistake.
pub fn is_bad_call(body: &str) -> bool {
    mentions(&body.to_lowercase(), &BAD_CALL_SIGNS)
}

pub fn is_spent_quota(said: &str) -> bool {
    let lower = said.to_lowercase();
    mentions(&lower, &QUOTA_SIGNS) || lower.contains("usage limit")
}

fn mentions(lower: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| lower.contains(sign))
}

pub fn classify(status: u16, headers: &HeaderMap, body: &Value, text: &str) -> Setback {
    // A gateway that has already sent its 200 puts the real status in the body.
    let inner = body["error"]["code"]
        .as_u64()
        .and_then(|code| u16::try_from(code).ok())
        .filter(|code| (400..600).contains(code));
    let status = inner.filter(|_| status < 300).unwrap_or(status);
    let (lower, wait) = (own_words(body, text).to_lowercase(), wait_asked(headers, body));
    let should_retry = headers.get("x-should-retry").map(|value| value == "true");
    let lasting = |fix| Setback::Lasting { fix };
    match status {
        402 if lower.contains("in_flight") => {
            Setback::RateLimited { wait: wait.map(|it| it.min(LONGEST_WAIT)) }
        }
        403 if mentions(&lower, &MODERATION_SIGNS) => Setback::Rejected { fix: None },
        400 if lower.contains("workspace-id")
            || (lower.contains("header") && mentions(&lower, &["required", "missing"])) =>
        {
            lasting("add that header to its `headers`")
        }
        _ if status == 402 || mentions(&lower, &QUOTA_SIGNS) => {
            lasting("its quota or credit is spent; top it up and run this again")
        }
        _ if matches!(status, 401 | 403) || mentions(&lower, &KEY_SIGNS) => {
            lasting("check its key, and that the key may use this model")
        }
        _ if status >= 400 && mentions(&lower, &NO_TOOLS_SIGNS) => {
            lasting("set tool_calling = \"prompted\" for it")
        }
        404 | 405 => lasting("check its model and base_url"),
        300..400 => lasting(
            "a redirect is not followed, since it would carry the key; correct its base_url",
        ),
        _ if wait.is_some_and(|wait| wait > LONGEST_WAIT) => {
            lasting("it asks for a long wait; run this again later")
        }
        _ if should_retry == Some(false) => Setback::Rejected { fix: None },
        429 => Setback::RateLimited { wait },
        ..300 | 408 | 409 | 424 | 500.. => Setback::Passing { wait },
        _ if should_retry == Some(true) => Setback::Passing { wait },
        _ if status == 413 || mentions(&lower, &CONTEXT_SIGNS) => {
            Setback::Rejected { fix: Some("set context_tokens to what the model really takes") }
        }
        _ => Setback::Rejected {
            fix: lower.contains("tools").then_some("if there are too many tools, lower max_tools"),
        },
    }
}

fn wait_asked(headers: &HeaderMap, body: &Value) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let seconds = |text: &str, unit: f64| {
        Duration::try_from_secs_f64(text.trim().parse::<f64>().ok()? * unit).ok()
    };
    let until = |date: &str| {
        Some(
            httpdate::parse_http_date(date)
                .ok()?
                .duration_since(SystemTime::now())
                .unwrap_or_default(),
        )
    };
    let in_gemini_body = || {
        body["error"]["details"]
            .as_array()?
            .iter()
            .find_map(|detail| seconds(detail["retryDelay"].as_str()?.trim_end_matches('s'), 1.0))
    };
    header("retry-after-ms")
        .and_then(|text| seconds(text, 1e-3))
        .or_else(|| {
            header("retry-after").and_then(|text| seconds(text, 1.0).or_else(|| until(text)))
        })
        .or_else(in_gemini_body)
}

/// The request without the setting that an error names, when there is one to give up.
pub fn retuned(sent: &Tuning, protocol: Protocol, text: &str) -> Option<Tuning> {
    let lower = text.to_lowercase();
    let mut tuning = sent.clone();
    let names_cap = mentions(
        &lower,
        &[
            "max_tokens",
            "max_completion_tokens",
            "max_output_tokens",
            "maxoutputtokens",
            "maxtokens",
        ],
    );
    let names_effort = mentions(
        &lower,
        &["reasoning_effort", "reasoning.effort", "output_config", "outputconfig", "thinking"],
    );
    let settings = &mut tuning.settings;
    // A complaint about a tool may name anything that the tool does.
    if lower.contains("schema") {
        return None;
    }
    if lower.contains("top_p") && lower.contains("greedy") && !sent.sends_top_p {
        tuning.sends_top_p = true;
    } else if sent.has_extras
        && mentions(&lower, &["prompt_cache", "session_id", "developer", "stream"])
    {
        tuning.has_extras = false;
    } else if words::whole_matches(&lower, "temperature").next().is_some()
        && settings.temperature.is_some()
    {
        settings.temperature = None;
    } else if names_cap && settings.max_output_tokens.is_some() && protocol != Protocol::Anthropic {
        let other =
            if sent.cap_field == "max_tokens" { "max_completion_tokens" } else { "max_tokens" };
        match protocol == Protocol::Chat && !sent.has_switched_cap {
            true => (tuning.cap_field, tuning.has_switched_cap) = (other, true),
            false => settings.max_output_tokens = None,
        }
    } else if names_effort
        && lower.contains("tools")
        && lower.contains("none")
        && settings.reasoning.as_deref() != Some("none")
    {
        settings.reasoning = Some("none".into());
    } else if names_effort && settings.reasoning.is_some() {
        settings.reasoning = None;
    } else if mentions(&lower, &["cache_control", "cachepoint", "caching", "tool_choice"]) {
        tuning.sends_hints = false;
    } else if lower.contains("requested parameters") {
        // OpenRouter does not say which one no host takes. It is nearly always this.
        settings.temperature = None;
    }
    (tuning != *sent).then_some(tuning)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn meaning(status: u16, header: Option<(&'static str, &str)>, body: Value) -> Setback {
        let headers = HeaderMap::from_iter(
            header.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())),
        );
        classify(status, &headers, &body, &body.to_string())
    }

    #[test]
    fn every_way_of_asking_for_a_wait_is_read() {
        let limited =
            |milliseconds| Setback::RateLimited { wait: Some(Duration::from_millis(milliseconds)) };
        assert_eq!(meaning(429, Some(("retry-after", "1.5")), Value::Null), limited(1500));
        assert_eq!(meaning(429, Some(("retry-after-ms", "250")), Value::Null), limited(250));
        assert_eq!(
            meaning(429, Some(("retry-after", "Wed, 21 Oct 2015 07:28:00 GMT")), Value::Null),
            limited(0)
        );
        assert_eq!(
            meaning(429, None, json!({"error": {"details": [{}, {"retryDelay": "7s"}]}})),
            limited(7000)
        );
        assert_eq!(
            meaning(429, Some(("retry-after", "-1")), Value::Null),
            Setback::RateLimited { wait: None }
        );
    }

    #[test]
    fn only_a_complaint_about_a_setting_changes_one() {
        let settings = crate::model::Settings { temperature: Some(0.0), ..Default::default() };
        let sent = Tuning::new(settings);
        let changed = |complaint| {
            retuned(&sent, Protocol::Chat, complaint).map(|tuning| json!(tuning.settings))
        };
        assert_eq!(changed("'temperature' does not support 0"), Some(json!({})));
        let effort = "Function tools with reasoning_effort are not supported; set it to 'none'";
        assert_eq!(changed(effort), Some(json!({"temperature": 0.0, "reasoning": "none"})));
        assert_eq!(changed("Invalid schema: properties.temperature"), None);
        assert_eq!(changed("Duplicate name set_temperature"), None);
    }

    #[test]
    fn what_passes_or_concerns_one_request_does_not_stop_the_judge() {
        let in_flight =
            json!({"error": {"metadata": {"limit_source": "openrouter_in_flight_budget"}}});
        assert_eq!(meaning(402, None, in_flight), Setback::RateLimited { wait: None });
        for (status, error) in [
            (
                403,
                json!({"metadata": {"error_type": "content_policy_violation", "flagged_input": "my credit balance"}}),
            ),
            (403, json!({"message": "Request blocked: patterns detected"})),
            (400, json!({"failed_generation": "Your credit balance is low"})),
        ] {
            assert_eq!(
                meaning(status, None, json!({"error": error})),
                Setback::Rejected { fix: None }
            );
        }
    }

    #[test]
    fn spent_quotas_and_bad_keys_are_final_however_they_arrive() {
        let finals = [
            meaning(429, None, json!({"error": {"type": "insufficient_quota"}})),
            meaning(
                429,
                None,
                json!({"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}),
            ),
            meaning(
                429,
                None,
                json!({"error": {"details": [{"quotaId": "GenerateRequestsPerDayPerProject"}]}}),
            ),
            meaning(429, Some(("retry-after", "86400")), Value::Null),
            meaning(400, None, json!({"error": {"details": [{"reason": "API_KEY_INVALID"}]}})),
            meaning(200, None, json!({"error": {"code": 402}})),
        ];
        assert!(
            finals.iter().all(|setback| matches!(setback, Setback::Lasting { .. })),
            "{finals:?}"
        );
    }
}
