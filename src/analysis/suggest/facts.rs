//! What a rewrite may rest on, and the check that it rests on nothing else.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::Value;

use crate::base::Shape;
use crate::base::text::{self, Pattern, words};
use crate::report::suggestion::Claim;
use crate::surface::{Surface, wording};

const MOST_SENTENCES: usize = 12;
const MOST_PARAMETERS: usize = 16;
/// Words that promise something. A rewrite may keep one, and not bring one in.
const GUARANTEES: &str = "accurate always atomic best encrypted ensure every fast faster fastest free \
    guarantee idempotent immediately instant instantly irreversible never permanent permanently \
    recoverable reliable reversible safe secure undo undone unlimited";

pub struct Fact {
    pub text: String,
    /// Into the surface.
    pointer: String,
}

/// A reply whose every sentence is supported.
#[derive(Debug)]
pub struct Draft {
    /// The new text of the tool, under `None`, and of parameters.
    pub texts: IndexMap<Option<String>, String>,
    pub claims: Vec<Claim>,
}

/// What the tool at `index` declares, and what its neighbours are for.
pub fn gather(surface: &Surface, index: usize, neighbours: &[usize]) -> Vec<Fact> {
    let tool = &surface.tools[index];
    let mut facts = Vec::new();
    let mut state = |index: usize, within: &str, text: String| {
        let pointer = format!("/tools/{index}{within}");
        facts.push(Fact { text: text::clip(&text, 400), pointer });
    };
    let spoken = wording::spoken(tool.label()).join(" ");
    state(index, "/name", format!("The tool is named {}: {spoken}.", tool.name()));
    for sentence in wording::sentences(tool.description()).take(MOST_SENTENCES) {
        state(index, "/description", format!("{sentence}."));
    }
    let root = Shape::of(tool.input_schema()).with_all_branches();
    for (name, shape) in root.properties().into_iter().take(MOST_PARAMETERS) {
        let shape = shape.with_all_branches();
        let need = if root.required().contains(name) { "required" } else { "optional" };
        let limits = ["enum", "format", "minimum", "maximum", "default"].into_iter();
        let limits: String =
            limits.filter_map(|key| Some(format!(", {key} {}", shape.get(key)?))).collect();
        let (types, about) =
            (text::list(shape.types()), shape.text("description").unwrap_or_default());
        let fact = format!("It takes {name} ({need} {types}{limits}). {about}");
        state(index, &format!("/inputSchema{}", shape.pointer()), fact);
    }
    let results = Shape::of(&tool.json["outputSchema"]).with_all_branches().properties();
    if !results.is_empty() {
        state(index, "/outputSchema", format!("It returns {}.", text::list(results.keys())));
    }
    for (hint, meaning) in
        [("readOnlyHint", "It only reads."), ("destructiveHint", "It may destroy data.")]
    {
        if tool.json["annotations"][hint] == Value::Bool(true) {
            state(index, &format!("/annotations/{hint}"), meaning.into());
        }
    }
    for &other in neighbours {
        let rival = &surface.tools[other];
        let about = text::clip(rival.description(), 200);
        state(other, "", format!("Another tool, {}: {about}", rival.name()));
    }
    facts
}

/// Each line is prose, or `NAME: prose` for one of `parameters`, with the numbers of its facts in brackets.
pub fn bind(reply: &str, facts: &[Fact], parameters: &[&str]) -> Result<Draft, String> {
    let mut draft = Draft { texts: IndexMap::new(), claims: Vec::new() };
    for line in reply.lines().map(|line| line.trim_start_matches(['-', '*', ' '])) {
        let labelled = line.split_once(": ").map(|(name, rest)| (name.trim_matches('`'), rest));
        let labelled = labelled.filter(|(name, _)| parameters.contains(name));
        for (sentence, numbers) in cited_sentences(labelled.map_or(line, |(_, rest)| rest))? {
            let cited = numbers.iter().map(|number| facts.get(number.wrapping_sub(1)));
            let cited: Vec<_> =
                cited.collect::<Option<_>>().ok_or("it cited a fact that was not given")?;
            check_support(&sentence, &cited)?;
            let text = draft.texts.entry(labelled.map(|(name, _)| name.into())).or_default();
            *text = format!("{text} {sentence}").trim().into();
            let mut supports = Vec::from_iter(cited.iter().map(|fact| fact.pointer.clone()));
            supports.dedup();
            draft.claims.push(Claim { sentence, supports });
        }
    }
    if draft.texts.contains_key(&None) { Ok(draft) } else { Err("it wrote no description".into()) }
}

fn cited_sentences(line: &str) -> Result<Vec<(String, Vec<usize>)>, String> {
    static CITATION: Pattern = Pattern::new(r"(?:\s*\[\d+(?:\s*,\s*\d+)*\])+\.?");
    let (mut rest, mut sentences) = (line, Vec::new());
    while let Some(citation) = CITATION.find(rest) {
        let (sentence, after) = rest.split_once(citation).unwrap_or_default();
        let numbers =
            citation.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
        let stop = if sentence.ends_with(['.', '!', '?', '。']) { "" } else { "." };
        sentences.push((format!("{}{stop}", sentence.trim()), numbers.collect()));
        rest = after;
    }
    if rest.contains(char::is_alphanumeric) {
        return Err(format!("\"{}\" cites no fact", text::clip(rest, 80)));
    }
    Ok(sentences)
}

fn check_support(sentence: &str, cited: &[&Fact]) -> Result<(), String> {
    let source = Vec::from_iter(cited.iter().map(|fact| fact.text.to_lowercase())).join("\n");
    let known: HashSet<_> = cited.iter().flat_map(|fact| words::terms(&fact.text)).collect();
    let refusal = |what: &str, word: &str| {
        Err(format!("it brought in the {what} `{}`", text::clip(word, 80)))
    };
    for token in sentence.split(|c: char| c.is_whitespace() || c > '\u{2e80}') {
        let bare = token.trim_matches(|c: char| !c.is_alphanumeric());
        if bare.is_empty() || words::whole_matches(&source, &bare.to_lowercase()).next().is_some() {
            continue;
        }
        if bare.contains(char::is_numeric) || words::is_among(&bare.to_lowercase(), NUMBERS) {
            return refusal("number", bare);
        }
        let has_inner_capital = bare.chars().skip(1).any(char::is_uppercase)
            && !known.contains(&words::stem(&bare.to_lowercase()));
        let is_code = token.contains('`')
            || token.starts_with(['"', '\''])
            || bare.contains(['_', '.', '@', '=']);
        if has_inner_capital || (is_code && !matches!(bare, "e.g" | "i.e")) {
            return refusal("identifier", bare);
        }
    }
    let (promises, terms) = (words::terms(GUARANTEES), words::content(sentence));
    let is_new_promise = |word: &&String| {
        promises.contains(&words::stem(word)) && !known.contains(&words::stem(word))
    };
    if let Some(promise) = terms.iter().find(is_new_promise) {
        return refusal("guarantee", promise);
    }
    if !terms.iter().any(|word| known.contains(&words::stem(word))) {
        let sentence = text::clip(sentence, 80);
        return Err(format!("\"{sentence}\" shares no word with the facts that it cites"));
    }
    Ok(())
}

const NUMBERS: &str =
    "two three four five six seven eight nine ten twenty thirty fifty hundred thousand million";

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn bound(reply: &str) -> Result<Draft, String> {
        let weeks = json!({"type": "integer", "maximum": 4});
        let tools = json!([{"name": "renew_loan", "description": "Moves the due date.", "inputSchema": {"properties": {"weeks": weeks}}},
            {"name": "pay_fine", "description": "Settles what is owed."}]);
        bind(reply, &gather(&Surface::for_test(tools), 0, &[1]), &["weeks"])
    }

    #[test]
    fn each_sentence_points_at_what_supports_it() {
        let draft = bound("Renews a loan, so that it is due later [1][2]. If money is owed, use pay_fine. [4]\nweeks: At most 4 weeks. [3]").unwrap();
        assert_eq!(
            draft.texts[&None],
            "Renews a loan, so that it is due later. If money is owed, use pay_fine."
        );
        assert_eq!(draft.texts[&Some("weeks".into())], "At most 4 weeks.");
        let supports: Vec<_> = draft.claims.iter().map(|claim| claim.supports.join(" ")).collect();
        assert_eq!(
            supports,
            [
                "/tools/0/name /tools/0/description",
                "/tools/1",
                "/tools/0/inputSchema/properties/weeks"
            ]
        );
    }

    #[test]
    fn anything_new_rejects_the_whole() {
        for (reply, reason) in [
            ("Moves the due date by 14 days. [2]", "number `14`"),
            ("Moves the due date by up to 4 weeks. [2]", "number `4`"),
            ("Moves the due date by two weeks. [2][3]", "number `two`"),
            ("Moves the due date of loan_id. [2]", "identifier `loan_id`"),
            ("Moves the dueAt date. [2]", "identifier `dueAt`"),
            ("Safely moves the due date. [2]", "guarantee `safely`"),
            ("Moves the due date. [2] It sends a letter.", "cites no fact"),
            ("Sends a letter. [2]", "shares no word"),
            ("Moves the due date. [0]", "not given"),
            ("", "no description"),
        ] {
            assert!(bound(reply).unwrap_err().contains(reason), "{reply}: {:?}", bound(reply));
        }
    }
}
