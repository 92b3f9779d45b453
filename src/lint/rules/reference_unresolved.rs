use super::prelude::*;
use crate::surface::CUT;

pub static RULE: Rule = Rule {
    id: "reference-unresolved",
    harm: Harm::Call(GUESSED),
    severity: Severity::Error,
    confidence: Confidence::High,
    finds: "a `$ref` in an OpenAPI schema that leads nowhere",
    why: "A model learns nothing about that value.",
    fix: "Correct the reference, or add what it names.",
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let mut found = tool.each_value(|value| {
        let reference =
            value.get(CUT).filter(|cut| *cut == "unresolved").and(value["$comment"].as_str())?;
        Some(format!("the reference `{reference}` leads nowhere"))
    });
    found.dedup_by(|a, b| a.1 == b.1);
    found
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::tests::found;

    #[test]
    fn one_lost_schema_is_one_finding() {
        let day = json!({"name": "day", "in": "query", "schema": {"$ref": "#/gone"}});
        let document = json!({"openapi": "3.1.0", "paths": {"/hours": {"get": {"summary": "Lists the opening hours.", "parameters": [day]}}}});
        assert_eq!(found(&RULE, document.clone()), ["get_hours /inputSchema/properties/day"]);
        assert_eq!(
            crate::lint::defects(
                &crate::surface::Surface::for_test(document),
                crate::lint::Ruleset::V2,
                None
            )
            .len(),
            1
        );
    }
}
