use indexmap::IndexSet;

use super::prelude::*;
use crate::surface::wording;

pub static RULE: Rule = Rule {
    id: "parameter-phantom",
    harm: Harm::Choice(OBSCURES),
    finds: "a description that speaks of a parameter that the schema does not have",
    why: "A model sends it, and the call is refused or the value is ignored.",
    fix: "Declare the parameter, or correct the description.",
    example: Some([
        r#"{"name": "find_book", "description": "Narrow it with the `year` parameter.", "inputSchema": {"type": "object", "properties": {"title": {}}}}"#,
        r#"{"name": "find_book", "description": "Narrow it with the `year` parameter.", "inputSchema": {"type": "object", "properties": {"title": {}, "year": {}}}}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

static MENTION: Pattern = Pattern::new(
    r#"\bthe\s[`'"](\w+)[`'"]\s(?:parameter|param|argument)\b | \b(?:parameter|param|argument)\s[`'"](\w+)[`'"]"#,
);

fn check(tool: &Entry) -> Vec<Spot> {
    let is_declared = |name: &str| {
        let is_it = |path: &String| {
            path.rsplit('.').next().is_some_and(|last| words::split(last) == words::split(name))
        };
        tool.fields.iter().any(|(path, _)| is_it(path))
    };
    // A sentence that speaks of another tool or call may be about that one's parameter.
    let is_about_this = |sentence: &&str| {
        let plain = words::split(sentence);
        tool.wording.text.contains(*sentence)
            && !plain.windows(2).any(|pair| pair[0].ends_with("ed") && pair[1] == "with")
            && !plain.iter().any(|word| {
                words::is_among(word, "earlier endpoint previous redirect response tools url")
            })
    };
    let own = wording::sentences(tool.description())
        .filter(|sentence| MENTION.is_in(sentence))
        .filter(is_about_this);
    let mentioned = own.flat_map(|sentence| MENTION.groups(sentence));
    let phantoms: IndexSet<_> = mentioned.filter(|name| !is_declared(name)).collect();
    let evidence = (!phantoms.is_empty() && !tool.parameters.is_empty())
        .then(|| format!("the schema has no parameter {}", text::list(phantoms)));
    at("/description", evidence)
}
