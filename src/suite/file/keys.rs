//! Which keys each version of a suite knows. Version 2 refuses any other, and version 1 takes it for a note.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use super::{Fault, written};
use crate::base::document::{child_pointer, fields, items, one_or_many};
use crate::base::text;
use crate::suite::Kind;
use crate::suite::context::Context;
use crate::suite::matching::matchers;
use crate::surface::Surface;

const ADD_THE_VERSION: &str = "put `version: 2`, as a number, beside `tasks`";
const LATER_KEYS: [&str; 5] = ["now", "allow", "must_pass", "other_arguments", "tags"];

pub fn refuse_unknown(suite: &Value) -> Result<(), Fault> {
    check(suite, "", None)?;
    look_ups(suite, "")?;
    items(&suite["tasks"]).enumerate().try_for_each(|(index, task)| {
        let at = format!("/tasks/{index}");
        check(task, &at, Some("WrittenTask"))?;
        look_ups(task, &at)?;
        expectation(&task["expect"], &format!("{at}/expect"))
    })
}

fn look_ups(owner: &Value, at: &str) -> Result<(), Fault> {
    one_or_many(&owner["allow"])
        .try_for_each(|it| check(it, &format!("{at}/allow"), Some("LookUp")))
}

fn expectation(expect: &Value, at: &str) -> Result<(), Fault> {
    check(expect, at, Some("WrittenExpectation"))?;
    let mut steps = items(&expect["steps"]).enumerate();
    steps.try_for_each(|(index, it)| check(it, &format!("{at}/steps/{index}"), Some("Step")))?;
    let mut others = items(&expect["or"]).enumerate();
    others.try_for_each(|(index, it)| expectation(it, &format!("{at}/or/{index}")))
}

fn check(object: &Value, at: &str, kind: Option<&str>) -> Result<(), Fault> {
    let known = written::keys(kind);
    let Some((key, _)) = fields(object).find(|(key, _)| !known.clone().any(|it| it == *key)) else {
        return Ok(());
    };
    let (at, shown) = (child_pointer(at, key), text::clip(key, 80));
    Err(match (kind, &**key) {
        (Some("WrittenTask"), "arguments" | "args" | "tool" | "steps") => {
            Fault::new(at, format!("`{shown}` belongs inside `expect`"), super::SHAPE)
        }
        _ => Fault::new(at, format!("unknown key `{shown}`"), text::suggest(key, known)),
    })
}

/// Takes out whatever is only a note, and says what looks as if it was meant for more.
pub fn narrow_to_version_1(
    suite: &mut Value,
    surface: &Surface,
    notes: &mut Vec<String>,
) -> Result<(), Fault> {
    let (mut honoured, mut ignored) = (Vec::new(), Vec::new());
    let mut narrow = |owner: &mut Value, keeps: &dyn Fn(&str, &Value) -> bool| {
        let Some(owner) = owner.as_object_mut() else { return };
        owner.retain(|key, value| match is_well_formed(key, value) {
            Some(true) => {
                honoured.push(key.clone());
                true
            }
            verdict => {
                let is_meant = verdict.is_some() || LATER_KEYS.contains(&&**key);
                ignored.extend(is_meant.then(|| key.clone()));
                keeps(key, value)
            }
        });
    };
    suite.as_object_mut().map(|suite| suite.remove("messages"));
    narrow(suite, &|key, _| ["hash", "recipe", "gaps", "tasks"].contains(&key));
    let tasks = suite.get_mut("tasks").and_then(Value::as_array_mut);
    tasks.into_iter().flatten().for_each(|task| narrow(task, &is_of_version_1));

    for (index, task) in items(&suite["tasks"]).enumerate() {
        let later =
            ["steps", "any_order"].into_iter().find(|key| task["expect"].get(key).is_some());
        if let Some(key) = later {
            let at = format!("/tasks/{index}/expect/{key}");
            return Err(Fault::new(at, format!("`{key}` needs version 2"), ADD_THE_VERSION));
        }
        ignored.extend(likely_matchers(&task["expect"], surface).map(String::from));
    }
    let listed =
        |keys: Vec<String>| keys.into_iter().unique().map(|it| format!("`{it}`")).join(", ");
    if !honoured.is_empty() {
        let keys = listed(honoured);
        notes.push(format!(
            "{keys} will be used, although the suite has no version 2; {ADD_THE_VERSION}"
        ));
    }
    if !ignored.is_empty() {
        let keys = listed(ignored);
        notes
            .push(format!("{keys} will have no special meaning; {ADD_THE_VERSION} to change that"));
    }
    Ok(())
}

/// `None` unless it is one of the keys that version 1 honours too.
fn is_well_formed(key: &str, value: &Value) -> Option<bool> {
    match key {
        "system" => Some(value.is_string()),
        "forbid" => Some(!value.is_null() && one_or_many(value).all(Value::is_string)),
        "messages" => Some(value.as_array().is_some_and(|all| Context::of_messages(all).is_ok())),
        _ => None,
    }
}

/// Some of these keys may be notes that mean something else.
fn is_of_version_1(key: &str, value: &Value) -> bool {
    match key {
        // One level too high, the last two would be taken for a note, and any arguments would count as right.
        "id" | "request" | "expect" | "view" | "arguments" | "args" => true,
        "kind" => Kind::deserialize(value).is_ok_and(|kind| kind != Kind::Theirs),
        "near" | "omits" => value.is_string(),
        "reworded" => value.is_boolean(),
        _ => false,
    }
}

/// Some matchers are words of query languages too. Those count only where the tool takes no object.
fn likely_matchers<'a>(expect: &'a Value, surface: &Surface) -> impl Iterator<Item = &'a str> {
    let takes_scalar = move |name: &str| {
        let tool = surface.tools.iter().find(|tool| expect["tool"] == tool.name());
        let shape =
            tool.and_then(|tool| Some(tool.parameters().get(name)?.clone().with_all_branches()));
        shape.is_some_and(|it| {
            !it.types().is_empty()
                && !it.types().contains("object")
                && !it.types().contains("array")
        })
    };
    fields(&expect["arguments"]).flat_map(move |(name, value)| {
        let known = matchers::marked_keys(value).into_iter();
        let known = known.filter(|key| matchers::MATCHERS.iter().any(|(name, _)| name == key));
        known.filter(move |key| {
            !["$regex", "$type", "$not", "$range"].contains(key) || takes_scalar(name)
        })
    })
}
