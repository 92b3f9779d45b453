//! Suites on disk: saved by `tasks`, or typed by a person.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Expectation, Gap, Recipe, Suite, Task, View};
use crate::console::Console;
use crate::document::Document;
use crate::error::{Error, Result};
use crate::json_schema::Shape;
use crate::surface::{Surface, Tool};
use crate::text;

const FORMAT_VERSION: u64 = 1;
const SHAPE: &str = r#"a suite looks like {"tasks": [{"id": "t1", "request": "...", "expect": {"tool": "NAME", "arguments": {...}}}]}, with "tool": null where no tool should be called"#;

#[derive(Deserialize)]
struct Stored {
    hash: Option<String>,
    recipe: Option<Recipe>,
    #[serde(default)]
    gaps: Vec<Gap>,
    tasks: Vec<StoredTask>,
}

/// Other keys are the author's notes.
#[derive(Deserialize)]
struct StoredTask {
    #[serde(default)]
    id: Value,
    request: String,
    expect: StoredExpectation,
    #[serde(default)]
    view: View,
    /// One level too high, they would be taken for a note, and any arguments would count as right.
    #[serde(default, rename = "arguments", alias = "args", deserialize_with = "misplaced")]
    _arguments: (),
}

fn misplaced<'de, D: serde::Deserializer<'de>>(_: D) -> Result<(), D::Error> {
    Err(serde::de::Error::custom("this belongs inside `expect`"))
}

/// Stricter than a report's: a mistyped key would silently change what counts as right.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredExpectation {
    /// Has to be written out, even when it is null.
    #[serde(deserialize_with = "Option::deserialize")]
    tool: Option<String>,
    arguments: Option<Map<String, Value>>,
}

impl Suite {
    /// The suite as `tasks` saves it.
    pub fn to_stored(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Versioned<'a> {
            version: u64,
            #[serde(flatten)]
            suite: &'a Suite,
        }
        Versioned { version: FORMAT_VERSION, suite: self }
    }

    /// Reads a suite, and checks that it is one for `surface`.
    pub fn read(path: &Path, surface: &Surface, console: &Console) -> Result<Self> {
        let document = Document::read(path)?;
        let suite = parse(document, surface).map_err(|error| error.about(path.display()))?;
        for doubt in undeclared_arguments(&suite, surface) {
            console.warn(format!("{}: {doubt}", path.display()));
        }
        Ok(suite)
    }
}

pub(super) fn parse(document: Document, surface: &Surface) -> Result<Suite> {
    let is_bare = document.value.is_array();
    let version = &document.value["version"];
    if version.as_u64().is_some_and(|version| version > FORMAT_VERSION) {
        return Err(
            Error::input(format!("is a suite of version {version}")).fix("upgrade tooljury")
        );
    }
    let stored: Stored = if is_bare {
        let tasks = document.typed().map_err(|error| error.fix(SHAPE))?;
        Stored { hash: None, recipe: None, gaps: Vec::new(), tasks }
    } else {
        document.typed().map_err(|error| error.fix(SHAPE))?
    };
    if stored.tasks.is_empty() {
        return Err(Error::input("has no tasks").fix(SHAPE));
    }

    let names: HashSet<&str> = surface.tool_names().collect();
    let mut ids = HashSet::new();
    let mut tasks = Vec::new();
    for (index, typed) in stored.tasks.into_iter().enumerate() {
        let task = typed.into_task(index);
        let at = format!("{}/{index}", if is_bare { "" } else { "/tasks" });
        if let Some((field, cause, fix)) = fault_in(&task, &names, &mut ids) {
            let cause = format!("task `{}` {cause}", text::clip(&task.id, 80));
            return Err(document.error_at(&format!("{at}{field}"), cause).fix(fix));
        }
        tasks.push(task);
    }

    let Some(frozen) = stored.hash else { return Ok(Suite::freeze(tasks, None, Vec::new())) };
    let suite = Suite::freeze(tasks, stored.recipe, stored.gaps);
    if suite.hash != frozen {
        return Err(Error::input(
            "its tasks no longer match its `hash`: they were changed after it was frozen",
        )
        .fix("to use the edited tasks as a typed suite, delete the `hash` line"));
    }
    Ok(suite)
}

impl StoredTask {
    fn into_task(self, index: usize) -> Task {
        let id = match self.id {
            Value::Null => format!("task-{}", index + 1),
            Value::String(id) => id,
            other => other.to_string(),
        };
        let StoredExpectation { tool, arguments } = self.expect;
        Task { id, request: self.request, expect: Expectation { tool, arguments }, view: self.view }
    }
}

/// The field at fault, the cause and the fix.
fn fault_in(
    task: &Task,
    names: &HashSet<&str>,
    ids: &mut HashSet<String>,
) -> Option<(&'static str, String, String)> {
    if !ids.insert(task.id.clone()) {
        return Some((
            "/id",
            "has the id of an earlier one".into(),
            "give each task an id of its own".into(),
        ));
    }
    if task.request.trim().is_empty() {
        return Some((
            "/request",
            "has an empty request".into(),
            "write what the user would say".into(),
        ));
    }
    match &task.expect {
        Expectation { tool: None, arguments: Some(arguments) } if !arguments.is_empty() => Some((
            "/expect",
            "expects arguments but no tool".into(),
            "name the tool, or remove them".into(),
        )),
        Expectation { tool: Some(tool), .. } if !names.contains(tool.as_str()) => {
            let mut names = Vec::from_iter(names.iter().copied());
            names.sort_unstable();
            let fix = text::suggest(tool, names.iter().copied());
            let cause = format!(
                "expects the tool `{}`, which the surface does not declare",
                text::clip(tool, 80)
            );
            Some(("/expect/tool", cause, fix))
        }
        _ => None,
    }
}

/// Only a doubt: a frozen suite has to stay usable on a surface that has lost a parameter.
fn undeclared_arguments(suite: &Suite, surface: &Surface) -> Vec<String> {
    let tools: HashMap<&str, &Tool> =
        surface.callable().into_iter().map(|tool| (tool.name(), tool)).collect();
    let doubt = |task: &Task| {
        let tool = tools.get(task.expect.tool.as_deref()?)?;
        let shape = Shape::of(tool.input_schema()).with_all_branches();
        let is_declared =
            |name: &str| shape.properties().contains_key(name) || shape.required().contains(name);
        let name = task.expect.arguments.as_ref()?.keys().find(|name| !is_declared(name))?;
        let doubt = format!(
            "task `{}` expects the argument `{name}`, which `{}` does not declare",
            task.id,
            tool.name()
        );
        (!shape.invites_other_properties()).then_some(doubt)
    };
    suite.tasks.iter().filter_map(doubt).take(10).collect()
}
