use serde_json::{Value, json};

use super::CUT;
use crate::base::Result;
use crate::surface::{Surface, Tool};

fn read(version: &str, paths: Value, schemas: Value) -> Result<Surface> {
    let document = json!({"openapi": version, "paths": paths, "components": {"schemas": schemas}});
    Surface::from_bytes(document.to_string().as_bytes())
}

fn to(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

fn body(schema: Value) -> Value {
    json!({"required": true, "content": {"application/xml": {"schema": {}}, "application/json": {"schema": schema}}})
}

/// The arguments of one POST with this body.
fn posting(version: &str, schema: Value, schemas: Value) -> Result<Value> {
    let surface = read(version, json!({"/a": {"post": {"requestBody": body(schema)}}}), schemas)?;
    Ok(surface.tools[0].input_schema()["properties"].clone())
}

#[test]
fn a_cycle_is_cut_and_marked_but_reuse_is_not() {
    let schemas = json!({
        "Node": {"type": "object", "properties": {"kids": {"type": "array", "items": to("Node")}}},
        "Day": {"type": "string"},
    });
    let arguments = posting(
        "3.0.3",
        json!({"properties": {"tree": to("Node"), "from": to("Day"), "to": to("Day")}}),
        schemas,
    )
    .unwrap();
    assert_eq!(
        arguments["tree"]["properties"]["kids"]["items"],
        json!({"type": "object", CUT: "cycle"})
    );
    assert_eq!([&arguments["from"], &arguments["to"]], [&json!({"type": "string"}); 2]);
}

fn fan_out(levels: usize, last: Value) -> Value {
    let level = |level: usize| {
        let properties = Value::from_iter(
            (0..9).map(|index| (format!("p{index}"), to(&format!("L{}", level + 1)))),
        );
        (format!("L{level}"), json!({"type": "object", "properties": properties}))
    };
    (0..levels).map(level).chain([(format!("L{levels}"), last)]).collect()
}

#[test]
fn a_reference_bomb_is_refused() {
    let refusal = posting("3.0.3", to("L0"), fan_out(30, json!({"type": "string"}))).unwrap_err();
    assert!(refusal.cause.contains("expand to more than the limit"), "{refusal}");
}

#[test]
fn many_paths_cannot_multiply_one_path_item_without_bound() {
    let paths = Value::from_iter((0..300).map(|index| (format!("/{index}"), to("Item"))));
    let refusal = read("3.1.0", paths, json!({"Item": {"get": {"summary": "x".repeat(1 << 20)}}}))
        .unwrap_err();
    assert!(refusal.cause.contains("limit of 192 MiB"), "{refusal}");
}

#[test]
fn a_densely_cyclic_schema_is_cut_to_size() {
    let arguments = posting("3.0.3", to("L0"), fan_out(30, to("L0"))).unwrap();
    assert_eq!(arguments["p0"]["properties"]["p1"]["properties"]["p2"][CUT], "size");
}

#[test]
fn a_path_and_a_body_field_of_one_name_are_two_arguments() {
    let id = json!({"name": "id", "in": "path", "schema": {"type": "integer"}});
    let paths = json!({
        "/cats/{id}": {"parameters": [id], "put": {"requestBody": body(json!({"properties": {"id": {"type": "string"}}}))}},
        "/cats": {"post": {"requestBody": body(json!({"type": "array", "items": {"type": "string"}}))}},
    });
    let mut tools = read("3.1.0", paths, json!({})).unwrap().tools;
    tools.reverse();
    let expected = json!({"type": "object", "required": ["id"], "properties": {"id": {"type": "integer"}, "body_id": {"type": "string"}}});
    assert_eq!((tools[0].name(), tools[0].input_schema()), ("put_cats_by_id", &expected));
    let places =
        json!({"id": {"in": "path", "name": "id"}, "body_id": {"in": "body", "name": "id"}});
    assert_eq!(tools[0].json["x-tooljury"]["parameters"], places);
    assert_eq!(
        tools[1].input_schema()["properties"],
        json!({"body": {"type": "array", "items": {"type": "string"}}})
    );
}

#[test]
fn an_operations_parameter_replaces_the_paths() {
    let page = |kind: &str| json!({"name": "page", "in": "query", "description": kind, "schema": {"type": kind}});
    let accept = json!({"name": "Accept", "in": "header"});
    let paths = json!({"/a": {"parameters": [page("string"), accept], "get": {"parameters": [page("integer")]}}});
    let tools = read("3.0.0", paths, json!({})).unwrap().tools;
    assert_eq!(
        tools[0].input_schema()["properties"],
        json!({"page": {"type": "integer", "description": "integer"}})
    );
}

#[test]
fn read_only_properties_are_left_out_at_any_depth() {
    let pet = json!({"required": ["id", "name"], "properties": {"id": to("Id"), "name": {}}});
    let schemas = json!({"Id": {"readOnly": true}, "Pet": pet});
    let arguments = posting(
        "3.0.3",
        json!({"allOf": [to("Pet"), {"properties": {"friend": to("Pet")}}]}),
        schemas,
    )
    .unwrap();
    assert_eq!(
        arguments,
        json!({"friend": {"required": ["name"], "properties": {"name": {}}}, "name": {}})
    );
}

#[test]
fn siblings_of_a_reference_count_from_3_1_on() {
    let schema =
        json!({"properties": {"day": {"$ref": "#/components/schemas/Day", "description": "Ours"}}});
    let schemas = json!({"Day": {"type": "string", "nullable": true, "description": "Theirs"}});
    let day = |version| posting(version, schema.clone(), schemas.clone()).unwrap()["day"].clone();
    assert_eq!(day("3.0.3"), json!({"type": ["string", "null"], "description": "Theirs"}));
    assert_eq!(day("3.1.0")["description"], "Ours");
}

#[test]
fn names_are_distinct_whatever_the_order() {
    let operation = json!({"get": {"operationId": "pets/find one"}});
    let names = |paths| {
        Vec::from_iter(read("3.2.0", paths, json!({})).unwrap().tool_names().map(String::from))
    };
    let forwards = names(json!({"/a": operation, "/b": operation}));
    assert!(forwards[0] != forwards[1] && forwards[0].starts_with("pets_find_one_"));
    assert_eq!(forwards, names(json!({"/b": operation, "/a": operation})));
    assert_eq!(
        names(json!({"/a": {"query": {}, "additionalOperations": {"COPY": {}}}})),
        ["copy_a", "query_a"]
    );
}

#[test]
fn a_lost_schema_is_marked_and_a_lost_operation_is_an_error() {
    assert_eq!(posting("3.0.3", to("Gone"), json!({})).unwrap()["body"][CUT], "unresolved");
    let refusal =
        read("3.0.3", json!({"/a": {"$ref": "#/gone"}, "/b": {"get": {}}}), json!({})).unwrap_err();
    assert_eq!(refusal.cause, "line 1: the reference `#/gone` leads nowhere");
    assert!(
        read("3.1.0", json!({}), json!({})).unwrap_err().cause.starts_with("has no operations")
    );
}

#[test]
fn swagger_2_in_yaml_keeps_its_lines() {
    let text = "swagger: 2.0\npaths:\n  /photos:\n    post:\n      parameters:\n        - {name: photo, in: formData, type: file, required: true}\n      \
        responses:\n        200:\n          schema: {$ref: '#/definitions/Photo'}\ndefinitions:\n  Photo:\n    properties:\n      size: {type: integer}\n";
    let tool = &Surface::from_bytes(text.as_bytes()).unwrap().tools[0];
    assert_eq!(
        tool.input_schema()["properties"],
        json!({"photo": {"type": "string", "format": "binary"}})
    );
    let places = ["/description", "/inputSchema/properties/photo", "/outputSchema/properties/size"]
        .map(|pointer| (tool, pointer));
    assert_eq!(
        Vec::from_iter(Tool::locate(&places).into_iter().map(|found| found.unwrap().line)),
        [4, 6, 13]
    );
}
