//! Validation that never leaves the process and never runs away.

use std::collections::HashMap;

use jsonschema::{Draft, PatternOptions};
use serde_json::Value;

use super::{SCHEMA_KEYWORDS, SCHEMA_MAP_KEYWORDS, resolve};
use crate::base::text;

const REGEX_BACKTRACK_LIMIT: usize = 100_000;

/// Validation tries every branch, so a few lines of references could keep it busy for ever.
const MAX_BRANCHES: f64 = 100_000.0;
const MAX_NESTING: usize = 256;

pub struct Validator(jsonschema::Validator);

/// Why a schema is unusable, or why a value does not fit one.
#[derive(Debug)]
pub struct Violation {
    pub pointer: String,
    pub message: String,
}

impl Validator {
    /// A schema that names no draft, or an unknown one, is read as 2020-12 like MCP does, and
    /// failing that as draft 7 or 4, which generators still write without saying so.
    pub fn new(schema: &Value) -> Result<Self, Violation> {
        if branching(schema, schema, &mut HashMap::new(), 0) > MAX_BRANCHES {
            let message = format!(
                "its references multiply into more than {MAX_BRANCHES} branches for one value"
            );
            return Err(Violation { pointer: String::new(), message });
        }
        let build = |draft| {
            jsonschema::options()
                .offline()
                .with_draft(draft)
                .should_validate_formats(false)
                .with_pattern_options(
                    PatternOptions::fancy_regex().backtrack_limit(REGEX_BACKTRACK_LIMIT),
                )
                .build(schema)
                .map(Self)
        };
        let declared = match Draft::Draft202012.detect(schema) {
            Draft::Unknown => Draft::Draft202012,
            known => known,
        };
        build(declared).or_else(|error| {
            let older =
                [Draft::Draft7, Draft::Draft4].into_iter().find_map(|draft| build(draft).ok());
            older.ok_or_else(|| violation(&error))
        })
    }

    pub fn check(&self, value: &Value) -> Result<(), Violation> {
        self.0.validate(value).map_err(|error| violation(&error))
    }
}

/// The most schemas that one value inside an instance could be checked against.
fn branching(
    root: &Value,
    schema: &Value,
    known: &mut HashMap<*const Value, f64>,
    depth: usize,
) -> f64 {
    if depth > MAX_NESTING {
        return f64::INFINITY;
    }
    if let Some(branches) = known.get(&std::ptr::from_ref(schema)) {
        return *branches;
    }
    // A cycle goes only as deep as the instance does.
    known.insert(schema, 1.0);
    let mut of = |inner| branching(root, inner, known, depth + 1);
    let target = schema["$ref"].as_str().and_then(|to| Some(resolve(root, to)?.1));
    let (mut alongside, mut inside) = (target.map_or(0.0, &mut of), 1.0_f64);
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("$defs" | "definitions", _) => {}
            (keyword, Value::Object(named)) if SCHEMA_MAP_KEYWORDS.contains(&keyword) => {
                inside = named.values().map(&mut of).fold(inside, f64::max);
            }
            (keyword, _) if !SCHEMA_KEYWORDS.contains(&keyword) => {}
            (_, Value::Array(members)) => alongside += members.iter().map(&mut of).sum::<f64>(),
            (_, inner) => alongside += of(inner),
        }
    }
    known.insert(schema, alongside + inside);
    alongside + inside
}

fn violation(error: &jsonschema::ValidationError) -> Violation {
    Violation {
        pointer: error.instance_path().to_string(),
        message: text::clip(&error.to_string(), 200),
    }
}

impl std::fmt::Display for Violation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.pointer.as_str() {
            "" => f.write_str(&self.message),
            pointer => write!(f, "{pointer}: {}", self.message),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn references_are_never_fetched() {
        assert!(Validator::new(&json!({"$ref": "file:///tools.json"})).is_err());
    }

    #[test]
    fn older_drafts_work_without_being_named() {
        let positive = Validator::new(&json!({"minimum": 0, "exclusiveMinimum": true})).unwrap();
        assert!(positive.check(&json!(1)).is_ok());
        assert!(positive.check(&json!(0)).is_err());
    }

    #[test]
    fn a_schema_that_multiplies_its_branches_is_not_run() {
        let level = |level: usize| {
            (
                format!("{level}"),
                json!({"anyOf": vec![json!({"$ref": format!("#/$defs/{}", level + 1)}); 9]}),
            )
        };
        let bomb = json!({"$ref": "#/$defs/0", "$defs": Value::from_iter((0..30).map(level).chain([("30".into(), json!(false))]))});
        assert!(Validator::new(&bomb).err().unwrap().message.contains("branches"));
    }

    #[test]
    fn a_reference_to_itself_ends() {
        let circular = json!({"$defs": {"a": {"$ref": "#/$defs/b"}, "b": {"allOf": [{"$ref": "#/$defs/a"}]}},
            "$ref": "#/$defs/a", "type": "string"});
        assert!(Validator::new(&circular).unwrap().check(&json!(1)).is_err());
    }
}
