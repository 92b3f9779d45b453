//! promptfoo's tests, as far as they assert something about tool calls.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};
use serde_json::{Map, Value, json};

use super::{Draft, calls, case};
use crate::base::document::{as_text, fields, items, one_or_many};
use crate::base::text::clip;
use crate::suite::Matcher;

pub fn is_test(record: &Value) -> bool {
    record["assert"].is_array()
}

/// What the assertions of one test add up to.
#[derive(Default)]
struct Asserted {
    steps: Vec<Value>,
    forbid: Vec<Value>,
    free: Vec<Value>,
    is_ordered: bool,
    /// Whether some assertion fails on a call that it does not name.
    is_closed: bool,
    is_partial: bool,
}

pub(super) fn draft(place: String, test: &Value, config: &Value, matcher: &Matcher) -> Draft {
    Draft::of(place, |changes| {
        let both = [&config["defaultTest"], test];
        let variables = both
            .iter()
            .flat_map(|it| fields(&it["vars"]))
            .map(|(k, v)| (k.clone(), v.clone()))
            .collect();
        let mut asserted = Asserted::default();
        for assertion in both.iter().flat_map(|it| items(&it["assert"])) {
            let kind = assertion["type"].as_str().unwrap_or_default();
            if asserted.add(kind, &filled(&assertion["value"], &variables), matcher).is_none() {
                changes.push(format!("an assertion `{}` was not carried over", clip(kind, 60)));
            }
        }
        let Asserted { steps, forbid, free, is_ordered, is_closed, is_partial } = asserted;
        if steps.is_empty() && forbid.is_empty() && !is_closed {
            return Err("it asserts nothing about tool calls".into());
        }
        let mut task = conversation(&config["prompts"], &variables, changes)?;
        (task["expect"], task["forbid"]) = (calls::of_steps(steps, is_ordered), forbid.into());
        task["expect"]["free"] = free.into();
        task["allow"] = if is_closed { json!([]) } else { json!(["*"]) };
        task["other_arguments"] = json!(is_partial.then_some("ignore"));
        task["note"] = json!(test["description"].as_str());
        Ok(task)
    })
}

impl Asserted {
    /// `None` for one that cannot be said in a task.
    fn add(&mut self, kind: &str, value: &Value, matcher: &Matcher) -> Option<()> {
        let glob = |it: &Value| {
            it.as_str().or(it["name"].as_str()).or(it["pattern"].as_str()).map(String::from)
        };
        let globs = |all: &Value| one_or_many(all).map(glob).collect::<Option<Vec<_>>>();
        let is_one_tool = |glob: &String| matcher.declares(glob) || !glob.contains(['*', '?']);
        let names = |all: &Value| globs(all).filter(|all| all.iter().all(is_one_tool));
        match kind {
            "trajectory:tool-used" if value["max"] == 0 => {
                self.forbid.extend(globs(value)?.into_iter().map(Value::from))
            }
            "not-trajectory:tool-used" => {
                self.forbid.extend(globs(value)?.into_iter().map(Value::from))
            }
            "trajectory:tool-used" if value["min"].as_u64().unwrap_or(1) == 1 => {
                names(value)?.iter().for_each(|name| self.step(name));
            }
            "tool-call-f1" => {
                let listed = globs(value)?.join(",");
                listed
                    .split(',')
                    .map(str::trim)
                    .filter(|it| !it.is_empty())
                    .for_each(|name| self.step(name));
                self.is_closed = true;
            }
            "trajectory:tool-sequence" => {
                let mut earlier = std::mem::take(&mut self.steps);
                for name in names(value.get("steps").unwrap_or(value))? {
                    let known = earlier.iter().position(|step| step["tool"] == name);
                    self.steps.push(known.map_or(json!({"tool": name}), |at| earlier.remove(at)));
                }
                self.steps.extend(earlier);
                (self.is_ordered, self.is_closed) =
                    (true, self.is_closed || value["mode"] == "exact");
            }
            "trajectory:tool-args-match" => {
                let arguments =
                    value.get("args").or(value.get("arguments")).filter(|it| it.is_object())?;
                let name = names(value)?.pop()?;
                let is_open =
                    |step: &Value| step["tool"] == name && step.get("arguments").is_none();
                let at = self.steps.iter().position(is_open).unwrap_or_else(|| {
                    self.steps.push(json!({"tool": name}));
                    self.steps.len() - 1
                });
                self.steps[at]["arguments"] = calls::literal(arguments);
                self.free.extend(one_or_many(&value["ignore"]).cloned());
                self.is_partial |= value["mode"] != "exact";
            }
            // Every call is held to its schema in any case.
            "is-valid-openai-tools-call"
            | "is-valid-function-call"
            | "is-valid-openai-function-call" => {}
            _ => return None,
        }
        Some(())
    }

    fn step(&mut self, name: &str) {
        if !self.steps.iter().any(|step| step["tool"] == name) {
            self.steps.push(json!({"tool": name}));
        }
    }
}

/// The request and what comes before it: from the first prompt if that stands in the file, or else from a variable.
fn conversation(
    prompts: &Value,
    variables: &Map<String, Value>,
    changes: &mut Vec<String>,
) -> Result<Value, String> {
    let first = one_or_many(prompts).next().map(|it| it.get("raw").unwrap_or(it));
    let Some(prompt) = first.and_then(Value::as_str).filter(|it| it.contains("{{")) else {
        changes.extend(
            first.map(|_| "the prompt is in another file, so only the variable was taken".into()),
        );
        let named =
            variables.iter().find(|(name, value)| case::has_request(&json!({*name: value})));
        let text =
            named.or(variables.iter().exactly_one().ok()).and_then(|(_, value)| value.as_str());
        return text
            .map(|text| json!({"request": text}))
            .ok_or("no variable plainly holds the request; call it `query`".into());
    };
    let chat = serde_json::from_str::<Vec<Value>>(prompt)
        .unwrap_or_else(|_| vec![json!({"content": prompt})]);
    let mut messages = chat.iter().map(|message| filled(message, variables)).collect_vec();
    let request = messages.pop().map(|last| as_text(&last["content"])).unwrap_or_default();
    match request.contains("{{") || request.contains("{%") {
        true => Err("its prompt needs a variable that is not set, or is a template with more than plain variables".into()),
        false => Ok(json!({"request": request, "messages": messages})),
    }
}

/// With each `{{name}}` filled in.
fn filled(value: &Value, variables: &Map<String, Value>) -> Value {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\{\{\s*(\w+)\s*\}\}").expect("the pattern is valid"));
    match value {
        Value::String(text) => {
            let fill = |found: &Captures| {
                variables.get(&found[1]).filter(|it| !it.is_null()).map_or(found[0].into(), as_text)
            };
            NAME.replace_all(text, fill).into()
        }
        Value::Array(items) => items.iter().map(|item| filled(item, variables)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, it)| (key.clone(), filled(it, variables))).collect()
        }
        other => other.clone(),
    }
}
