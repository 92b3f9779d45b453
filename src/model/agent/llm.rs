//! The `llm` command.

use serde_json::Value;

use super::{Invocation, Preset, Question, Refusal, usage};
use crate::base::document::items;
use crate::model::{Ending, Reply};

pub static PRESET: Preset =
    Preset { provider: "llm", program: "llm", usual_model: "", check: || Ok(()), invocation, read };

fn invocation(question: &Question) -> std::io::Result<Invocation> {
    let mut invocation = Invocation::of("prompt --no-log --json --no-stream --sf", "");
    let system = question.save("system.txt", &question.system)?;
    invocation.arguments.extend([system, format!("--model={}", question.model)]);
    Ok(Invocation { input: question.message.into(), ..invocation })
}

fn read(events: &[Value]) -> Result<Reply, Refusal> {
    let answer = events.first().and_then(|all| all.get(0)).ok_or_else(Refusal::default)?;
    let served = answer["resolved_model"].as_str().or(answer["response_json"]["model"].as_str());
    Ok(Reply {
        text: answer["response"].as_str().unwrap_or_default().into(),
        // It was given no tools, so the model made any call up.
        ending: if items(&answer["tool_calls"]).len() > 0 {
            Ending::BadCall
        } else {
            Ending::Finished
        },
        usage: usage([&answer["input_tokens"]], &answer["output_tokens"]),
        served_model: served.map(Into::into),
        ..Reply::default()
    })
}
