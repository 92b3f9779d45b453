use schemars::schema_for;
use serde_json::Value;

use super::*;

fn schemas() -> Vec<Value> {
    [schema_for!(Report), schema_for!(probe::ProbeReport)].map(schemars::Schema::to_value).into()
}

#[test]
fn the_published_schemas_are_those_of_the_types() {
    for schema in schemas() {
        let file = format!(
            "{}/schema/{}.schema.json",
            env!("CARGO_MANIFEST_DIR"),
            schema["title"].as_str().unwrap().replace(' ', ".")
        );
        if std::env::var_os("UPDATE_SCHEMA").is_some() {
            std::fs::write(&file, format!("{schema:#}\n")).unwrap();
        }
        let published: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        assert!(
            published == schema,
            "{file} is stale; run UPDATE_SCHEMA=1 cargo test --lib schema"
        );
    }
}

#[test]
fn every_field_of_a_schema_is_described() {
    for schema in schemas() {
        let types = schema["$defs"].as_object().unwrap().values().chain([&schema]);
        let fields: Vec<_> =
            types.filter_map(|one| one["properties"].as_object()).flatten().collect();
        assert!(fields.len() > 10);
        for (name, field) in fields {
            assert!(field["description"].is_string(), "`{name}` has no description");
        }
    }
}
