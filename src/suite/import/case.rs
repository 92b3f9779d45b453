//! One case as a row of a table or as an object, whatever its source calls the fields.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::{Draft, calls};
use crate::base::document::{self, as_text, fields, items, one_or_many};
use crate::base::text::{clip, words};
use crate::suite::Matcher;

/// What we call each field, and what others do: in lower case, without spaces and marks, the likeliest first.
const FIELDS: [(&str, &str); 21] = [
    (
        "request",
        "request prompt testprompt userprompt usermessage userinput utterance question query input message",
    ),
    ("expect", "expect"),
    (
        "tool",
        "tool toolname expectedtool expectedtoolname expecttool expectedfunction function expected",
    ),
    ("calls", "expectedtools expectedtoolcalls expectedcalls steps"),
    (
        "arguments",
        "arguments expectedarguments expectarguments args expectedargs parameters params expectedparameters",
    ),
    ("id", "id caseid testid"),
    ("system", "system systemprompt systemmessage"),
    ("now", "now"),
    ("messages", "messages additionalmessages"),
    ("context", "context"),
    ("forbid", "forbid forbidden forbiddentools deniedtools"),
    ("allow", "allow allowedtools"),
    ("must_pass", "mustpass"),
    ("other_arguments", "otherarguments"),
    ("tags", "tags tag category"),
    ("note", "note notes reference comment description title"),
    ("interaction", "interaction"),
    ("negative", "isnegativetest"),
    ("observed", "observed"),
    ("kind", "kind"),
    ("free", "free"),
];

fn plain(key: &str) -> String {
    key.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

/// Our name for a key, and how far down its list the key stands.
fn field_of(key: &str) -> Option<(&'static str, usize)> {
    let key = plain(key);
    FIELDS
        .iter()
        .find_map(|(field, names)| Some((*field, names.split(' ').position(|it| it == key)?)))
}

fn is_one_of(key: &str, wanted: &str) -> bool {
    field_of(key).is_some_and(|(field, _)| words::is_among(field, wanted))
}

const ANSWERS: &str = "expect tool calls";

pub fn has_request(case: &Value) -> bool {
    fields(case)
        .any(|(key, value)| is_one_of(key, "request") && one_or_many(value).all(Value::is_string))
}

pub fn has_answer(case: &Value) -> bool {
    fields(case).any(|(key, _)| is_one_of(key, ANSWERS))
}

/// How many cells a row needs, if these are the headings of a table of cases.
pub fn needed_columns(headings: &[String]) -> Option<usize> {
    let [request, answer] =
        ["request", ANSWERS].map(|it| headings.iter().position(|key| is_one_of(key, it)));
    Some(request?.max(answer?) + 1)
}

pub(super) fn draft<'a>(
    place: String,
    cells: impl Iterator<Item = (&'a String, &'a Value)>,
    matcher: &Matcher,
) -> Draft {
    let (mut known, mut others) = (HashMap::new(), Vec::new());
    for (key, value) in cells.sorted_by_key(|(key, _)| field_of(key).map(|(_, rank)| rank)) {
        match field_of(key).filter(|(field, _)| !known.contains_key(field)) {
            Some((field, _)) => drop(known.insert(field, value)),
            None => others.extend((!is_blank(value)).then_some((key, value))),
        }
    }
    Draft::of(place, |changes| Case { known, others, matcher, changes }.task())
}

struct Case<'a> {
    known: HashMap<&'static str, &'a Value>,
    others: Vec<(&'a String, &'a Value)>,
    matcher: &'a Matcher<'a>,
    changes: &'a mut Vec<String>,
}

impl<'a> Case<'a> {
    fn get(&self, field: &str) -> Option<&'a Value> {
        self.known.get(field).copied().filter(|value| !is_blank(value))
    }

    fn task(mut self) -> Result<Value, String> {
        let turns =
            one_or_many(self.get("request").ok_or("it has no request")?).map(as_text).collect_vec();
        if turns.len() > 1 {
            self.changes.push("several turns of the user were joined into one request".into());
        }
        let mut task = json!({"request": turns.join("\n\n")});
        self.expectation(&mut task)?;
        for field in ["id", "system", "now", "note", "other_arguments", "kind"] {
            self.get(field).into_iter().for_each(|value| task[field] = as_text(value).into());
        }
        for field in ["must_pass", "observed"] {
            self.flag(field)?.into_iter().for_each(|flag| task[field] = flag.into());
        }
        for field in ["forbid", "allow", "tags"] {
            let all =
                items(&task[field]).cloned().chain(self.get(field).map(listed).unwrap_or_default());
            task[field] = all.collect();
        }
        self.get("free").into_iter().for_each(|free| task["expect"]["free"] = listed(free).into());
        let mut messages =
            self.get("messages").map(|it| parsed(it, "the earlier messages")).transpose()?;
        if let Some(context) = self.get("context") {
            let earlier = messages.iter().flat_map(items).cloned();
            messages = Some(
                earlier.chain([json!({"role": "user", "content": as_text(context)})]).collect(),
            );
        }
        messages.into_iter().for_each(|messages| task["messages"] = messages);
        // Such a request lacks something, so asking for it is right too.
        if self.get("interaction").is_some_and(|it| it != "none")
            && task["expect"].get("steps").is_none()
        {
            task["expect"]["or"] = json!([{"tool": null}]);
        }
        let unused =
            self.others.iter().map(|(key, _)| format!("`{}` was not carried over", clip(key, 40)));
        self.changes.extend(unused);
        Ok(task)
    }

    fn flag(&self, field: &str) -> Result<Option<bool>, String> {
        let flag = |value| match &*as_text(value).to_lowercase() {
            "true" | "yes" | "y" | "x" | "1" => Ok(true),
            "false" | "no" | "n" | "0" => Ok(false),
            other => Err(format!("`{field}` is `{}`; write yes or no", clip(other, 40))),
        };
        self.get(field).map(flag).transpose()
    }

    fn expectation(&mut self, task: &mut Value) -> Result<(), String> {
        if let Some(expect) = self.get("expect").filter(|it| as_text(it).starts_with('{')) {
            task["expect"] = parsed(expect, "`expect`")?;
            return Ok(());
        }
        let several = self.get("calls").filter(|_| self.flag("negative") != Ok(Some(true)));
        let several = several.map(|it| {
            if as_text(it).starts_with("[{") { parsed(it, "the calls") } else { Ok(it.clone()) }
        });
        let several = several.transpose()?;
        if let Some(all) = several.as_ref().filter(|it| items(it).any(Value::is_object)) {
            let is_ordered = items(all).any(|call| call.get("result").is_some());
            return calls::expect(items(all), is_ordered, task, self.changes);
        }
        if !ANSWERS.split(' ').any(|field| self.known.contains_key(field)) {
            return Err(
                "it does not say which tool to call; give it a `tool`, which may be null".into()
            );
        }
        let named = several.as_ref().or(self.get("tool")).or(self.get("expect"));
        let tools = named.map(|it| self.tools(it)).unwrap_or_default();
        if named.is_none() && self.known.values().any(|it| *it == "") {
            self.changes.push("no tool is named, so no call is expected".into());
        }
        task["expect"] = match &tools[..] {
            [] => json!({"tool": null}),
            [_, _, ..] if several.is_some() => {
                json!({"steps": tools.iter().map(|tool| json!({"tool": tool})).collect_vec(), "any_order": true})
            }
            _ => json!({"tool": tools}),
        };
        let arguments =
            self.arguments(tools.first().and_then(Value::as_str).unwrap_or_default())?;
        arguments.into_iter().for_each(|arguments| task["expect"]["arguments"] = arguments.into());
        Ok(())
    }

    /// Null stands for no call.
    fn tools(&self, cell: &Value) -> Vec<Value> {
        let bare = |name: &Value| as_text(name).trim_matches('`').to_owned();
        let names =
            if self.matcher.declares(&bare(cell)) { vec![cell.clone()] } else { listed(cell) };
        let tool = |name: String| {
            let means_none = words::is_among(&plain(&name), "none null notool nocall na")
                || plain(&name).is_empty();
            if means_none && !self.matcher.declares(&name) { Value::Null } else { name.into() }
        };
        names.iter().map(bare).map(tool).collect()
    }

    /// From a cell of JSON, and from the columns that are named after the tool's parameters.
    fn arguments(&mut self, tool: &str) -> Result<Option<Map<String, Value>>, String> {
        let mut arguments =
            match self.get("arguments").map(|it| parsed(it, "the arguments")).transpose()? {
                None => None,
                Some(Value::Object(arguments)) => Some(arguments),
                Some(_) => {
                    return Err(
                        r#"the arguments are not an object; write them as {"name": "value"}"#
                            .into(),
                    );
                }
            };
        let declared = self.matcher.tool(tool).map(|tool| tool.parameters()).unwrap_or_default();
        for (key, cell) in std::mem::take(&mut self.others) {
            let marked =
                ["arguments.", "args.", "arg."].iter().find_map(|start| key.strip_prefix(start));
            let is_it = |name: &&str| match marked {
                Some(marked) if declared.contains_key(marked) => *name == marked,
                _ => plain(name) == plain(marked.unwrap_or(key)) && !plain(name).is_empty(),
            };
            let Some(name) = declared.keys().copied().find(is_it).or(marked) else {
                self.others.push((key, cell));
                continue;
            };
            let types = declared
                .get(name)
                .map(|it| it.clone().with_all_branches().types())
                .unwrap_or_default();
            let value = match cell.as_str() {
                Some(text) if text.starts_with("{\"$") => parsed(cell, &format!("`{name}`"))?,
                Some(_) if types.is_empty() || types.contains("string") => cell.clone(),
                Some(text) if types.contains("boolean") => {
                    parsed(&text.to_lowercase().into(), &format!("`{name}`"))?
                }
                _ => parsed(cell, &format!("`{name}`"))?,
            };
            arguments.get_or_insert_default().insert(name.into(), document::with_integers(value));
        }
        Ok(arguments)
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

/// A cell holds JSON as text.
fn parsed(value: &Value, what: &str) -> Result<Value, String> {
    let Value::String(text) = value else { return Ok(value.clone()) };
    document::parse_message(text.trim_matches('`').as_bytes()).map_err(|_| {
        format!("{what} cannot be read as JSON: {}; use straight double quotes, and a point in a number", clip(text, 60))
    })
}

/// A list as it is, or a cell's items.
fn listed(value: &Value) -> Vec<Value> {
    match value {
        Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| {
            let parts = text
                .split([',', ';', '|', '\n'])
                .flat_map(|part| part.split(" or "))
                .map(str::trim);
            parts.filter(|part| !part.is_empty()).map(Value::from).collect()
        }),
        other => one_or_many(other).cloned().collect(),
    }
}
