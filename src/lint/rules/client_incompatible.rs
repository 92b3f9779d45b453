use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "client-incompatible",
    since: Ruleset::V2,
    severity: Severity::Note,
    confidence: Confidence::High,
    finds: "a valid declaration that some clients or providers refuse: a look-around in a pattern, an `enum` \
        of numbers, no `properties`, an old draft's keywords or name, or a name with no room for a prefix",
    why: "One such tool can make a client drop the server, or a provider refuse the whole request.",
    fix: "Make the change that the finding names, if your users have that client.",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"type": "object", "required": ["floor"], "properties": {"floor": {"type": "integer", "enum": [1, 2]}}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "required": ["floor"], "properties": {"floor": {"type": "integer", "minimum": 1, "maximum": 2}}}}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

/// What `mcp__SERVER__` leaves of 64 characters, for a server's name of eight.
const LONGEST_NAME: usize = 49;

fn check(tool: &Entry) -> Vec<Spot> {
    // An API is not written for these clients, and whatever serves it to them has to adapt it.
    if tool.is_operation() || !tool.takes_arguments() {
        return Vec::new();
    }
    let mut found = tool.each_field(|path, shape| Some(format!("`{path}` {}", refused_in(shape)?)));
    let (length, schema) = (tool.name().len(), tool.input_schema());
    let is_bare = schema["type"] == "object"
        && schema.get("properties").is_none()
        && tool.parameters.is_empty();
    let draft =
        tool.json["outputSchema"]["$schema"].as_str().filter(|uri| !uri.contains("2020-12"));
    found.extend(at("/name", (LONGEST_NAME < length && length <= 64).then(|| {
        format!("the name has {length} characters, and clients add `mcp__SERVER__` within a limit of 64; shorten it")
    })));
    found.extend(at("/inputSchema", is_bare.then(|| {
        "the schema has no `properties`, which OpenAI and some adapters need; add an empty one".into()
    })));
    found.extend(at("/outputSchema/$schema", draft.map(|uri| {
        format!("it names {}, and clients that know only 2020-12 refuse the tool; leave `$schema` out", quoted(uri))
    })));
    found
}

fn refused_in(shape: &Shape) -> Option<&'static str> {
    let looks_around =
        |pattern: &str| ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|it| pattern.contains(it));
    let has_numbers =
        |values: &Value| values.as_array().is_some_and(|all| all.iter().any(Value::is_number));
    [shape, &shape.item(0)].into_iter().find_map(|shape| {
        if shape.all("pattern").filter_map(Value::as_str).any(looks_around) {
            return Some(
                "has a look-around in its pattern, which OpenAI refuses; write it without one",
            );
        }
        if ["exclusiveMinimum", "exclusiveMaximum"].iter().any(|it| shape.all(it).any(Value::is_boolean)) {
            return Some("has a boolean as an exclusive bound, which JSON Schema 2020-12 refuses; give the number itself");
        }
        if shape.all("items").any(Value::is_array) {
            return Some("has a list as `items`, which JSON Schema 2020-12 refuses; use `prefixItems`");
        }
        shape
            .all("enum")
            .any(has_numbers)
            .then_some("has an `enum` of numbers, which Gemini refuses; use strings, or bounds")
    })
}
