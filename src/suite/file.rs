//! Suites on disk: saved by `tasks`, or typed by a person.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::check::Check;
use super::{ANY_OF, Answer, Expectation, Gap, Recipe, Suite, Task, View};
use crate::base::document::as_text;
use crate::base::{About, Console, Document, Error, Result, Shape, text};
use crate::surface::{Surface, Tool};

/// Version 2 adds the check. A suite without one is saved as version 1.
const FORMAT_VERSION: u64 = 2;
const SHAPE: &str = r#"a suite looks like {"tasks": [{"id": "t1", "request": "...", "expect": {"tool": "NAME", "arguments": {...}}}]}, with "tool": null where no tool should be called"#;

#[derive(Deserialize)]
struct Stored {
    hash: Option<String>,
    recipe: Option<Recipe>,
    #[serde(default)]
    gaps: Vec<Gap>,
    tasks: Vec<StoredTask>,
}

#[derive(Deserialize)]
struct Checked {
    check: Option<Check>,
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
    #[serde(flatten)]
    notes: Map<String, Value>,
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
    #[serde(deserialize_with = "one_or_several")]
    tool: Vec<Option<String>>,
    arguments: Option<Map<String, Value>>,
    #[serde(default)]
    or: Vec<StoredExpectation>,
    #[serde(default)]
    free: Vec<String>,
}

fn one_or_several<'de, D: serde::Deserializer<'de>>(
    input: D,
) -> Result<Vec<Option<String>>, D::Error> {
    let listed = match Value::deserialize(input)? {
        Value::Array(tools) => tools,
        one => vec![one],
    };
    let tools = Vec::deserialize(Value::from(listed)).ok().filter(|tools| !tools.is_empty());
    tools.ok_or_else(|| serde::de::Error::custom("give a tool's name, null, or a list of those"))
}

impl StoredExpectation {
    fn into_answers(self) -> Vec<Answer> {
        let is_alone = self.tool.len() == 1;
        let answer = |tool: Option<String>| Answer {
            arguments: self.arguments.clone().filter(|_| is_alone || tool.is_some()),
            tool,
        };
        let others = self.or.into_iter().flat_map(Self::into_answers);
        self.tool.into_iter().map(answer).chain(others).collect()
    }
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
        Versioned { version: if self.check.is_some() { FORMAT_VERSION } else { 1 }, suite: self }
    }

    /// Reads a suite, and checks that it is one for `surface`.
    pub fn read(path: &Path, surface: &Surface, console: &Console) -> Result<Self> {
        let document = Document::read(path)?;
        let suite = parse(document, surface).about(path.display())?;
        for doubt in undeclared_arguments(&suite, surface) {
            console.warn(format!("{}: {doubt}", path.display()));
        }
        Ok(suite)
    }
}

pub fn parse(document: Document, surface: &Surface) -> Result<Suite> {
    let is_bare = document.value.is_array();
    let version = &document.value["version"];
    if version.as_u64().is_some_and(|version| version > FORMAT_VERSION) {
        return Err(
            Error::input(format!("is a suite of version {version}")).fix("upgrade tooljury")
        );
    }
    // In version 1, `check` and `seal` could only be notes.
    let is_current = *version == FORMAT_VERSION;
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
        let task = typed.into_task(index, is_current);
        let at = format!("{}/{index}", if is_bare { "" } else { "/tasks" });
        if let Some((field, cause, fix)) = fault_in(&task, &names, &mut ids) {
            let cause = format!("task `{}` {cause}", text::clip(&task.id, 80));
            return Err(document.error_at(&format!("{at}{field}"), cause).fix(fix));
        }
        tasks.push(task);
    }

    let check =
        is_current.then(|| document.typed::<Checked>()).transpose()?.and_then(|it| it.check);
    if check.as_ref().is_some_and(|check| check.hash != check.own_hash()) {
        let error = document.error_at("/check", "its `check` no longer matches its own `hash`");
        return Err(error.fix("delete `check`, and the tasks will be checked again"));
    }
    let Some(frozen) = stored.hash else {
        return Ok(Suite { check, ..Suite::freeze(tasks, None, Vec::new()) });
    };
    let suite = Suite { check, ..Suite::freeze(tasks, stored.recipe, stored.gaps) };
    if suite.hash != frozen {
        let cause = "its tasks no longer match its `hash`: they were changed after it was frozen";
        let fix = "to use the edited tasks, delete the `hash` line at the top of the file";
        return Err(Error::input(cause).fix(fix));
    }
    Ok(suite)
}

impl StoredTask {
    fn into_task(self, index: usize, is_sealable: bool) -> Task {
        let id = match self.id {
            Value::Null => format!("task-{}", index + 1),
            other => as_text(&other),
        };
        let free = self.expect.free.clone();
        let mut or = self.expect.into_answers();
        let Answer { tool, arguments } = or.remove(0);
        // In a typed task these keys may be notes that mean something else.
        fn noted<T: DeserializeOwned>(notes: &Map<String, Value>, key: &str) -> Option<T> {
            T::deserialize(notes.get(key)?).ok()
        }
        Task {
            id,
            request: self.request,
            expect: Expectation { tool, arguments, or, free },
            view: self.view,
            kind: noted(&self.notes, "kind"),
            near: noted(&self.notes, "near"),
            omits: noted(&self.notes, "omits"),
            reworded: noted(&self.notes, "reworded").unwrap_or(false),
            seal: noted(&self.notes, "seal").filter(|_| is_sealable),
            is_spare: false,
        }
    }
}

/// The field at fault, the cause and the fix.
fn fault_in(
    task: &Task,
    names: &HashSet<&str>,
    ids: &mut HashSet<String>,
) -> Option<(&'static str, String, String)> {
    let fault = |field, cause: &str, fix: &str| Some((field, cause.to_owned(), fix.to_owned()));
    if !ids.insert(task.id.clone()) {
        return fault("/id", "has the id of an earlier one", "give each task an id of its own");
    }
    if task.request.trim().is_empty() {
        return fault("/request", "has an empty request", "write what the user would say");
    }
    task.expect.answers().find_map(|answer| match answer {
        (None, Some(arguments)) if !arguments.is_empty() => {
            fault("/expect", "expects arguments but no tool", "name the tool, or remove them")
        }
        (_, Some(arguments)) if arguments.values().any(has_faulty_choice) => Some((
            "/expect/arguments",
            format!("has an `{ANY_OF}` that is not a list of values, alone in its object"),
            format!(r#"write {{"{ANY_OF}": ["cm", "centimetres"]}}"#),
        )),
        (Some(tool), _) if !names.contains(tool) => {
            let mut names = Vec::from_iter(names.iter().copied());
            names.sort_unstable();
            let fix = text::suggest(tool, names.iter().copied());
            let tool = text::clip(tool, 80);
            let cause = format!("expects the tool `{tool}`, which the surface does not declare");
            Some(("/expect/tool", cause, fix))
        }
        _ => None,
    })
}

fn has_faulty_choice(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_faulty_choice),
        Value::Object(fields) => {
            let is_list = |options: &Value| options.as_array().is_some_and(|all| !all.is_empty());
            fields.get(ANY_OF).is_some_and(|options| fields.len() > 1 || !is_list(options))
                || fields.values().any(has_faulty_choice)
        }
        _ => false,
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
