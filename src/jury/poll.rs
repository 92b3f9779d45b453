//! Polling a language model: one task a request.

use futures_util::{StreamExt, stream};
use indicatif::ProgressBar;

use super::hearing::Hearing;
use super::judge::Testimony;
use super::{Ballot, integrity};
use crate::console::Console;
use crate::model::dialect::Adapted;
use crate::model::{Client, Failure, Prepared, Prompt, ToolSpec};

pub const INSTRUCTIONS: &str = "You are an assistant with tools. If one of them does what the user asks, \
    call it now, once, with the values that the user gave. If none does, or the user left out a value \
    that it requires, say so briefly and call nothing.";

pub fn prompt(tools: Vec<ToolSpec>) -> Prompt {
    Prompt { system: INSTRUCTIONS.into(), examples: &[], tools }
}

/// One prompt for each placing. Names are adapted over the whole surface, so a tool has one alias in all.
pub fn prepare(client: &Client, hearing: &Hearing) -> (Adapted, Vec<Prepared>) {
    let adapted = client.connection.adapt(&hearing.specs);
    let prompts = hearing.placings.iter().map(|placing| {
        let tools = placing.tools.iter().map(|tool| adapted.tools[*tool].clone()).collect();
        client.prepare(prompt(tools))
    });
    let prompts = prompts.collect();
    (adapted, prompts)
}

pub async fn ask(
    judge: &str,
    client: &Client,
    hearing: &Hearing<'_>,
    bar: &ProgressBar,
    console: &Console,
) -> Testimony {
    let (adapted, prompts) = prepare(client, hearing);
    let ask_one = async |asking @ (placing, task, repeat): (usize, usize, u32)| {
        let answer = client.ask(&prompts[placing], &hearing.tasks[task].request, repeat).await;
        bar.inc(1);
        (asking, answer)
    };
    let askings = hearing
        .askings()
        .map(|(placing, task, repeat)| (&prompts[placing], &*hearing.tasks[task].request, repeat));
    let mut answers: Vec<_> = match client.ask_in_batches(&Vec::from_iter(askings), console).await {
        Some(answers) => hearing.askings().zip(answers).collect(),
        None => {
            stream::iter(hearing.askings())
                .map(ask_one)
                .buffer_unordered(client.width())
                .collect()
                .await
        }
    };
    answers.sort_by_key(|((_, task, repeat), _)| (*task, *repeat));

    let replies = answers.iter().filter_map(|((placing, ..), answer)| {
        Some((&prompts[*placing], &answer.as_ref().ok()?.reply))
    });
    let suspicion = integrity::Suspicion::of(replies);
    let mut testimony = Testimony::default();
    for ((placing, task, repeat), mut answer) in answers {
        let (prompt, task) = (&prompts[placing], &hearing.tasks[task]);
        if let Some(doubt) =
            answer.as_ref().ok().and_then(|answer| suspicion.doubt(prompt, &answer.reply))
        {
            client.forget(prompt, &task.request, repeat);
            answer = Err(Failure::new(doubt));
        }
        if let Ok(answer) = &mut answer {
            answer.reply.calls.iter_mut().for_each(|call| adapted.restore(call));
            testimony.served_models.extend(answer.reply.served_model.take());
            testimony.settings = Some(answer.reply.settings.clone());
        }
        let mut ballot = Ballot::blank(judge, task, repeat);
        ballot.cached = answer.as_ref().is_ok_and(|answer| answer.is_cached);
        testimony.ballots.push(ballot.answer(
            &answer.map(|answer| answer.reply),
            task,
            &hearing.matcher,
        ));
    }
    Testimony { adaptations: adapted.adaptations, ..testimony }
}
