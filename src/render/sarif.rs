//! Findings as SARIF 2.1.0, with what GitHub code scanning asks for.

use std::collections::HashMap;

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::base::{digest, text};
use crate::lint::Severity;
use crate::surface::Location;

/// GitHub refuses a run with more.
const MOST_RESULTS: usize = 25_000;
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/');

/// All of its text may be untrusted, but for `help`.
pub struct Alert {
    pub rule: String,
    pub help: Option<Help>,
    pub severity: Severity,
    pub message: String,
    /// At line 0 when no file holds it.
    pub location: Location,
    /// What it is about. With the rule, this names it from one run to the next.
    pub subject: String,
    pub waived: Option<String>,
}

#[derive(Clone)]
pub struct Help {
    pub finds: String,
    pub why: String,
    pub fix: String,
    /// Before and after, as JSON.
    pub example: Option<[&'static str; 2]>,
}

impl Help {
    pub fn general(words: &str) -> Self {
        Self { finds: words.into(), why: words.into(), fix: String::new(), example: None }
    }
}

pub fn log(alerts: &[Alert]) -> String {
    let mut alerts = Vec::from_iter(alerts);
    alerts.sort_by_key(|alert| alert.severity);
    let left_out = alerts.len().saturating_sub(MOST_RESULTS);
    alerts.truncate(MOST_RESULTS);

    let (mut rules, mut seen) = (IndexMap::new(), HashMap::<_, usize>::new());
    let results = Vec::from_iter(alerts.into_iter().map(|alert| {
        let entry = rules.entry(&alert.rule);
        let index = entry.index();
        entry.or_insert_with(|| rule(alert));
        let earlier = seen.entry((&alert.rule, &alert.subject)).or_default();
        *earlier += 1;
        result(alert, index, *earlier)
    }));
    let driver = json!({"name": "tooljury", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules.into_values())});
    let mut run = json!({"tool": {"driver": driver}, "results": results});
    if left_out > 0 {
        let notice = json!({"level": "warning", "message": {"text": format!("The {left_out} least severe findings are left out.")}});
        run["invocations"] =
            json!([{"executionSuccessful": true, "toolExecutionNotifications": [notice]}]);
    }
    let log = json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]});
    format!("{log:#}\n")
}

fn rule(alert: &Alert) -> Value {
    let unknown = || Help::general("A rule that this version of tooljury does not know.");
    let Help { finds, why, fix, example } = alert.help.clone().unwrap_or_else(unknown);
    let examples = ["Before", "After"].into_iter().zip(example.into_iter().flatten());
    let examples: String =
        examples.map(|(label, tools)| format!("\n\n{label}:\n\n```json\n{tools}\n```")).collect();
    json!({
        "id": text::inert(&alert.rule),
        "shortDescription": {"text": finds},
        "fullDescription": {"text": why},
        "help": {"text": format!("{why} {fix}"), "markdown": format!("{why}\n\n{fix}{examples}")},
        "defaultConfiguration": {"level": alert.severity},
        "properties": {"tags": ["maintainability"]},
    })
}

fn result(alert: &Alert, rule_index: usize, occurrence: usize) -> Value {
    let Alert { rule, severity, location, subject, .. } = alert;
    // Never absolute, and never out of the repository.
    let parts = location.file.split('/').filter(|part| !["", ".", ".."].contains(part));
    let file = Some(Vec::from_iter(parts).join("/")).filter(|file| !file.is_empty());
    let uri = utf8_percent_encode(file.as_deref().unwrap_or("tools"), ENCODED).to_string();
    let place = json!({
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": location.line.max(1)}},
        "logicalLocations": [{"fullyQualifiedName": text::inert(subject)}],
    });
    let mut result = json!({
        "ruleId": text::inert(rule),
        "ruleIndex": rule_index,
        "level": severity,
        "message": {"text": escaped(&alert.message)},
        "locations": [place],
        "partialFingerprints": {"tooljury/v1": digest::of_json(&(rule, subject, occurrence))},
    });
    // GitHub matches alerts by this one. Its uploader works it out from a file's line, where there is one.
    if location.line == 0 {
        result["partialFingerprints"]["primaryLocationLineHash"] =
            result["partialFingerprints"]["tooljury/v1"].clone();
    }
    if let Some(reason) = &alert.waived {
        result["suppressions"] =
            json!([{"kind": "external", "justification": text::inert(reason)}]);
    }
    result
}

/// Brackets would make a link, and braces a placeholder (SARIF, 3.11.5 and 3.11.6).
fn escaped(untrusted: &str) -> String {
    let text = text::inert(&text::clip(untrusted, 1000));
    text.replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}")
}
