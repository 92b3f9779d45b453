//! What changed between two texts, or two declarations.

use serde_json::Value;
use similar::ChangeTag;
use similar::algorithms::{Capture, Compact, Replace, myers};

use super::style::{DIM, GOOD, POOR, paint};
use crate::base::text;

/// Each line with its sign, and so many unchanged ones around a change.
pub fn of([before, after]: [Vec<&str>; 2], context: usize) -> Vec<(ChangeTag, String)> {
    // `TextDiff` would compile every algorithm, which takes a twentieth of the build.
    let mut steps = Compact::new(Replace::new(Capture::new()), &before, &after);
    let Ok(()) = myers::diff(&mut steps, &before, 0..before.len(), &after, 0..after.len());
    let steps = steps.into_inner().into_inner().into_grouped_ops(context).concat();
    let changes = steps.iter().flat_map(|step| step.iter_changes(&before, &after));
    changes.map(|it| (it.tag(), format!("{}{}", it.tag(), it.value()))).collect()
}

/// Sentence by sentence, each after the path of its field.
pub fn of_declarations(sides: &[Value; 2]) -> Vec<(ChangeTag, String)> {
    let lines = sides.each_ref().map(|it| sentences("", it));
    of(lines.each_ref().map(|all| all.iter().map(String::as_str).collect()), 0)
}

fn sentences(path: &str, value: &Value) -> Vec<String> {
    let said = |words: &str| {
        format!(" {}: {words}", path.trim_start_matches('.').replace("inputSchema.properties.", ""))
    };
    match value {
        Value::Null if path.is_empty() => Vec::new(),
        Value::Object(fields) if !fields.is_empty() => {
            let by_name = std::collections::BTreeMap::from_iter(fields);
            by_name
                .into_iter()
                .flat_map(|(name, it)| sentences(&format!("{path}.{name}"), it))
                .collect()
        }
        Value::String(text) => text.split_inclusive(". ").map(|it| said(it.trim_end())).collect(),
        other => vec![said(&other.to_string())],
    }
}

/// For a terminal.
pub fn line((change, line): (ChangeTag, String)) -> String {
    let style = match change {
        ChangeTag::Delete => POOR,
        ChangeTag::Insert => GOOD,
        ChangeTag::Equal => DIM,
    };
    format!("  {}\n", paint(style, text::inert(&line)))
}
