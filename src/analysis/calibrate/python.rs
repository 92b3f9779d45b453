//! Calls that a model wrote as Python, such as `[weather.get(city='Oslo', days=2)]`.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::base::Document;
use crate::base::text::Pattern;
use crate::model::Call;

pub fn looks_like_calls(text: &str) -> bool {
    static START: Pattern = Pattern::new(r#"^[\s`\['"]*[a-z_][\w.]*\("#);
    START.is_in(text)
}

/// Keyword arguments with literal values are JSON in another spelling. `None` for anything else.
pub fn calls(text: &str) -> Option<Vec<Call>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[0-9][0-9a-zA-Z.]*|[A-Za-z_][A-Za-z0-9_.]*(?:\(|\s*=)?|\S"#).expect("the pattern is fixed")
    });
    let (mut json, mut closers) = (String::new(), Vec::new());
    let bare = text.trim().trim_matches('`').trim();
    let bare = bare.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(bare);
    for token in TOKEN.find_iter(bare) {
        let token = token.as_str();
        json += &match (token, token.strip_suffix('('), token.strip_suffix('=')) {
            ("(", ..) => {
                closers.push("]");
                "[".into()
            }
            (")", ..) => closers.pop()?.into(),
            ("True" | "False", ..) => token.to_lowercase(),
            ("None", ..) => "null".into(),
            (_, Some(name), _) => {
                closers.push("}}");
                format!("{{\"{name}\": {{")
            }
            (_, _, Some(name)) => format!("\"{}\":", name.trim()),
            _ => token.into(),
        };
    }
    let parsed = Document::parse(String::new(), format!("[{json}]").into_bytes()).ok()?;
    parsed.value.as_array()?.iter().map(named_call).collect()
}

/// `{"NAME": ARGUMENTS}`.
pub fn named_call(call: &Value) -> Option<Call> {
    let (name, arguments) = call.as_object()?.iter().next()?;
    Some(Call { name: name.clone(), arguments: arguments.clone() })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn literals_are_read_and_expressions_are_not() {
        let calls = super::calls(
            "\n[map.route(to='a(b=', via=(1, -2.5e3), by={'car': True}, at=None), ping()]",
        )
        .unwrap();
        let read: Vec<_> =
            calls.into_iter().map(|call| json!([call.name, call.arguments])).collect();
        assert_eq!(
            read,
            [
                json!(["map.route", {"to": "a(b=", "via": [1, -2500.0], "by": {"car": true}, "at": null}]),
                json!(["ping", {}])
            ]
        );
        for text in ["[f(1)]", "[f(x=1/2)]", "[f(x=HERE)]", "[f(x=1", "f(x=1))"] {
            assert!(super::looks_like_calls(text) && super::calls(text).is_none(), "{text}");
        }
    }
}
