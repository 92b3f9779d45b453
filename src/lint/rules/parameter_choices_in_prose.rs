use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "parameter-choices-in-prose",
    severity: Severity::Note,
    finds: "a string whose description lists its only values, with no `enum`",
    why: "Providers hold a model to an `enum`, and clients check it. Prose binds nobody.",
    fix: "List the values under `enum`.",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"sort": {"type": "string", "description": "One of 'title' or 'year'."}}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"sort": {"type": "string", "enum": ["title", "year"]}}}}"#,
    ]),
    check: Check::EachTool(check),
    repair: Some(repair),
    ..Rule::USUAL
};

static LEAD_IN: Pattern = Pattern::new(
    r"\b(?: (?:must\sbe|can\sbe|either|one\sof(?:\sthe\sfollowing)?) | (?:valid|allowed|possible|accepted|supported)\s(?:values|options)(?:\sare)? )\s*:?\s*
        ( [`'\x22][\w.-]+[`'\x22] (?: (?:\s*,\s*(?:or\s|and\s)? | \s(?:or|and)\s) [`'\x22][\w.-]+[`'\x22] )+ ) \s*(?:[.)]|$)",
);
static OPEN_ENDED: Pattern =
    Pattern::new(r"\b(?:comma|separated|list\sof|e\.g|such\sas|etc|any\s)");

fn check(tool: &Entry) -> Vec<Spot> {
    tool.each_field(|path, shape| {
        Some(format!("`{path}` takes only {}, and has no enum", text::list(choices(shape)?)))
    })
}

fn choices<'a>(shape: &Shape<'a>) -> Option<Vec<&'a str>> {
    let is_free = shape.types().contains("string")
        && ["enum", "const", "pattern"].iter().all(|keyword| shape.get(keyword).is_none());
    let about = shape.text("description").filter(|_| is_free)?;
    let listed = LEAD_IN.groups(about).next().filter(|_| !OPEN_ENDED.is_in(about))?;
    Some(listed.split(['`', '\'', '"']).skip(1).step_by(2).collect())
}

fn repair(tool: &mut Value, pointer: &str) -> Option<()> {
    let schema = tool.pointer_mut(pointer).filter(|schema| schema["type"] == "string")?;
    schema["enum"] = choices(&Shape::of(schema))?.into();
    Some(())
}
