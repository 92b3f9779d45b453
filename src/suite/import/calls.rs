//! Lists of expected calls, as MongoDB's accuracy tests, MCPJam and DeepEval write them.

use serde_json::{Map, Value, json};

use crate::base::document::{as_text, fields};
use crate::suite::matching::matchers;

/// Sets the task's `expect`, and what goes with it in the source.
pub fn expect<'a>(
    calls: impl Iterator<Item = &'a Value>,
    is_ordered: bool,
    task: &mut Value,
    changes: &mut Vec<String>,
) -> Result<(), String> {
    let (mut steps, mut allowed) = (Vec::new(), Vec::new());
    for call in calls {
        let first =
            |keys: &[&str]| keys.iter().find_map(|key| call.get(key).filter(|it| !it.is_null()));
        let tool = first(&["tool", "toolName", "name"]).ok_or("one of its calls names no tool")?;
        if call["optional"] == true {
            allowed.extend((!allowed.contains(tool)).then(|| tool.clone()));
            continue;
        }
        let mut step = json!({"tool": tool});
        if let Some(given) = first(&["arguments", "args", "parameters", "input_parameters"]) {
            // Only MCPJam has these two keys together.
            let is_partial = call.get("toolName").is_some() && call.get("arguments").is_some();
            let value = |(name, value): (&String, &Value)| {
                let value = match call.get("tool") {
                    Some(_) => value.clone(),
                    None => placeholder(value)
                        .filter(|_| is_partial)
                        .map_or_else(|| converted(value, changes), Ok)?,
                };
                Ok((name.clone(), value))
            };
            step["arguments"] =
                fields(given).map(value).collect::<Result<Map<_, _>, String>>()?.into();
            if is_partial {
                task["other_arguments"] = "ignore".into();
            }
        }
        first(&["result"]).into_iter().for_each(|result| step["result"] = result.clone());
        steps.push(step);
    }
    (task["expect"], task["allow"]) = (of_steps(steps, is_ordered), allowed.into());
    Ok(())
}

/// An `expect` for none, one or several.
pub fn of_steps(mut steps: Vec<Value>, is_ordered: bool) -> Value {
    match &mut steps[..] {
        [] => json!({"tool": null}),
        [only] => {
            only.as_object_mut().map(|only| only.remove("result"));
            only.take()
        }
        _ => json!({"steps": steps, "any_order": !is_ordered}),
    }
}

/// Arguments in which nothing is meant as a matcher.
pub fn literal(arguments: &Value) -> Value {
    fields(arguments).map(|(name, value)| (name.clone(), matchers::escaped(value, true))).collect()
}

fn placeholder(value: &Value) -> Option<Value> {
    match value.as_str()? {
        "any" => Some(json!({"$present": true})),
        kind @ ("string" | "number" | "boolean" | "array" | "object") => {
            Some(json!({"$type": kind}))
        }
        _ => None,
    }
}

/// With our matchers in place of `{"$matcher": KIND, "args": [...]}`, and every other key standing for itself.
fn converted(value: &Value, changes: &mut Vec<String>) -> Result<Value, String> {
    let Some(kind) = value["$matcher"].as_str() else {
        return match value {
            Value::Array(items) => items.iter().map(|item| converted(item, changes)).collect(),
            Value::Object(fields) => fields
                .iter()
                .map(|(key, it)| {
                    Ok((
                        if key.starts_with('$') { format!("${key}") } else { key.clone() },
                        converted(it, changes)?,
                    ))
                })
                .collect(),
            scalar => Ok(scalar.clone()),
        };
    };
    let (operands, absent) = (converted(&value["args"], changes)?, json!({"$present": false}));
    Ok(match (kind, &operands[0]) {
        ("anyOf", _) => json!({"$any": operands}),
        ("undefined", _) => absent,
        ("anyValue", _) => json!({"$ignore": true}),
        ("emptyObjectOrUndefined", _) => json!({"$any": [{}, absent]}),
        ("boolean", flag @ Value::Bool(_)) => flag.clone(),
        ("string" | "number" | "boolean", predicate) => {
            changes.extend(
                (!predicate.is_null()).then(|| "a predicate was reduced to its type".into()),
            );
            json!({"$type": kind})
        }
        ("arrayOrSingle", one) => json!({"$any": [one, [one]]}),
        ("caseInsensitiveString", text) => {
            json!({"$regex": format!("(?i)^{}$", regex::escape(&as_text(text)))})
        }
        ("not", other) => json!({"$not": other}),
        _ => return Err(format!("it has the matcher `{kind}`, for which there is no equal")),
    })
}
