//! What looks like a slip in a task. It is only a warning, since a suite has to stay usable on a surface that has changed.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::base::Shape;
use crate::base::json_schema::Validator;
use crate::base::text::{self, clip};
use crate::suite::task::fits;
use crate::suite::{MatchRules, Matcher, Task};
use crate::surface::{Surface, Tool};

const MOST_SHOWN: usize = 10;

pub fn in_tasks(tasks: &[Task], surface: &Surface) -> Vec<String> {
    let matcher = Matcher::new(surface, MatchRules::V2);
    let of_task = |task: &Task| {
        let doubt = task.expect.answers().find_map(|(tool, arguments)| {
            let (tool, arguments) = (matcher.tool(tool?)?, arguments?);
            undeclared(tool, arguments)
                .or_else(|| task.is_typed().then(|| forbidden(tool, arguments))?)
        })?;
        Some(format!("task `{}` {doubt}", clip(&task.id, 80)))
    };
    let globs = tasks
        .iter()
        .flat_map(|task| task.forbid.iter().chain(task.allow.iter().map(|it| &it.tool)));
    let unused = globs
        .unique()
        .filter(|glob| !surface.tool_names().any(|name| fits(glob, name)))
        .map(|glob| {
            let nearest = text::suggest(glob, surface.tools.iter().map(Tool::name));
            format!("`{}`, under `forbid` or `allow`, matches no tool; {nearest}", clip(glob, 80))
        });
    unused.take(MOST_SHOWN).chain(tasks.iter().filter_map(of_task).take(MOST_SHOWN)).collect()
}

fn undeclared(tool: &Tool, arguments: &Map<String, Value>) -> Option<String> {
    let shape = Shape::of(tool.input_schema()).with_all_branches();
    let (declared, required) = (shape.properties(), shape.required());
    let name =
        arguments.keys().find(|it| !declared.contains_key(&***it) && !required.contains(&***it))?;
    (!shape.invites_other_properties())
        .then(|| format!("expects the argument `{name}`, which `{}` does not declare", tool.name()))
}

/// A plain value that its parameter's schema does not allow, so that no call can be right.
fn forbidden(tool: &Tool, arguments: &Map<String, Value>) -> Option<String> {
    let is_plain = |value: &Value| !value.is_object() && !value.is_array() && !value.is_null();
    arguments.iter().filter(|(_, value)| is_plain(value)).find_map(|(name, value)| {
        let root = tool.input_schema();
        let mut schema = json!({"allOf": [root["properties"].get(name)?]});
        for shared in ["$schema", "$defs", "definitions"].into_iter().filter(|it| root.get(it).is_some()) {
            schema[shared] = root[shared].clone();
        }
        let validator = Validator::new(&schema).ok()?;
        let violation = validator.check(value).err()?;
        // 7 and "7" are equal.
        let other_form = match value {
            Value::String(text) => text.parse().ok().filter(Value::is_number),
            Value::Number(number) if !number.is_f64() => Some(number.to_string().into()),
            _ => None,
        };
        let hint = if value.is_number() { ", and quote it if it is text" } else { "" };
        other_form.is_none_or(|it| validator.check(&it).is_err()).then(|| {
            format!("expects a `{name}` that the schema does not allow ({}), so no call can be right; correct it{hint}", clip(&violation.to_string(), 120))
        })
    })
}
