use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "parameter-undescribed",
    harm: Harm::Wording(1.0),
    finds: "a top-level parameter that no description, list of values, format or example explains, \
        and that is not as plain as `timeout_seconds`",
    why: "A model has to guess its meaning and its form from the name.",
    fix: "Say what the parameter means and what form it takes, with an example if that is not \
        obvious.",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"q": {"type": "string"}}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"q": {"type": "string", "description": "Words of the title."}}}}"#,
    ]),
    yields_to: &["unit-missing", "time-format-missing", "id-unsourced", "choices-unexplained"],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    tool.each_parameter(|it| {
        it.is_unexplained().then(|| format!("`{}` has no description", it.path))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RULE;
    use crate::lint::tests::found;

    #[test]
    fn an_enum_speaks_for_itself() {
        let properties = json!({"q": {"type": "string"}, "unit": {"enum": ["cm"]}, "day": {"description": "A date."}});
        assert_eq!(
            found(&RULE, json!([{"name": "a", "inputSchema": {"properties": properties}}])),
            ["a /inputSchema/properties/q"]
        );
    }
}
