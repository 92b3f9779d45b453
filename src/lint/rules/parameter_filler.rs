use super::prelude::*;
use crate::surface::wording;

pub static RULE: Rule = Rule {
    id: "parameter-filler",
    harm: Harm::Wording(1.0),
    finds: "a parameter's description that is a placeholder, its bare name, or words that would \
        fit any parameter",
    why: "It tells a model no more than a missing description does.",
    fix: "Say what the value means and what form it takes.",
    example: Some([
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"q": {"type": "string", "description": "The input value to use."}}}}"#,
        r#"{"name": "find_book", "inputSchema": {"type": "object", "properties": {"q": {"type": "string", "description": "Words of the title."}}}}"#,
    ]),
    yields_to: &["unit-missing", "time-format-missing", "id-unsourced", "choices-unexplained"],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    tool.each_field(|path, shape| {
        let about = shape.text("description").filter(|_| shape.get("enum").is_none())?;
        let lists_values =
            tool.ruleset > Ruleset::V1 && about.contains(':') && about.contains(" or ");
        (is_filler(about, path) && !lists_values)
            .then(|| format!("`{path}` is described as {}", quoted(about)))
    })
}

fn is_filler(about: &str, path: &str) -> bool {
    // A long text is never all filler, and most are long.
    if about.len() > 160 || !about.is_ascii() {
        return false;
    }
    let (mut own, name_terms) = (words::terms(about), words::terms(path));
    let says_name = name_terms.iter().any(|term| own.contains(term));
    own.retain(|term| !name_terms.contains(term));
    wording::is_placeholder(about) && !says_name
        || path.rsplit('.').next() == Some(about)
        || (own.iter().all(|term| wording::is_generic(term)) && (!says_name || own.len() > 2))
}
