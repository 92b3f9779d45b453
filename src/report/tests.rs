use serde_json::Value;

use super::*;

const SCHEMA_FILE: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/schema/agent-tool-report.v1.schema.json");

fn schema() -> Value {
    schemars::schema_for!(Report).to_value()
}

#[test]
fn the_published_schema_is_the_one_of_the_types() {
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(SCHEMA_FILE, format!("{:#}\n", schema())).unwrap();
    }
    let published: Value = serde_json::from_slice(&std::fs::read(SCHEMA_FILE).unwrap()).unwrap();
    assert!(
        published == schema(),
        "the schema is stale; run UPDATE_SCHEMA=1 cargo test --lib schema"
    );
}

#[test]
fn every_field_of_the_schema_is_described() {
    let schema = schema();
    let types = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    let fields: Vec<_> = types.filter_map(|one| one["properties"].as_object()).flatten().collect();
    assert!(fields.len() > 100);
    for (name, field) in fields {
        assert!(field["description"].is_string(), "`{name}` has no description");
    }
}
