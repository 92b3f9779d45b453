use super::prelude::*;
use crate::surface::CUT;

pub static RULE: Rule = Rule {
    id: "object-opaque",
    harm: Harm::Wording(1.0),
    finds: "a required object that shows its fields neither in its schema, nor in an example, nor \
        in its description",
    why: "A model has to make the fields up.",
    fix: "Declare its `properties`, or show a whole value in `examples`.",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"type": "object", "required": ["filter"], "properties": {"filter": {"type": "object", "description": "What to look for."}}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "required": ["filter"], "properties": {"filter": {"type": "object", "properties": {"author": {"type": "string"}}}}}}"#,
    ]),
    yields_to: &["parameter-undescribed"],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

static SHOWS_FIELDS: Pattern =
    Pattern::new(r"[{`] | \b(?:e\.g|example|keys?|map|pairs?|arbitrary|any|schema)\b");

fn check(tool: &Entry) -> Vec<Spot> {
    let required = Shape::of(tool.input_schema()).required();
    tool.each_field(|path, shape| {
        let about = shape.text("description").unwrap_or_default();
        let item = shape.item(0).with_all_branches();
        (required.contains(path)
            && (is_bare(shape) || is_bare(&item))
            && !has_example(shape)
            && about.is_ascii()
            && !SHOWS_FIELDS.is_in(about))
        .then(|| format!("`{path}` does not say what fields it has"))
    })
}

fn is_bare(shape: &Shape) -> bool {
    names_no_field(shape) && shape.get("patternProperties").or(shape.get(CUT)).is_none()
}
