//! Asking the maintainer the open questions in the terminal.

use serde_json::{Map, Value, json};

use crate::analysis::suggest::answers::Answer;
use crate::base::Console;
use crate::base::text::inert;
use crate::suite::check::Question;
use crate::suite::path;
use crate::surface::Surface;

const STOP: &str = "q";

pub async fn ask(questions: &[&Question], surface: &Surface, console: &Console) -> Vec<Answer> {
    console.say(format!(
        "Each answer goes into a description word for word. Press Enter to skip one, or type {STOP} to stop."
    ));
    let mut answers = Vec::new();
    for (question, number) in questions.iter().zip(1..) {
        let [subject, asked, example] =
            [question.subject(), question.question.clone(), question.example()]
                .map(|it| inert(&it));
        console.say(format!("\n{number} of {}, {subject}: {asked}\n{example}", questions.len()));
        let mut texts = Map::new();
        for tool in question.tools() {
            let prompt = match question.parameter {
                Some(_) => "Answer:".into(),
                None => format!("When is {} the right tool?", inert(tool)),
            };
            match console.ask(&prompt).await {
                said if said == STOP => return answers,
                said => texts.extend((!said.is_empty()).then(|| (tool.clone(), said.into()))),
            }
        }
        if !texts.is_empty() {
            answers.push(complete(question, texts, surface, console).await);
        }
    }
    answers
}

async fn complete(
    question: &Question,
    texts: Map<String, Value>,
    surface: &Surface,
    console: &Console,
) -> Answer {
    let mut answer = Answer::to(question);
    let tool = &surface.tools[surface.positions()[&*question.tool]];
    let shape = question.parameter.as_ref().and_then(|at| path::declared(tool, at));
    let types = shape.map(|shape| shape.with_all_branches().types());
    let is_text = types.as_ref().is_none_or(|types| types.contains("string"));
    let value = |said: &str| {
        let parsed = serde_json::from_str(said).ok();
        parsed.filter(|it: &Value| !is_text || it.is_string()).unwrap_or(said.trim().into())
    };
    if types.is_some_and(|types| is_text || types.contains("integer")) {
        let listed =
            console.ask("Its only values, with commas between, if it has a fixed list:").await;
        let values =
            Vec::from_iter(listed.split(',').filter(|it| !it.trim().is_empty()).map(value));
        answer.schema = json!({"enum": values}).as_object().filter(|_| !values.is_empty()).cloned();
    }
    let correct = console.ask("What is right for that request? (optional)").await;
    answer.correct = if correct.is_empty() { Value::Null } else { value(&correct) };
    answer.answer =
        if question.parameter.is_some() { texts[&question.tool].clone() } else { texts.into() };
    answer
}
