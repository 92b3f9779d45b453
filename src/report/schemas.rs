//! The schemas that are published in `schema/`, and printed by `tooljury schema`.

use schemars::{Schema, schema_for};

use super::{Report, fingerprint, probe};
use crate::pact;

type Generate = fn() -> Schema;

/// By the name of the format that each describes.
pub const ALL: [(&str, Generate); 5] = [
    (super::KIND, || schema_for!(Report)),
    (probe::KIND, || schema_for!(probe::ProbeReport)),
    (fingerprint::KIND, || schema_for!(fingerprint::Fingerprint)),
    ("agent-pact", || schema_for!(pact::file::Written)),
    ("agent-pact-entry", || schema_for!(pact::ledger::Entry)),
];

#[cfg(test)]
mod tests {
    use serde_json::Value;

    fn schemas() -> Vec<Value> {
        super::ALL.map(|(_, schema)| schema().to_value()).into()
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
}
