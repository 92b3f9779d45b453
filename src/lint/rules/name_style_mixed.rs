use indexmap::IndexMap;

use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "name-style-mixed",
    severity: Severity::Note,
    confidence: Confidence::High,
    finds: "snake_case, kebab-case and camelCase names in one source",
    why: "A model that has seen one style tends to write it everywhere, and then calls a tool \
        that does not exist.",
    fix: "Spell all names one way.",
    example: Some([
        r#"{"name": "find_book"}, {"name": "renewLoan"}"#,
        r#"{"name": "find_book"}, {"name": "renew_loan"}"#,
    ]),
    check: Check::Whole(check),
    ..Rule::USUAL
};

fn check(_: &Surface, entries: &[Entry]) -> Vec<Finding> {
    let mut by_origin = IndexMap::<_, IndexMap<_, &str>>::new();
    for tool in entries.iter().filter(|tool| tool.is_named_by_its_author()) {
        if let Some(style) = style(tool.name()) {
            by_origin.entry(tool.origin()).or_default().entry(style).or_insert(tool.name());
        }
    }
    let mixed = by_origin.into_values().filter(|styles| styles.len() > 1);
    let finding = |styles: IndexMap<_, _>| {
        Finding::in_surface(format!("the names mix styles: {}", text::list(styles.values())))
    };
    mixed.map(finding).collect()
}

/// `None` for one word, and for a name that joins a prefix in one way and its words in another.
fn style(name: &str) -> Option<usize> {
    let mut pairs = name.as_bytes().windows(2);
    let has_hump = pairs.any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let joints = [name.contains('_'), name.contains('-'), has_hump];
    joints.iter().position(|has| *has).filter(|first| !joints[first + 1..].contains(&true))
}
