use serde_json::json;

use super::*;

fn spec(name: &str, parameters: Value) -> ToolSpec {
    ToolSpec { name: name.into(), description: String::new(), parameters }
}

/// What is sent, and each change as "kind pointer".
fn sent(dialect: &Dialect, schema: Value) -> (Value, Vec<String>) {
    let mut adapted = dialect.adapt(&[spec("a", schema)]);
    let changes = adapted
        .adaptations
        .iter()
        .map(|change| format!("{:?} {}", change.kind, change.pointer))
        .collect();
    (adapted.tools.remove(0).parameters, changes)
}

fn named(names: &[&str]) -> Adapted {
    OPENAI.adapt(&Vec::from_iter(names.iter().map(|name| spec(name, json!({"type": "object"})))))
}

#[test]
fn a_dotted_name_gets_an_alias_of_its_own_and_maps_back() {
    let adapted = named(&["notes.get", "notes_get", "notes.put"]);
    assert!(adapted.tools[0].name.starts_with("notes_get_"));
    assert_eq!([&adapted.tools[1].name, &adapted.tools[2].name], ["notes_get", "notes_put"]);
    let mut call = Call { name: adapted.tools[0].name.clone(), arguments: Value::Null };
    adapted.restore(&mut call);
    assert_eq!(call.name, "notes.get");
}

#[test]
fn long_names_stay_distinct_and_stable_and_say_what_was_hidden() {
    let [add, del] =
        ["add", "del"].map(|verb| format!("{}_{verb}_{}", "a".repeat(40), "z".repeat(40)));
    let adapted = named(&[&add, &del]);
    assert!(
        adapted.tools[0].name != adapted.tools[1].name
            && adapted.tools.iter().all(|tool| tool.name.len() <= 64)
    );
    assert!(adapted.adaptations[0].detail.contains("hid the part"));
    assert_eq!(named(&[&del]).tools[0].name, adapted.tools[1].name);
}

#[test]
fn an_inner_array_gets_items() {
    let (schema, changes) = sent(
        &OPENAI,
        json!({"type": "object", "properties": {"grid": {"type": "array", "items": {"type": "array"}}}}),
    );
    assert_eq!(schema["properties"]["grid"]["items"], json!({"type": "array", "items": {}}));
    assert_eq!(changes, ["ArrayItems /inputSchema/properties/grid/items"]);
}

#[test]
fn a_union_at_the_root_is_merged() {
    let branch = |name: &str| json!({"properties": {name: {"type": "string"}}, "required": [name]});
    let (schema, changes) =
        sent(&ANTHROPIC, json!({"type": "object", "anyOf": [branch("url"), branch("text")]}));
    assert_eq!(
        schema,
        json!({"type": "object", "properties": {"url": {"type": "string"}, "text": {"type": "string"}}, "required": []})
    );
    assert_eq!(changes, ["RootUnion /inputSchema/anyOf"]);
}

#[test]
fn references_are_written_out_for_gemini_and_cycles_end() {
    let schema = json!({"type": "object", "$defs": {"C": {"type": "string"}}, "properties": {
        "colour": {"anyOf": [{"$ref": "#/$defs/C"}, {"type": "null"}]}, "next": {"$ref": "#"}}});
    assert_eq!(sent(&OPENAI, schema.clone()), (schema.clone(), vec![]));
    let (schema, _) = sent(&GEMINI, schema);
    assert_eq!(schema["properties"]["colour"]["anyOf"][0], json!({"type": "string"}));
    assert_eq!(schema["properties"]["next"]["properties"]["next"], json!({"type": "object"}));
    assert!(!schema.to_string().contains('$'));
}

#[test]
fn the_keyword_goes_and_the_property_of_that_name_stays() {
    let inner = json!({"type": "object", "additionalProperties": false, "properties": {"additionalProperties": {"type": "string"}}});
    let (schema, _) = sent(&GEMINI, json!({"type": "object", "properties": {"inner": inner}}));
    assert_eq!(
        schema["properties"]["inner"],
        json!({"type": "object", "properties": {"additionalProperties": {"type": "string"}}})
    );
}

#[test]
fn parameter_names_map_back_at_any_depth() {
    let page =
        json!({"type": "array", "items": {"properties": {"$top": {}}, "required": ["$top"]}});
    let adapted =
        ANTHROPIC.adapt(&[spec("a", json!({"type": "object", "properties": {"page[]": page}}))]);
    assert_eq!(
        adapted.tools[0].parameters["properties"]["page__"]["items"],
        json!({"properties": {"_top": {}}, "required": ["_top"]})
    );
    let mut call = Call { name: "a".into(), arguments: r#"{"page__": [{"_top": 1}]}"#.into() };
    adapted.restore(&mut call);
    assert_eq!(call.arguments, json!({"page[]": [{"$top": 1}]}));
}

#[test]
fn whatever_is_declared_a_valid_object_schema_is_sent() {
    let broken = json!({"type": "object", "properties": {"n": {"type": "float", "required": true, "$ref": "#/gone"}, "m": {"minimum": "low"}}});
    for declared in [Value::Null, json!({"$schema": "x"}), json!({"type": "string"}), broken] {
        let (schema, _) = sent(&OPENAI, declared);
        assert!(
            jsonschema::meta::is_valid(&schema)
                && schema["type"] == "object"
                && schema["properties"].is_object()
        );
    }
}

#[test]
fn nova_gets_no_hyphen_and_a_plain_root_and_gemini_keeps_a_maps_type() {
    let parameters = json!({"type": "object", "title": "In", "properties": {"n": {"$ref": "#/$defs/n"}}, "$defs": {"n": {"type": "object", "additionalProperties": {"type": "string"}}}});
    let tools = [ToolSpec { name: "get-note".into(), description: String::new(), parameters }];
    let map = json!({"type": "object", "additionalProperties": {"type": "string"}});
    let sent = NOVA.adapt(&tools).tools.remove(0);
    assert_eq!(
        (&*sent.name, sent.parameters),
        ("get_note", json!({"type": "object", "properties": {"n": map}}))
    );
    assert_eq!(GEMINI.adapt(&tools).tools[0].parameters["properties"]["n"], map);
}
