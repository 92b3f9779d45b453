use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "output-schema-vague",
    severity: Severity::Note,
    finds: "outside OpenAPI, an output schema that is an object with no fields",
    why: "It promises structured results and says nothing about them, so a model cannot plan its \
        next call.",
    fix: "Declare the fields of the result, or leave the output schema out.",
    example: Some([
        r#"{"name": "find_book", "outputSchema": {"type": "object"}}"#,
        r#"{"name": "find_book", "outputSchema": {"type": "object", "properties": {"title": {"type": "string"}}}}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let shape = Shape::of(&tool.json["outputSchema"]).with_all_branches();
    let is_vague = !tool.is_operation() && names_no_field(&shape);
    at("/outputSchema", is_vague.then(|| "the output schema names no field".into()))
}
