use foldhash::HashMap;

use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "name-lookalike",
    harm: Harm::Choice(HINDERS),
    finds: "two names that differ only in spelling, a synonym, or a suffix such as `_2`",
    why: "Nothing in the names tells a model which of the two to take.",
    fix: "Merge the tools, or put what sets them apart in their names.",
    example: Some([
        r#"{"name": "get_book"}, {"name": "fetchBook"}"#,
        r#"{"name": "get_book"}, {"name": "download_ebook"}"#,
    ]),
    yields_to: &["name-duplicate"],
    check: Check::Whole(check),
    ..Rule::USUAL
};

const SYNONYMS: [&str; 4] =
    ["get fetch retrieve", "delete remove", "update edit modify", "search find lookup"];
const SUFFIXES: &str = "1 2 3 v1 v2 v3 alt ex legacy old";

fn check(_: &Surface, entries: &[Entry]) -> Vec<Finding> {
    let mut first_with = HashMap::default();
    let mut findings = Vec::new();
    for (index, tool) in
        entries.iter().enumerate().filter(|(_, tool)| tool.contested_name().is_none())
    {
        let first = *first_with.entry(meaning(tool.label())).or_insert(tool.label());
        if first != tool.label() {
            let evidence = format!("the name says the same as `{}`", text::clip(first, 80));
            findings.push(Finding::in_tool(index, "/name", evidence));
        }
    }
    findings
}

fn meaning(name: &str) -> String {
    let mut name = words::split(name);
    if name.len() > 1 {
        name.pop_if(|last| words::is_among(last, SUFFIXES));
    }
    let usual = |word: &String| {
        SYNONYMS.into_iter().find(|group| words::is_among(word, group)).unwrap_or(word).to_owned()
    };
    name.iter().map(usual).collect()
}
