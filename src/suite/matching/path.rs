//! The place of a value among a call's arguments, such as `stops[0].city`.

use itertools::Itertools;
use serde_json::{Map, Value};

use crate::base::Shape;
use crate::base::document::child_pointer;
use crate::surface::Tool;

fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).filter(|step| !step.is_empty())
}

/// `stops[0].city`, `stops[].city` and `stops.0.city` all give `stops.city`.
pub fn without_positions(path: &str) -> String {
    steps(path).filter(|step| step.parse::<usize>().is_err()).join(".")
}

/// Where a tool declares the parameter or field at this path.
pub fn declared<'a>(tool: &'a Tool, path: &str) -> Option<Shape<'a>> {
    let wanted = without_positions(path);
    let mut fields = Shape::of(tool.input_schema()).nested_properties().into_iter();
    fields.find(|(path, _)| without_positions(path) == wanted).map(|(_, shape)| shape)
}

/// A parameter's own name may hold dots and brackets.
fn parent_and_key<'a>(tool: &Tool, path: &'a str) -> Option<(String, &'a str)> {
    if tool.parameters().contains_key(path) {
        return Some((String::new(), path));
    }
    let mut steps = steps(path).collect_vec();
    let key = steps.pop()?;
    Some((steps.into_iter().fold(String::new(), |at, step| child_pointer(&at, step)), key))
}

/// Null where there is none.
pub fn value_at(tool: &Tool, arguments: &Map<String, Value>, path: &str) -> Value {
    let at = parent_and_key(tool, path).map(|(parent, key)| child_pointer(&parent, key));
    at.and_then(|at| Value::from(arguments.clone()).pointer(&at).cloned()).unwrap_or_default()
}

/// The same arguments with another value at this path. Null leaves the value out.
pub fn with_value(
    tool: &Tool,
    arguments: &Map<String, Value>,
    path: &str,
    value: &Value,
) -> Option<Map<String, Value>> {
    let ((parent, key), mut changed) =
        (parent_and_key(tool, path)?, Value::from(arguments.clone()));
    match changed.pointer_mut(&parent)? {
        Value::Object(fields) if value.is_null() => drop(fields.shift_remove(key)),
        Value::Object(fields) => drop(fields.insert(key.into(), value.clone())),
        Value::Array(items) => *items.get_mut(key.parse::<usize>().ok()?)? = value.clone(),
        _ => return None,
    }
    changed.as_object().cloned()
}
