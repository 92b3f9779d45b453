//! Reading a demand for payment, of x402 v1 or v2. Nothing here can pay one.

use serde_json::Value;

use super::Demand;
use crate::base::document;

/// In an HTTP answer: v2 puts it in a header, and v1 in the body.
pub fn of_response(header: Option<&str>, body: &Value) -> Option<Value> {
    let decoded = header
        .and_then(|header| document::parse_message(&document::from_base64(header.trim())?).ok());
    decoded.as_ref().and_then(within).or_else(|| within(body))
}

/// In a body, an MCP tool's result or a JSON-RPC error.
pub fn within(value: &Value) -> Option<Value> {
    let result = value.get("result").unwrap_or(value);
    let text = result["content"][0]["text"].as_str();
    let text = text.and_then(|text| document::parse_message(text.as_bytes()).ok());
    let places = [result, &result["structuredContent"], &value["error"]["data"], &value["data"]];
    let is_demand = |it: &&Value| it.get("accepts").or(it.get("x402Version")).is_some();
    places.into_iter().chain(&text).find(is_demand).cloned()
}

/// The URL of what is sold, and what is said of it.
pub fn resource(demand: &Value) -> [Option<&str>; 2] {
    let (current, older) = (&demand["resource"], &demand["accepts"][0]);
    [("url", "resource"), ("description", "description")]
        .map(|(now, before)| words(&current[now]).or(words(&older[before])))
}

pub fn examine(demand: &Value) -> Demand {
    let entries = document::items(&demand["accepts"]);
    Demand {
        version: demand["x402Version"].as_u64(),
        lacks: entries.map(lacks).min_by_key(Vec::len).unwrap_or_else(|| vec!["accepts".into()]),
        documented: resource(demand).iter().all(Option::is_some),
    }
}

fn lacks(entry: &Value) -> Vec<String> {
    let is_atomic = |amount: &str| amount.bytes().all(|digit| digit.is_ascii_digit());
    let has = |field: &&str| match *field {
        "amount" => {
            words(&entry["amount"]).or(words(&entry["maxAmountRequired"])).is_some_and(is_atomic)
        }
        field => words(&entry[field]).is_some(),
    };
    let needed = ["scheme", "network", "asset", "amount", "payTo"];
    needed.into_iter().filter(|field| !has(field)).map(Into::into).collect()
}

fn words(value: &Value) -> Option<&str> {
    value.as_str().map(str::trim).filter(|words| !words.is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_fullest_entry_decides_what_is_lacking() {
        let entry = json!({"scheme": "exact", "network": "base", "asset": "0x1", "maxAmountRequired": "$0.01", "payTo": " "});
        assert_eq!(examine(&json!({"accepts": [7, entry]})).lacks, ["amount", "payTo"]);
        assert_eq!(examine(&json!({"x402Version": 2, "accepts": []})).lacks, ["accepts"]);
    }
}
