use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "invisible-characters",
    harm: Harm::Choice(MISLEADS),
    severity: Severity::Error,
    confidence: Confidence::High,
    finds: "control, zero-width, direction or tag characters that the script around them does not \
        need",
    why: "A model reads what a reviewer cannot see, and tag characters can spell whole \
        sentences.",
    fix: "Remove them.",
    example: Some([
        r#"{"name": "renew_loan", "description": "Moves the\u200b due date."}"#,
        r#"{"name": "renew_loan", "description": "Moves the due date."}"#,
    ]),
    check: Check::EachTool(check),
    repair: Some(repair),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    tool.each_value(|value| match value {
        Value::Object(fields) => fields.keys().find_map(|key| in_text(key)),
        other => in_text(other.as_str()?),
    })
}

pub(super) fn in_text(text: &str) -> Option<String> {
    let mut hidden = hidden(text);
    let first = u32::from(hidden.next()?.1);
    let all = text::count(1 + hidden.count(), "invisible character");
    Some(format!("{all}, the first U+{first:04X}"))
}

/// Right-to-left scripts need direction marks, and scripts without spaces a mark between words.
fn hidden(text: &str) -> impl Iterator<Item = (usize, char)> {
    let has = |range: RangeInclusive<char>| {
        !text.is_ascii() && text.contains(|c: char| c.is_alphabetic() && range.contains(&c))
    };
    let is_right_to_left = has('\u{590}'..='\u{8ff}');
    let is_unspaced = has('\u{e00}'..='\u{109f}') || has('\u{1780}'..='\u{17ff}');
    text.char_indices().filter(move |(_, character)| match character {
        ' '..='~' | '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => false,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2066}'..='\u{2069}' => !is_right_to_left,
        '\u{200b}' => !is_unspaced,
        other => other.is_control() || text::is_invisible(*other),
    })
}

/// A name or a value that callers send has to be changed in the handler too.
fn repair(tool: &mut Value, pointer: &str) -> Option<()> {
    let is_prose = pointer.ends_with("/description") || pointer.ends_with("/title");
    let prose = tool.pointer_mut(pointer).filter(|_| is_prose)?;
    let text = prose.as_str()?;
    let dropped: HashSet<_> = hidden(text).collect();
    let kept = text.char_indices().filter(|it| !dropped.contains(it));
    *prose = String::from_iter(kept.map(|(_, character)| character)).into();
    Some(())
}
