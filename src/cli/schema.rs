use schemars::{Schema, schema_for};

use super::output;
use crate::base::{Exit, Result};
use crate::opt_in::{pact, probe};
use crate::report::{Report, kind};
use crate::suite;

type Generate = fn() -> Schema;

/// Those that are published in `schema/`, by the name of the format that each describes.
const SCHEMAS: [(&str, Generate); 6] = [
    (kind::SCAN, || schema_for!(Report)),
    ("agent-tool-suite", || schema_for!(suite::Written)),
    (kind::PROBE, || schema_for!(probe::report::ProbeReport)),
    (kind::FINGERPRINT, || schema_for!(pact::fingerprint::Fingerprint)),
    ("agent-pact", || schema_for!(pact::file::Written)),
    ("agent-pact-entry", || schema_for!(pact::ledger::Entry)),
];

/// Print the JSON Schema of a format that tooljury reads or writes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury schema > report.schema.json
  tooljury schema agent-probe-report")]
pub struct Args {
    /// The format
    #[arg(default_value = kind::SCAN, value_parser = SCHEMAS.map(|(kind, _)| kind), ignore_case = true)]
    kind: String,
}

pub fn run(args: Args) -> Result<Exit> {
    for (_, schema) in SCHEMAS.iter().filter(|(kind, _)| kind.eq_ignore_ascii_case(&args.kind)) {
        output::deliver(&output::json(&schema().to_value()), None)?;
    }
    Ok(Exit::Done)
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    fn schemas() -> Vec<Value> {
        super::SCHEMAS.map(|(_, schema)| schema().to_value()).into()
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
