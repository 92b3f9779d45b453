//! Replies that the agent's owner hands in.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Terms;
use super::reply::Reply;
use crate::base::document::as_text;
use crate::base::{Document, Error, Result, text};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Transcript {
    case: Value,
    #[serde(default)]
    wording: usize,
    #[serde(default)]
    also_via: bool,
    input: Option<String>,
    output: Option<Value>,
    error: Option<String>,
    latency_ms: Option<f64>,
    confidence: Option<f64>,
    model: Option<String>,
    cost_usd: Option<f64>,
    tokens: Option<f64>,
    tools: Option<Vec<String>>,
}

/// What to send, in the form in which it is handed back.
pub fn blanks(terms: &Terms) -> Vec<Value> {
    let blank = |it: super::terms::Turn| json!({"case": terms.cases[it.case].id, "wording": it.wording, "also_via": it.is_by_second_route, "input": it.input});
    terms.turns().into_iter().map(blank).collect()
}

/// One reply for each turn of the terms.
pub fn read(path: &Path, terms: &Terms) -> Result<Vec<Reply>> {
    let explained = |error: Error| {
        error.fix("`tooljury pact record --help` shows the form").about(path.display())
    };
    replies(&Document::read(path)?, terms).map_err(explained)
}

fn replies(document: &Document, terms: &Terms) -> Result<Vec<Reply>> {
    let transcripts: Vec<Transcript> =
        if document.value.is_array() { document.typed()? } else { vec![document.typed()?] };
    let turns = terms.turns();
    let mut replies = vec![None; turns.len()];
    for (index, it) in transcripts.into_iter().enumerate() {
        let (id, flaw) =
            (as_text(&it.case), |cause: String| document.error_at(&format!("/{index}"), cause));
        let Some(case) = terms.cases.iter().position(|case| case.id == id) else {
            let hint = text::suggest(&id, terms.cases.iter().map(|case| &*case.id));
            return Err(flaw(format!("the pact has no case `{}`; {hint}", text::clip(&id, 60))));
        };
        let is_free = |at: &usize| {
            let turn = &turns[*at];
            replies[*at].is_none()
                && (turn.case, turn.wording, turn.is_by_second_route)
                    == (case, it.wording, it.also_via)
        };
        let at = (0..turns.len())
            .find(is_free)
            .ok_or_else(|| flaw(format!("the pact asks for no further such reply to `{id}`")))?;
        if it.input.as_ref().is_some_and(|input| input.trim() != turns[at].input.trim()) {
            return Err(flaw(format!("this is not the input that the pact has for `{id}`")));
        }
        replies[at] = Some(it.reply().map_err(|cause| flaw(cause.into()))?);
    }
    let whole = |(reply, turn): (Option<_>, &super::terms::Turn)| {
        reply.ok_or_else(|| {
            Error::input(format!(
                "lacks a reply to `{}` (wording {}); give one with an `error` if there was none",
                terms.cases[turn.case].id, turn.wording
            ))
        })
    };
    replies.into_iter().zip(&turns).map(whole).collect()
}

impl Transcript {
    fn reply(self) -> Result<Reply, &'static str> {
        let Self { output, error, latency_ms, confidence, model, cost_usd, tokens, tools, .. } =
            self;
        if [latency_ms, confidence, cost_usd, tokens].into_iter().flatten().any(|it| it < 0.0)
            || confidence > Some(1.0)
        {
            return Err("no figure is negative, and `confidence` is from 0 to 1");
        }
        let notes = json!({"confidence": confidence, "model": model, "cost_usd": cost_usd, "tokens": tokens, "tools": tools});
        let reply = match (output, error) {
            (Some(output), None) => Reply::new(&as_text(&output), &[&notes]),
            (None, Some(error)) => Reply::failed(text::clip(&error, 300)),
            _ => return Err("a transcript has either an `output` or an `error`"),
        };
        Ok(Reply { latency_ms, ..reply })
    }
}
