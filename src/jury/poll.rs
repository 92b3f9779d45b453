//! Polling a language model: one task a request, with the tools in the provider's own tool field.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use indicatif::ProgressBar;
use serde_json::json;

use super::Ballot;
use super::judge::Testimony;
use super::matching::Matcher;
use crate::model::{Client, Prompt, ToolSpec};
use crate::suite::{Suite, Task};
use crate::surface::Tool;

pub const INSTRUCTIONS: &str = "You are an assistant with tools. If one of them does what the user asks, \
    call it now, once, with the values that the user gave. If none does, or the user left out a value \
    that it requires, say so briefly and call nothing.";

pub async fn ask(
    judge: &str,
    client: &Client,
    suite: &Suite,
    matcher: &Matcher<'_>,
    bar: &ProgressBar,
) -> Testimony {
    let tools: Arc<[ToolSpec]> = matcher.tools().map(offer).collect();
    let ask_one = async |(index, task): (usize, &Task)| {
        let prompt = Prompt {
            system: INSTRUCTIONS,
            examples: &[],
            user: task.request.clone(),
            tools: tools.clone(),
        };
        let reply = client.ask(&prompt).await;
        bar.inc(1);
        let ballot = Ballot::blank(judge, task, 0).answer(&reply, task, matcher);
        (index, ballot, reply.ok().and_then(|reply| reply.served_model))
    };
    let asked = stream::iter(suite.tasks.iter().enumerate()).map(ask_one);
    let mut answers: Vec<_> = asked.buffer_unordered(client.connection.concurrency).collect().await;
    answers.sort_by_key(|(index, ..)| *index);
    let served_models: BTreeSet<_> =
        answers.iter().filter_map(|(.., served)| served.clone()).collect();
    Testimony { ballots: answers.into_iter().map(|(_, ballot, _)| ballot).collect(), served_models }
}

fn offer(tool: &Tool) -> ToolSpec {
    let declared = Some(tool.input_schema()).filter(|schema| schema.is_object()).cloned();
    ToolSpec {
        name: tool.name().into(),
        description: tool.prose(),
        parameters: declared.unwrap_or_else(|| json!({"type": "object", "properties": {}})),
    }
}
