//! Cases and logs in other people's formats. Each reader writes tasks of version 2, which are then read as any others.

mod calls;
mod case;
mod events;
mod log;
mod promptfoo;
mod spans;
mod table;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{MatchRules, Matcher, Suite, Task, file};
use crate::base::document::{self, as_text, fields, items};
use crate::base::secrets::REDACTED;
use crate::base::{Document, Error, Result, Secrets, text};
use crate::surface::Surface;

const LISTS: [&str; 6] = ["testCases", "test_cases", "cases", "tests", "evals", "data"];

pub enum Source {
    Table(Vec<table::Row>),
    Document(Document),
}

/// One case of a file, as a task or else with the reason why it cannot be one.
struct Draft {
    /// Such as "line 3".
    place: String,
    task: Result<Value, String>,
    /// What it loses or gains on the way.
    changes: Vec<String>,
}

#[derive(Default)]
pub struct Imported {
    tasks: Vec<Task>,
    /// Each reason, with the places of the cases that it holds for.
    left_out: IndexMap<String, Vec<String>>,
    changes: IndexMap<String, Vec<String>>,
}

/// Whether it is a list of cases, and not one of tasks as a suite has them.
pub fn is_foreign(value: &Value) -> bool {
    let is_own = items(value).any(|it| it.get("expect").is_some()) && !is_header(&value[0]);
    !is_own && document::one_or_many(value).any(case::has_request)
}

/// The only place in JSON Lines for a version.
fn is_header(line: &Value) -> bool {
    *line == json!({"version": file::FORMAT_VERSION})
}

impl Source {
    pub fn of(name: String, bytes: Vec<u8>) -> Result<Self> {
        let ending = Path::new(&name).extension().unwrap_or_default().to_ascii_lowercase();
        match ending.to_str() {
            Some("csv" | "tsv") => table::separated(&document::decode(bytes)?).map(Self::Table),
            Some("md" | "markdown") => table::markdown(&document::decode(bytes)?).map(Self::Table),
            _ => Document::parse(name, bytes).map(Self::Document),
        }
    }

    pub fn read(self, surface: &Surface, notes: &mut Vec<String>) -> Result<Imported> {
        let (matcher, mut secrets) = (Matcher::new(surface, MatchRules::V2), Secrets::default());
        let drafts = match self {
            Self::Table(rows) => rows.into_iter().map(|row| row.draft(&matcher)).collect(),
            Self::Document(document) if document.value["tasks"].is_array() => {
                let tasks = file::parse(document, surface, notes)?.tasks;
                let tasks = Suite::freeze(tasks, None, Vec::new()).in_version_2().tasks;
                return Ok(Imported { tasks, ..Imported::default() });
            }
            Self::Document(document) => drafts_of(&document, surface, &matcher, &mut secrets)?,
        };
        drafts.iter().flat_map(|draft| &draft.task).for_each(|task| secrets.add_tokens_in(task));
        Ok(Imported::of(drafts, surface, &secrets))
    }
}

fn drafts_of(
    document: &Document,
    surface: &Surface,
    matcher: &Matcher,
    secrets: &mut Secrets,
) -> Result<Vec<Draft>> {
    let value = &document.value;
    let at = LISTS.iter().find(|list| value[list].is_array()).map(|list| format!("/{list}"));
    let records = match value.pointer(at.as_deref().unwrap_or_default()) {
        Some(Value::Array(all)) => {
            let pointers = (0..all.len())
                .map(|it| format!("{}/{it}", at.as_deref().unwrap_or_default()))
                .collect_vec();
            let lines = document.text.lines(&pointers.iter().map(String::as_str).collect_vec());
            lines
                .into_iter()
                .map(|line| format!("line {line}"))
                .zip(all)
                .filter(|(_, it)| !is_header(it))
                .collect()
        }
        _ => vec![("line 1".to_owned(), value)],
    };
    let any = |holds: fn(&Value) -> bool| records.iter().any(|(_, record)| holds(record));
    if any(promptfoo::is_test) || (value.get("defaultTest").is_some() && at.is_some()) {
        return Ok(records
            .into_iter()
            .map(|(place, test)| promptfoo::draft(place, test, value, matcher))
            .collect());
    }
    if any(|it| case::has_request(it) && case::has_answer(it)) {
        return Ok(records
            .into_iter()
            .map(|(place, it)| case::draft(place, fields(it), matcher))
            .collect());
    }
    let conversations = log::conversations(&records);
    if !conversations.is_empty() {
        let drafts = log::drafts(&conversations, surface);
        secrets.add_all_in(value);
        drafts.iter().flat_map(|draft| &draft.task).for_each(|task| secrets.add_all_in(task));
        return Ok(drafts);
    }
    if value.is_object()
        && fields(value).all(|(_, all)| all.is_array() && items(all).all(Value::is_string))
    {
        let of_tool = |(tool, requests): (&String, &Value)| {
            let draft = |request| {
                Draft::of(tool.clone(), |_| {
                    Ok(json!({"request": request, "expect": {"tool": tool}}))
                })
            };
            items(requests).map(draft).collect_vec()
        };
        return Ok(fields(value).flat_map(of_tool).collect());
    }
    Err(Error::input("holds no cases in a known format, and no logged messages")
        .fix("give each case a `request` and a `tool`; docs/cases.md lists the other formats"))
}

impl Draft {
    fn of(place: String, read: impl FnOnce(&mut Vec<String>) -> Result<Value, String>) -> Self {
        let mut changes = Vec::new();
        Self { place, task: read(&mut changes), changes }
    }
}

impl Imported {
    fn of(drafts: Vec<Draft>, surface: &Surface, secrets: &Secrets) -> Self {
        let (names, mut scrubber) = (surface.tool_names().collect(), secrets.for_listing(&[]));
        let (mut imported, mut counts, mut ids) = (Self::default(), HashMap::new(), HashSet::new());
        for Draft { mut place, task, mut changes } in drafts {
            let read = task.and_then(|mut task| {
                let whole = task.clone();
                scrubber.json(&mut task);
                if task != whole {
                    changes.push(format!("a key, token or password was replaced by {REDACTED}"));
                    free_redacted(&mut task["expect"]);
                }
                if task["id"].is_null() {
                    task["id"] = next_id(&task["expect"], &mut counts).into();
                } else {
                    place = text::clip(&as_text(&task["id"]), 80) + &format!(" ({place})");
                }
                file::task_of(task, &names)
                    .map_err(|fault| format!("{}; {}", fault.cause, fault.fix))
            });
            match read {
                Ok(mut task) => {
                    while !ids.insert(task.id.clone()) {
                        task.id.push('+');
                        changes.push("its id was taken, so it gained a `+`".into());
                    }
                    for change in changes.into_iter().unique() {
                        imported.changes.entry(change).or_default().push(place.clone());
                    }
                    imported.tasks.push(task);
                }
                Err(reason) => {
                    imported.left_out.entry(scrubber.text(&reason)).or_default().push(place)
                }
            }
        }
        imported
    }

    /// For a scan, which must not go on without some of the cases.
    pub fn whole(self, notes: &mut Vec<String>) -> Result<Suite> {
        match self.left_out.first() {
            Some((reason, places)) => Err(Error::input(format!("{}: {reason}", places[0]))),
            None => self.usable_part(notes),
        }
    }

    pub fn usable_part(self, notes: &mut Vec<String>) -> Result<Suite> {
        if self.tasks.is_empty() {
            let first =
                self.left_out.first().map(|(reason, at)| format!("; at {}, {reason}", at[0]));
            return Err(Error::input(format!(
                "has no case that can be used{}",
                first.unwrap_or_default()
            )));
        }
        let cases = |places: &[String]| text::count(places.len(), "case");
        for (reason, at) in &self.left_out {
            notes.push(format!(
                "left out {}: {reason} [{}]",
                cases(at),
                at.iter().dedup().join(", ")
            ));
        }
        for (change, at) in &self.changes {
            notes.push(format!("in {}, {change} [{}]", cases(at), text::list(at)));
        }
        Ok(Suite::freeze(self.tasks, None, Vec::new()))
    }
}

/// From the tool, so that a new case for another tool renames none.
fn next_id(expect: &Value, counts: &mut HashMap<String, usize>) -> String {
    let last_step = items(&expect["steps"]).last().unwrap_or(expect);
    let tool =
        document::one_or_many(&last_step["tool"]).find_map(Value::as_str).unwrap_or("no-call");
    let count = counts.entry(tool.into()).or_default();
    *count += 1;
    format!("{tool}-{count}")
}

/// No judge can be expected to give a value that was taken out.
fn free_redacted(expect: &mut Value) {
    let arguments = expect.get_mut("arguments").and_then(Value::as_object_mut);
    for value in arguments.into_iter().flat_map(|it| it.values_mut()) {
        if value.to_string().contains(REDACTED) {
            *value = json!({"$present": true});
        }
    }
    let steps = expect.get_mut("steps").and_then(Value::as_array_mut);
    steps.into_iter().flatten().for_each(free_redacted);
}
