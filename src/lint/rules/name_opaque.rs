use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "name-opaque",
    harm: Harm::Choice(UNNAMED),
    severity: Severity::Error,
    finds: "a name that is a code, or that neither a dictionary nor its English description knows",
    why: "A model reads the name first, and some clients show it nothing else until it asks.",
    fix: "Name the tool for what it does, with a verb and a noun.",
    example: Some([
        r#"{"name": "tool_7f", "description": "Extends a loan."}"#,
        r#"{"name": "renew_loan", "description": "Extends a loan."}"#,
    ]),
    check: Check::EachTool(check),
    ..Rule::USUAL
};

const STAND_INS: &str = "tool fn func function op cmd command endpoint foo bar baz tmp";
/// No dictionary has these, and every model knows them.
const SHELL_WORDS: &str =
    "auth cd config cp diff env exec fmt grep init ls mkdir mv ps pwd rm rmdir";

fn check(tool: &Entry) -> Vec<Spot> {
    let name = &tool.wording.name;
    if !tool.label().is_ascii() {
        return Vec::new();
    }
    // "MySQL" comes apart at its capital, and `mysql` does not.
    let is_spelled = |word: &str| word.len() > 3 && tool.wording.text.to_lowercase().contains(word);
    let is_described = |word: &String| {
        tool.wording.terms.contains(&words::stem(word))
            || (tool.ruleset > Ruleset::V1 && is_spelled(word))
    };
    let is_known = |word: &String| words::is_english(word) || words::is_among(word, SHELL_WORDS);
    let is_code = |word: &String| {
        let is_pronounceable = word.len() > 2 && word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        words::is_among(word.trim_end_matches(char::is_numeric), STAND_INS)
            || (!is_described(word)
                && (word.contains(char::is_numeric) || !is_pronounceable)
                && !is_known(word))
    };
    let is_unknown = |word: &String| !is_known(word) && !is_described(word);
    let is_opaque =
        name.iter().all(is_code) || (name.iter().all(is_unknown) && is_foreign_to_its_prose(tool));
    at("/name", is_opaque.then(|| "the name does not say what the tool does".into()))
}

/// Only English prose can tell, and `getweather` is words run together.
fn is_foreign_to_its_prose(tool: &Entry) -> bool {
    let (prose, name) = (words::content(&tool.wording.text), tool.wording.name.concat());
    let english = prose.iter().filter(|word| words::is_english(word)).count();
    let is_part = |word: &String| word.get(..4).is_some_and(|start| name.contains(start));
    english > 1
        && 5 * english >= 4 * prose.len()
        && !prose.iter().any(is_part)
        && !(3..name.len()).take(12).any(|end| words::is_english(&name[..end]))
}
