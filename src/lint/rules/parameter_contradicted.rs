use super::prelude::*;
use crate::base::json_schema;

pub static RULE: Rule = Rule {
    id: "parameter-contradicted",
    harm: Harm::Wording(1.0),
    finds: "a parameter whose description and schema disagree on whether it is required, or whose \
        default its schema forbids",
    why: "A model follows one and the server checks the other.",
    fix: "Make the description, `required` and `default` agree.",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"type": "object", "required": ["year"], "properties": {"year": {"description": "Optional. When it came out."}}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"year": {"description": "Optional. When it came out."}}}}"#,
    ]),
    yields_to: &["input-schema-invalid"],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

static OPTIONAL: Pattern =
    Pattern::new(r"^\W*optional\s*[.:,)\]-] | \(optional\)\W*$ | \.\soptional\.?$");
static REQUIRED: Pattern =
    Pattern::new(r"^\W*required\s*[.:)\]] | \(required\)\W*$ | \.\srequired\.?$");

fn check(tool: &Entry) -> Vec<Spot> {
    let root = Shape::of(tool.input_schema());
    let (always, sometimes) = (root.required(), root.with_all_branches().required());
    tool.each_field(|path, shape| {
        let is_top_level = tool.parameters.contains_key(path);
        let about = shape.text("description").filter(|_| is_top_level).unwrap_or_default();
        if always.contains(path) && OPTIONAL.is_in(about) {
            Some(format!("`{path}` is required, and described as optional"))
        } else if !sometimes.contains(path) && REQUIRED.is_in(about) {
            Some(format!("`{path}` is optional, and described as required"))
        } else {
            let default = shape.get("default").filter(|default| is_forbidden(default, shape))?;
            let default = text::clip(&default.to_string(), 60);
            Some(format!("`{path}` has the default {default}, which its schema forbids"))
        }
    })
}

/// Null is how many generators write "no default", and a union is left to the validator.
fn is_forbidden(default: &Value, shape: &Shape) -> bool {
    let Some(kind) = json_schema::type_of(default) else { return false };
    let types = shape.types();
    let has_type = types.is_empty()
        || types.contains(kind)
        || (default.is_number() && types.contains("number"))
        || (types.contains("integer")
            && default.as_f64().is_some_and(|number| number.fract() == 0.0));
    let is_listed =
        shape.get("enum").and_then(Value::as_array).is_none_or(|all| all.contains(default));
    shape.get("anyOf").or(shape.get("oneOf")).is_none() && !(has_type && is_listed)
}
