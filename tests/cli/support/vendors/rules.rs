//! What each vendor refuses, as its SDK and its users report it.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex};

use regex::Regex;
use serde_json::Value;

use super::{Api, KEY, Received};
use crate::support::http::Request;

type Verdict = Result<(), (u16, String)>;

fn demand(holds: bool, otherwise: impl FnOnce() -> String) -> Verdict {
    holds.then_some(()).ok_or_else(|| (400, otherwise()))
}

pub fn check(request: &Request, received: &Received) -> Verdict {
    let (header, prefix) = match received.api {
        Api::Responses if request.uri.path().starts_with("/openai") => ("api-key", ""),
        Api::Anthropic => ("x-api-key", ""),
        Api::Gemini => ("x-goog-api-key", ""),
        _ => ("authorization", "Bearer "),
    };
    if request.header(header) != format!("{prefix}{KEY}") {
        return Err((401, format!("bad key in {:?}", request.headers)));
    }
    received.results.clone().map_err(|cause| (400, cause))?;
    let body = &request.json;
    let (fields, most_tools, has_the_rest) = match received.api {
        Api::Chat => (
            "model messages tools tool_choice temperature max_tokens max_completion_tokens reasoning_effort provider \
            stream top_p prompt_cache_key session_id",
            128,
            true,
        ),
        Api::Responses => {
            let is_lax = |tool: &Value| tool["strict"] == false && tool["type"] == "function";
            (
                "model instructions input tools temperature reasoning max_output_tokens store prompt_cache_options",
                128,
                body["tools"].as_array().is_none_or(|tools| tools.iter().all(is_lax)),
            )
        }
        Api::Anthropic => {
            let is_complete =
                body["max_tokens"].is_u64() && request.header("anthropic-version") == "2023-06-01";
            (
                "model system messages tools temperature max_tokens output_config thinking",
                512,
                is_complete,
            )
        }
        Api::Gemini => ("systemInstruction contents tools generationConfig", 512, true),
        Api::Bedrock => (
            "system messages toolConfig inferenceConfig outputConfig",
            128,
            received.tools.iter().all(|[_, description, _]| *description != ""),
        ),
        Api::Ollama => (
            "model messages tools options think stream truncate shift",
            usize::MAX,
            body["stream"] == false,
        ),
    };
    demand(has_the_rest, || "a mandatory field is missing or wrong".into())?;
    for field in body.as_object().unwrap().keys() {
        demand(fields.split(' ').any(|known| known == field), || format!("unknown field {field}"))?;
    }
    demand(received.tools.len() <= most_tools, || "too many tools".into())?;
    demand(
        received.tools.iter().map(|[name, ..]| name).collect::<HashSet<_>>().len()
            == received.tools.len(),
        || "duplicate name".into(),
    )?;
    received
        .tools
        .iter()
        .try_for_each(|[name, _, schema]| check_tool(received.api, name.as_str().unwrap(), schema))
}

fn is_name(name: &str, punctuation: &str, longest: usize) -> bool {
    (1..=longest).contains(&name.len())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

fn check_tool(api: Api, name: &str, schema: &Value) -> Verdict {
    static ACCEPTED: LazyLock<Mutex<HashSet<String>>> = LazyLock::new(Mutex::default);
    let identity = format!("{api:?} {name} {schema}");
    if ACCEPTED.lock().unwrap().contains(&identity) {
        return Ok(());
    }
    let is_legal = match api {
        Api::Ollama => true,
        Api::Anthropic => is_name(name, "_-", 128),
        Api::Gemini => {
            is_name(name, "_-.:", 128)
                && name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        }
        _ => is_name(name, "_-", 64),
    };
    demand(is_legal, || format!("bad name {name}"))?;
    let is_plain = ["oneOf", "anyOf", "allOf", "enum", "const", "not"]
        .iter()
        .all(|keyword| schema.get(keyword).is_none());
    demand(is_plain && schema["type"] == "object" && schema["properties"].is_object(), || {
        format!("{name}: the root is not a plain object")
    })?;
    demand(jsonschema::draft202012::meta::is_valid(schema), || {
        format!("{name}: not JSON Schema 2020-12")
    })?;
    check_schema(api, schema, schema).map_err(|(code, why)| (code, format!("{name}: {why}")))?;
    ACCEPTED.lock().unwrap().insert(identity);
    Ok(())
}

fn check_schema(api: Api, root: &Value, schema: &Value) -> Verdict {
    static LOOK_AROUND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\(\?<?[=!]|\\p\{").unwrap());
    let is_array = schema["type"] == "array"
        || schema["type"].as_array().is_some_and(|kinds| kinds.contains(&"array".into()));
    demand(!is_array || schema["items"].is_object(), || "an array has no items".into())?;
    if let Some(reference) = schema["$ref"].as_str() {
        demand(api != Api::Gemini && root.pointer(&reference[1..]).is_some(), || {
            format!("cannot follow {reference}")
        })?;
    }
    let names =
        || schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys());
    match api {
        Api::Chat | Api::Responses => {
            demand(!LOOK_AROUND.is_match(schema["pattern"].as_str().unwrap_or_default()), || {
                "bad pattern".into()
            })?
        }
        Api::Anthropic | Api::Bedrock => {
            demand(names().all(|name| is_name(name, "_-.", 64)), || "bad property name".into())?
        }
        Api::Gemini => {
            let is_declared = |name: &Value| names().any(|declared| name == declared);
            demand(
                ["$defs", "$schema"].iter().all(|keyword| schema.get(keyword).is_none()),
                || "unknown keyword".into(),
            )?;
            demand(
                schema["required"]
                    .as_array()
                    .is_none_or(|required| required.iter().all(is_declared)),
                || "required is not defined".into(),
            )?;
        }
        Api::Ollama => {}
    }
    let named = ["properties", "$defs", "definitions"]
        .into_iter()
        .filter_map(|keyword| schema[keyword].as_object())
        .flat_map(|named| named.values());
    let listed = ["anyOf", "oneOf", "allOf", "prefixItems"]
        .into_iter()
        .filter_map(|keyword| schema[keyword].as_array())
        .flatten();
    let single = ["items", "additionalProperties", "not"]
        .into_iter()
        .filter_map(|keyword| schema.get(keyword));
    named.chain(listed).chain(single).try_for_each(|inner| check_schema(api, root, inner))
}
