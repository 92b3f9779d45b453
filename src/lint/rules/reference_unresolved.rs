//! A `$ref` in an OpenAPI schema leads nowhere, so a model learns nothing about that value.

use serde_json::Value;

use crate::document::child_pointer;
use crate::lint::{Check, Confidence, Rule, Severity};
use crate::surface::{CUT, Tool};

pub static RULE: Rule = Rule {
    id: "reference-unresolved",
    severity: Severity::Error,
    confidence: Confidence::High,
    fix: "Correct the reference, or add what it names.",
    check: Check::EachTool(check),
};

fn check(tool: &Tool) -> Vec<(String, String)> {
    let mut found = Vec::new();
    search(&tool.json, &mut Vec::new(), &mut found);
    found.dedup_by(|a, b| a.1 == b.1);
    found
}

fn search(value: &Value, path: &mut Vec<String>, found: &mut Vec<(String, String)>) {
    if value[CUT] == "unresolved" {
        let pointer =
            path.iter().fold(String::new(), |pointer, step| child_pointer(&pointer, step));
        found.push((
            pointer,
            format!(
                "the reference `{}` leads nowhere",
                value["$comment"].as_str().unwrap_or_default()
            ),
        ));
    }
    let is_nested = |inner: &Value| inner.is_object() || inner.is_array();
    let items =
        value.as_array().into_iter().flatten().enumerate().filter(|(_, item)| is_nested(item));
    let fields = value.as_object().into_iter().flatten().filter(|(_, field)| is_nested(field));
    for (step, inner) in items
        .map(|(index, item)| (index.to_string(), item))
        .chain(fields.map(|(key, field)| (key.clone(), field)))
    {
        path.push(step);
        search(inner, path, found);
        path.pop();
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{super::found, RULE};

    #[test]
    fn one_lost_schema_is_one_finding() {
        let day = json!({"name": "day", "in": "query", "schema": {"$ref": "#/gone"}});
        let document = json!({"openapi": "3.1.0", "paths": {"/a": {"get": {"summary": "A.", "parameters": [day]}}}});
        assert_eq!(found(&RULE, document.clone()), ["get_a /inputSchema/properties/day"]);
        assert_eq!(
            crate::lint::defects(&crate::surface::Surface::for_test(document), None).len(),
            1
        );
    }
}
