//! Secrets that nobody handed over, and that are known by their look or by what stands before them.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::Secrets;
use crate::base::text::words;

const ORIGIN: &str = "a key, token or password";

static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = [
        r"\b(?:sk|rk|pk)[-_][\w-]*\d[\w-]{12,}|\b(?:sk|rk)[-_][A-Za-z0-9_-]{24,}",
        r"\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|apify_api_|ntn_|AIza|ya29\.)[\w.-]{16,}",
        r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
        r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
        r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\z)",
    ];
    Regex::new(&shapes.join("|")).expect("the pattern is valid")
});
static LABELLED: LazyLock<Regex> = LazyLock::new(|| {
    let label = r"pass(?:word|wd|phrase)|secret(?:[ _-]?(?:access[ _-]?)?key)?|api[ _-]?key|(?:\b|access_?|auth_?|refresh_?|api_?|session_?)token";
    let forms = [
        r"\b(?:Bearer|Basic)\s+([\w.+/=~-]*\d[\w.+/=~-]{7,}|[\w.+/=~-]{20,})",
        r"://[^\s/:@]+:([^\s/@]+)@",
        &format!(r#"(?i)(?:{label})\\?["']?\s*[:=]\s*\\?["']?([^\s"'\\,;&]{{4,}})"#),
        &format!(r#"(?i)(?:{label})\s+(?:is\s+)?["']?([^\s"',;]*\d[^\s"',;]*[^\s"',;.])"#),
    ];
    Regex::new(&forms.join("|")).expect("the pattern is valid")
});

impl Secrets {
    /// Those that can be told by their shape alone. Test data may rightly hold a made-up password.
    pub fn add_tokens_in(&mut self, value: &Value) {
        each_text(value, "", &mut |_, text| {
            SHAPE.find_iter(text).for_each(|found| self.add_plain(ORIGIN, found.as_str(), true));
        });
    }

    /// For real traffic: also whatever is labelled as a secret.
    pub fn add_all_in(&mut self, value: &Value) {
        self.add_tokens_in(value);
        each_text(value, "", &mut |key, text| {
            let groups =
                LABELLED.captures_iter(text).filter_map(|it| it.iter().skip(1).flatten().next());
            let labelled = groups.map(|found| found.as_str()).chain(is_label(key).then_some(text));
            labelled.for_each(|secret| self.add_plain(ORIGIN, secret, true));
        });
    }
}

/// Narrower than the rule for variables, since tools have many a `key` and `page_token`.
fn is_label(key: &str) -> bool {
    match &words::split(key)[..] {
        [.., kind, last] if last == "key" => words::is_among(kind, "api secret private access"),
        [.., kind, last] if last == "token" => {
            !words::is_among(kind, "page next continuation pagination sync")
        }
        [.., last] => words::is_among(
            last,
            "apikey authorization cookie passphrase passwd password secret token",
        ),
        [] => false,
    }
}

fn each_text(value: &Value, key: &str, visit: &mut impl FnMut(&str, &str)) {
    match value {
        Value::String(text) => {
            visit(key, text);
            // Arguments and results are often JSON inside a string.
            if let Ok(inner @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(text) {
                each_text(&inner, key, visit);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| each_text(item, key, visit)),
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| each_text(field, key, visit))
        }
        _ => {}
    }
}
