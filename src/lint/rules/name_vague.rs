use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "name-vague",
    harm: Harm::Choice(HINDERS),
    finds: "a name made only of words such as `process` and `data`",
    why: "Such a name fits almost any request, so it draws calls that were meant for other \
        tools.",
    fix: "Say what is done, and to what.",
    example: Some([r#"{"name": "process_data"}"#, r#"{"name": "return_book"}"#]),
    yields_to: &["name-opaque"],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

const VERBS: &str = "call do exec execute get handle invoke manage my perform process run set";
const NOUNS: &str =
    "action data handler helper info information main misc operation stuff thing tool util utils";

fn check(tool: &Entry) -> Vec<Spot> {
    let name = words::split(tool.label());
    let is_vague = name.split_first().is_some_and(|(first, rest)| {
        [VERBS, NOUNS].iter().any(|vague| words::is_among(first, vague))
            && rest.iter().all(|word| words::is_among(word, NOUNS))
    });
    at("/name", is_vague.then(|| "the name would fit almost any tool".into()))
}
