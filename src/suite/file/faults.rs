//! What makes one task unusable.

use std::collections::HashSet;

use itertools::Itertools;
use serde_json::{Map, Value};

use super::Fault;
use crate::base::document::child_pointer;
use crate::base::text;
use crate::suite::context::{self, Context};
use crate::suite::matching::matchers;
use crate::suite::{ANY_OF, Task};

const MOST_STEPS: usize = 16;

/// The pointer starts at the task, and the cause follows its name.
pub fn in_task(task: &Task, names: &HashSet<&str>) -> Option<Fault> {
    if task.request.trim().is_empty() {
        return Some(Fault::new(
            "/request",
            "has an empty request",
            "write what the user would say",
        ));
    }
    if task.now.as_deref().is_some_and(|now| context::date_line(now).is_none()) {
        let fix = "write it as 2027-03-05T14:30:00+01:00, or as 2027-03-05";
        return Some(Fault::new("/now", "has a `now` that is not a date in RFC 3339", fix));
    }
    if let Err((at, cause)) = Context::of_messages(&task.messages) {
        let fix = "write earlier turns as chat-completions messages";
        return Some(Fault::new(
            format!("/messages/{at}"),
            format!("has a message that {cause}"),
            fix,
        ));
    }
    if task.expect.steps.len() > MOST_STEPS {
        let cause = format!("has more than the limit of {MOST_STEPS} steps");
        return Some(Fault::new("/expect/steps", cause, "split it into several tasks"));
    }
    task.expect.answers().find_map(|answer| match answer {
        (None, Some(arguments)) if !arguments.is_empty() => Some(Fault::new(
            "/expect",
            "expects arguments but no tool",
            "name the tool, or remove them",
        )),
        (Some(tool), _) if !names.contains(tool) => {
            let fix = text::suggest(tool, names.iter().copied().sorted().collect_vec().into_iter());
            let tool = text::clip(tool, 80);
            let cause = format!("expects the tool `{tool}`, which the surface does not declare");
            Some(Fault::new("/expect/tool", cause, fix))
        }
        (_, arguments) => in_values(arguments?, task.expect.matchers),
    })
}

fn in_values(arguments: &Map<String, Value>, has_matchers: bool) -> Option<Fault> {
    const AT: &str = "/expect/arguments";
    if has_matchers {
        let fault = arguments
            .iter()
            .find_map(|(name, it)| matchers::fault_in(it, &child_pointer(AT, name)));
        return fault.map(|(at, cause, fix)| Fault::new(at, cause, fix));
    }
    arguments.values().any(has_faulty_choice).then(|| {
        let cause = format!("has an `{ANY_OF}` that is not a list of values, alone in its object");
        Fault::new(AT, cause, format!(r#"write {{"{ANY_OF}": ["cm", "centimetres"]}}"#))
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
