use super::prelude::*;
use crate::base::document::{self, child_pointer};

pub static RULE: Rule = Rule {
    id: "annotation-invalid",
    confidence: Confidence::High,
    finds: "an MCP hint that is misspelled or not a boolean, or a tool that is both read-only and \
        destructive",
    why: "A client ignores the hint or rejects the tool, and may then ask, or fail to ask, \
        before a call.",
    fix: "Spell the hint as MCP does, and give it true or false.",
    example: Some([
        r#"{"name": "find_book", "annotations": {"read_only": "true"}}"#,
        r#"{"name": "find_book", "annotations": {"readOnlyHint": true}}"#,
    ]),
    check: Check::EachTool(check),
    repair: Some(repair),
    ..Rule::USUAL
};

const HINTS: [&str; 4] = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];

fn check(tool: &Entry) -> Vec<Spot> {
    let annotations = &tool.json["annotations"];
    let fault = |(key, value): (&String, &Value)| {
        let evidence = match meant(key)? {
            hint if hint != key && annotations.get(hint).is_none() => {
                format!("`{key}` should be `{hint}`")
            }
            hint if hint == key && !value.is_boolean() && !value.is_null() => {
                format!("`{hint}` is not a boolean")
            }
            _ => return None,
        };
        Some((child_pointer("/annotations", key), evidence))
    };
    let is_both = annotations["readOnlyHint"] == true && annotations["destructiveHint"] == true;
    let both =
        at("/annotations", is_both.then(|| "it is marked both read-only and destructive".into()));
    document::fields(annotations).filter_map(fault).chain(both).collect()
}

fn meant(key: &str) -> Option<&'static str> {
    let bare = |text: &str| text.to_lowercase().replace(['_', '-'], "").replace("hint", "");
    HINTS.into_iter().find(|hint| bare(hint) == bare(key))
}

fn repair(tool: &mut Value, pointer: &str) -> Option<()> {
    let key = pointer.strip_prefix("/annotations/")?;
    let annotations = tool.get_mut("annotations")?.as_object_mut()?;
    let value = annotations.get(key)?;
    let value = value.as_bool().or_else(|| value.as_str()?.to_lowercase().parse().ok())?;
    annotations.shift_remove(key);
    annotations.insert(meant(key)?.into(), value.into());
    Some(())
}
