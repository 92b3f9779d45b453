//! YAML 1.2, with bounds on what aliases may expand to.

use itertools::Itertools;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use serde_saphyr::{alias_limits, budget, options};

use super::{MAX_DEPTH, MAX_VALUES, too_many_values};
use crate::base::{Error, Result, files, text};

/// How many values all aliases of a document may repeat.
const MAX_REPEATED_VALUES: usize = 500_000;

pub(super) fn parse(content: &str) -> Result<Value> {
    if content.bytes().filter(|byte| matches!(byte, b',' | b'\n')).count() > MAX_VALUES {
        return Err(too_many_values());
    }
    let options = options! {
        budget: budget! {
            max_depth: MAX_DEPTH,
            max_nodes: 2 * MAX_VALUES,
            max_events: 4 * MAX_VALUES,
            max_total_scalar_bytes: files::MAX_BYTES,
            max_merge_keys: MAX_REPEATED_VALUES,
            max_aliases: MAX_REPEATED_VALUES,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: alias_limits! { max_total_replayed_events: MAX_REPEATED_VALUES },
        // Otherwise an enum of `on` and `off`, or the country code NO, turns into booleans.
        strict_booleans: true,
    };
    let documents = serde_saphyr::from_multiple_with_options(content, options).map_err(|error| {
        let place = error.location().map(|at| format!("line {}, column {}: ", at.line(), at.column()));
        let cause = error.without_snippet().render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let cause = text::clip(cause.split(" at line ").next().unwrap_or(&cause), 200);
        Error::input(format!("{}cannot be read as YAML: {cause}", place.unwrap_or_default()))
            .fix("correct the syntax there; the limits on size, depth and aliases are in docs/sources.md")
    })?;
    let values = documents.into_iter().map(|Lenient(value)| value).filter(|it| !it.is_null());
    values.at_most_one().map(Option::unwrap_or_default).map_err(|_| {
        Error::input("holds several YAML documents, with `---` between them")
            .fix("save each in a file of its own")
    })
}

/// A JSON value that also takes integers beyond 64 bits, as a JSON parser does: as floats.
struct Lenient(Value);

struct LenientVisitor;

impl<'de> Deserialize<'de> for Lenient {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LenientVisitor).map(Self)
    }
}

macro_rules! scalars {
    ($($visit:ident($value:ident: $kind:ty) => $json:expr;)*) => {
        $(fn $visit<E>(self, $value: $kind) -> Result<Value, E> {
            Ok(Value::from($json))
        })*
    };
}

impl<'de> Visitor<'de> for LenientVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    scalars! {
        visit_bool(value: bool) => value;
        visit_i64(value: i64) => value;
        visit_u64(value: u64) => value;
        visit_i128(value: i128) => value as f64;
        visit_u128(value: u128) => value as f64;
        visit_f64(value: f64) => value;
        visit_str(value: &str) => value;
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .map(|item| item.map(|Lenient(item)| item))
            .collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some((key, Lenient(value))) = entries.next_entry::<Option<String>, _>()? {
            fields.insert(key.unwrap_or_else(|| "null".into()), value);
        }
        Ok(fields.into())
    }
}
