//! The Berkeley Function Calling Leaderboard's data, in its editions from August 2024 to v4.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::{Item, find, rows, tool};
use crate::base::json_schema::visit_mut;
use crate::base::{Error, Result};
use crate::suite::{ANY_OF, Expectation};

/// Each category, and what its files' names have ended in, newest first. The second wants no call.
pub const CATEGORIES: [(&str, [&str; 2]); 2] = [
    ("multiple", ["multiple", "multiple_function"]),
    ("irrelevance", ["irrelevance", "relevance"]),
];

pub fn read(folder: &Path) -> Result<Vec<Item>> {
    // A later edition has a `live_relevance`, which wants a call.
    let file = |folder: &Path, [new, old]: [&str; 2]| {
        find(folder, &[&format!("_{new}.json"), &format!("_test_{old}.json")])
    };
    let answers = rows(&file(&folder.join("possible_answer"), CATEGORIES[0].1)?)?;
    let answers: HashMap<_, _> =
        answers.iter().map(|row| (&row["id"], &row["ground_truth"])).collect();
    let mut items = Vec::new();
    for (category, endings) in CATEGORIES {
        let path = file(folder, endings)?;
        for (index, row) in rows(&path)?.iter().enumerate() {
            let expect = if category == "multiple" {
                answers.get(&row["id"]).and_then(|truth| expectation(truth))
            } else {
                Some(Expectation::default())
            };
            let fault = || {
                Error::input(format!("item {} lacks its question, functions or answer", index + 1))
                    .about(path.display())
            };
            items.push(expect.and_then(|expect| item(row, expect, index)).ok_or_else(fault)?);
        }
    }
    Ok(items)
}

fn item(row: &Value, expect: Expectation, index: usize) -> Option<Item> {
    let functions =
        row["function"].as_array().map_or(std::slice::from_ref(&row["function"]), Vec::as_slice);
    let tools: Vec<_> = functions
        .iter()
        .filter_map(|it| tool(&it["name"], &it["description"], schema(&it["parameters"])))
        .collect();
    let is_declared = |name: &String| tools.iter().any(|tool| tool.name() == name);
    let question = &row["question"];
    let request =
        question.as_str().or_else(|| question[0].as_array()?.last()?["content"].as_str())?;
    let id = row["id"]
        .as_str()
        .filter(|_| !tools.is_empty() && expect.tool.as_ref().is_none_or(is_declared))?;
    Some(Item::new(id.into(), request.into(), expect, tools, index))
}

/// Its schemas have Python's names for types.
fn schema(parameters: &Value) -> Value {
    let mut schema = parameters.clone();
    visit_mut(&mut schema, "", &mut |_, part| {
        part.shift_remove("optional");
        let proper = match part.get("type").and_then(Value::as_str) {
            Some("dict") => "object",
            Some("float") => "number",
            Some("tuple") => "array",
            Some("any") => return drop(part.shift_remove("type")),
            _ => return,
        };
        part.insert("type".into(), proper.into());
    });
    schema
}

fn expectation(truth: &Value) -> Option<Expectation> {
    let (name, arguments) = truth.get(0).unwrap_or(truth).as_object()?.iter().next()?;
    let arguments = Some(accepted(arguments.as_object()?));
    Some(Expectation { tool: Some(name.clone()), arguments, ..Default::default() })
}

/// Each field lists its accepted values. An empty string among them lets it be left out, as null does here.
fn accepted(fields: &Map<String, Value>) -> Map<String, Value> {
    fn value(option: &Value) -> Value {
        match option {
            Value::Object(fields) => accepted(fields).into(),
            Value::Array(items) => items.iter().map(value).collect(),
            plain => plain.clone(),
        }
    }
    let field = |(name, options): (&String, &Value)| {
        let options = options.as_array().map_or(std::slice::from_ref(options), Vec::as_slice);
        let absent = options.contains(&json!("")).then_some(Value::Null);
        (name.clone(), json!({ANY_OF: Vec::from_iter(options.iter().map(value).chain(absent))}))
    };
    fields.iter().map(field).collect()
}
