//! Suites on disk: saved by `tasks`, or typed by a person.

mod doubts;
mod faults;
mod keys;
mod written;

use std::collections::HashSet;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

pub use self::written::Written;
use super::matching::matchers;
use super::{Suite, Task, import};
use crate::base::{About, Console, Document, Error, Result, files, text};
use crate::surface::Surface;

/// A suite that needs nothing of version 2 is saved as version 1.
pub const FORMAT_VERSION: u64 = 2;
const SHAPE: &str = r#"a suite looks like {"tasks": [{"id": "t1", "request": "...", "expect": {"tool": "NAME", "arguments": {...}}}]}, with "tool": null where no tool should be called"#;

impl Suite {
    /// The suite as `tasks` saves it.
    pub fn to_stored(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Versioned {
            version: u64,
            #[serde(flatten)]
            suite: Suite,
        }
        match self.check.is_some() || self.tasks.iter().any(Task::needs_version_2) {
            true => Versioned { version: FORMAT_VERSION, suite: self.clone().in_version_2() },
            false => Versioned { version: 1, suite: self.clone() },
        }
    }

    /// The same tasks, written so that version 2 takes no `$regex` of the tool's own for a matcher.
    pub(super) fn in_version_2(self) -> Self {
        let Self { mut tasks, recipe, gaps, check, .. } = self;
        tasks.iter_mut().for_each(keep_literal);
        Self { check, ..Self::freeze(tasks, recipe, gaps) }
    }

    /// Reads a suite, or a plain table or list of cases, and checks that it is one for `surface`.
    pub fn read(path: &Path, surface: &Surface, console: &Console) -> Result<Self> {
        let (name, bytes) = (files::publishable_name(path), files::read(path)?);
        let read = || {
            let mut notes = Vec::new();
            let suite = match import::Source::of(name, bytes)? {
                import::Source::Document(document) if !import::is_foreign(&document.value) => {
                    parse(document, surface, &mut notes)?
                }
                source => source.read(surface, &mut notes)?.whole(&mut notes)?,
            };
            Ok((suite, notes))
        };
        let (suite, notes) = read().about(path.display())?;
        suite.warn(notes, path, surface, console);
        Ok(suite)
    }

    /// Of `notes`, and of whatever in the tasks looks like a slip.
    pub fn warn(&self, notes: Vec<String>, path: &Path, surface: &Surface, console: &Console) {
        for note in notes.into_iter().chain(doubts::in_tasks(&self.tasks, surface)) {
            console.warn(text::inert(&format!("{}: {note}", path.display())));
        }
    }
}

fn keep_literal(task: &mut Task) {
    if !task.expect.matchers && !task.is_generated() {
        let mut is_marked = false;
        for value in task.expect.values_mut() {
            is_marked |= !matchers::marked_keys(value).is_empty();
            *value = matchers::escaped(value, false);
        }
        task.expect.matchers = is_marked;
    }
}

/// `notes` gains what the author should know of how it was read.
pub fn parse(mut document: Document, surface: &Surface, notes: &mut Vec<String>) -> Result<Suite> {
    let is_bare = document.value.is_array();
    let original = std::mem::take(&mut document.value);
    let mut value = if is_bare { json!({"tasks": original}) } else { original };
    let version = &value["version"];
    if version.as_u64().is_some_and(|version| version > FORMAT_VERSION) {
        let error = Error::input(format!("is a suite of version {version}"));
        return Err(error.fix("upgrade tooljury"));
    }
    let is_current = version.as_f64() == Some(FORMAT_VERSION as f64);
    let placed = |Fault { at, cause, fix }| {
        let at = at.strip_prefix("/tasks").filter(|_| is_bare).unwrap_or(&at);
        document.error_at(at, cause).fix(fix)
    };
    if !is_current {
        keys::narrow_to_version_1(&mut value, surface, notes).map_err(placed)?;
    }
    let suite = of_value(value, is_current, surface).map_err(placed)?;
    if suite.tasks.is_empty() { Err(Error::input("has no tasks").fix(SHAPE)) } else { Ok(suite) }
}

/// What is wrong, and at which JSON pointer.
pub struct Fault {
    at: String,
    pub cause: String,
    pub fix: String,
}

impl Fault {
    fn new(at: impl Into<String>, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { at: at.into(), cause: cause.into(), fix: fix.into() }
    }
}

/// One task in the form of version 2.
pub fn task_of(task: Value, names: &HashSet<&str>) -> Result<Task, Fault> {
    let (_, mut tasks) = tasks_of(&json!({"tasks": [task]}), true)?;
    let task = tasks.remove(0);
    match faults::in_task(&task, names) {
        Some(fault) => Err(Fault { cause: format!("it {}", fault.cause), ..fault }),
        None => Ok(task),
    }
}

fn of_value(value: Value, is_current: bool, surface: &Surface) -> Result<Suite, Fault> {
    let (written, tasks) = tasks_of(&value, is_current)?;
    let (names, mut ids) = (surface.tool_names().collect(), HashSet::new());
    for (index, task) in tasks.iter().enumerate() {
        let repeated = (!ids.insert(&task.id)).then(|| {
            Fault::new("/id", "has the id of an earlier one", "give each task an id of its own")
        });
        if let Some(Fault { at, cause, fix }) = repeated.or_else(|| faults::in_task(task, &names)) {
            let cause = format!("task `{}` {cause}", text::clip(&task.id, 80));
            return Err(Fault::new(format!("/tasks/{index}{at}"), cause, fix));
        }
    }
    let Written { hash, recipe, gaps, check, .. } = written;
    if check.as_ref().is_some_and(|check| check.hash != check.own_hash()) {
        let fix = "delete `check`, and the tasks will be checked again";
        return Err(Fault::new("/check", "its `check` no longer matches its own `hash`", fix));
    }
    let Some(frozen) = hash else {
        return Ok(Suite { check, ..Suite::freeze(tasks, None, Vec::new()) });
    };
    let suite = Suite { check, ..Suite::freeze(tasks, recipe, gaps) };
    if suite.hash != frozen {
        let cause = "its tasks no longer match its `hash`: they were changed after it was frozen";
        let fix = "to use the edited tasks, delete the `hash` line at the top of the file";
        return Err(Fault::new("/hash", cause, fix));
    }
    Ok(suite)
}

fn tasks_of(value: &Value, is_current: bool) -> Result<(Written, Vec<Task>), Fault> {
    keys::refuse_unknown(value)?;
    let mut written: Written =
        crate::base::document::typed(value).map_err(|(at, cause)| Fault::new(at, cause, SHAPE))?;
    let cause = "`expect` needs a `tool`, or else `steps` with no `arguments` or `or` beside them";
    let tasks = std::mem::take(&mut written.tasks).into_iter().enumerate().map(|(index, task)| {
        let task = task.read(index, &written, is_current);
        task.ok_or_else(|| Fault::new(format!("/tasks/{index}/expect"), cause, SHAPE))
    });
    let tasks = tasks.collect::<Result<_, _>>()?;
    Ok((written, tasks))
}
