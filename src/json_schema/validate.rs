//! Validation that never leaves the process and never runs away.

use jsonschema::{Draft, PatternOptions};
use serde_json::Value;

use crate::text;

const REGEX_BACKTRACK_LIMIT: usize = 100_000;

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
    fn a_reference_to_itself_ends() {
        let circular = json!({"$defs": {"a": {"$ref": "#/$defs/b"}, "b": {"allOf": [{"$ref": "#/$defs/a"}]}},
            "$ref": "#/$defs/a", "type": "string"});
        assert!(Validator::new(&circular).unwrap().check(&json!(1)).is_err());
    }
}
