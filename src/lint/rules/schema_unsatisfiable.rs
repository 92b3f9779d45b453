use super::prelude::*;
use crate::base::json_schema;

pub static RULE: Rule = Rule {
    id: "schema-unsatisfiable",
    since: Ruleset::V2,
    harm: Harm::Call(1.0),
    severity: Severity::Error,
    confidence: Confidence::High,
    finds: "a parameter that no value can satisfy",
    why: "Every call that sets it is refused.",
    fix: "Put the `enum` of an array under `items`, and make the type, the values and the bounds agree.",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"type": "object", "required": ["genres"], "properties": {"genres": {"type": "array", "items": {"type": "string"}, "enum": ["crime", "verse"]}}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "required": ["genres"], "properties": {"genres": {"type": "array", "items": {"type": "string", "enum": ["crime", "verse"]}}}}}"#,
    ]),
    yields_to: &["input-schema-invalid"],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

const BOUNDS: [[&str; 2]; 3] =
    [["minimum", "maximum"], ["minLength", "maxLength"], ["minItems", "maxItems"]];

fn check(tool: &Entry) -> Vec<Spot> {
    tool.each_field(|path, shape| {
        let cause = wrong_values(shape).or_else(|| crossed_bounds(shape))?;
        // Each branch of a union has its own types and bounds.
        let is_union = shape.get("anyOf").or(shape.get("oneOf")).is_some();
        (!is_union).then(|| format!("`{path}` {cause}"))
    })
}

fn wrong_values(shape: &Shape) -> Option<String> {
    let (values, types) = (shape.get("enum")?.as_array()?, shape.types());
    let fits = |value: &Value| {
        types.contains(json_schema::type_of(value).unwrap_or("null"))
            || (value.is_number() && types.contains("number"))
            || (types.contains("integer") && value.as_f64().is_some_and(|it| it.fract() == 0.0))
    };
    let kind = types.first().filter(|_| !values.iter().any(fits))?;
    Some(format!("has the type {}, and no value of its `enum` has", text::clip(kind, 20)))
}

fn crossed_bounds(shape: &Shape) -> Option<String> {
    let bound = |keyword: &str| shape.get(keyword)?.as_f64();
    let is_crossed =
        |[least, most]: &[&str; 2]| bound(least).zip(bound(most)).is_some_and(|(a, b)| a > b);
    BOUNDS
        .into_iter()
        .find(is_crossed)
        .map(|[least, most]| format!("has a `{least}` above its `{most}`"))
}
