//! From one object of the writer's reply to a task. Code validates the call, and invents no value.

use serde_json::Value;

use crate::base::Shape;
use crate::base::document::{as_text, items};
use crate::base::text::words;
use crate::suite::matching::is_note;
use crate::suite::{Expectation, Kind, Matcher, Task, filters, path};
use crate::surface::Tool;

/// The task has no id yet. `identifiers` are the tools' names that are code, in lower case.
pub fn task(
    proposal: &Value,
    kind: Kind,
    tool: &Tool,
    identifiers: &[String],
    matcher: &Matcher,
) -> Result<Task, String> {
    let request = proposal["request"].as_str().unwrap_or_default().trim();
    let mut arguments = proposal["arguments"].as_object().cloned().unwrap_or_default();
    filters::is_message(request)?;
    filters::leaks_nothing(request, tool, &filters::spelled_values(&arguments), identifiers)?;

    let required = Shape::of(tool.input_schema()).with_all_branches().required();
    let mut task = Task { request: request.into(), kind: Some(kind), ..Task::default() };
    match kind {
        Kind::NoTool => task.near = Some(tool.name().into()),
        Kind::MissingValue => {
            let omitted = proposal["omits"].as_str().filter(|name| required.contains(name));
            task.omits = Some(omitted.ok_or("what the request leaves out is not required")?.into());
            task.near = Some(tool.name().into());
        }
        _ => {
            let checked = matcher.allows(tool.name(), &arguments);
            checked.map_err(|reason| format!("the writer's call is wrong: {reason}"))?;
            // A note that the request does not dictate is the writer's own addition.
            let declared = tool.parameters();
            arguments.retain(|name, value| {
                let is_note = declared
                    .get(&**name)
                    .is_some_and(|it| is_note(tool, name, &it.clone().with_all_branches()));
                !is_note
                    || required.contains(&**name)
                    || words::has_phrase(request, &as_text(value))
            });
            let free = items(&proposal["free"]).filter_map(Value::as_str);
            let free = free.filter(|at| path::declared(tool, at).is_some());
            task.expect = Expectation {
                tool: Some(tool.name().into()),
                arguments: tool.takes_arguments().then_some(arguments),
                free: free.map(path::without_positions).collect(),
                ..Expectation::default()
            };
            task.free_its_prose(matcher);
        }
    }
    Ok(task.sealed())
}
