//! Typed tasks, from the requests to which the maintainer gave the right answer.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::{Answer, Fault, Slip};
use crate::base::json_schema::Validator;
use crate::base::text;
use crate::suite::check::{Mark, Marks, Subject};
use crate::suite::{self, Expectation, Suite, Task, path};
use crate::surface::{Surface, Tool};

/// How a question shows the reading that leaves a value out, or calls no tool.
const NOTHING: &str = "nothing";

/// By subject, the position of the answer and the right value or tool.
type Rulings<'a> = IndexMap<&'a Subject<'a>, (usize, Value)>;

/// `surface` has the answers' changes.
pub fn tasks(suite: &Suite, surface: &Surface, answers: &[Answer]) -> Result<Vec<Task>, Fault> {
    let suite = suite.clone().with_doubts_as_guesses();
    let marks = Marks::of(&suite);
    let questions = marks.questions();
    let mut by_task = IndexMap::<_, Rulings>::new();
    for (index, answer) in answers.iter().enumerate().filter(|(_, it)| !it.correct.is_null()) {
        let found = questions.iter().find(|(_, question)| {
            question.parameter == answer.parameter
                && question.tools().count() == answer.tools().count()
                && question.tools().all(|tool| answer.tools().any(|named| named == tool))
        });
        let (subject, question) = found.ok_or_else(|| {
            let cause = "`correct` is given, but the report asks no such question".into();
            Fault::of(
                index,
                ("correct", cause, "remove `correct`, or answer this report's form".into()),
            )
        })?;
        let is_nothing = answer.correct == NOTHING && question.readings.contains(&Value::Null);
        let correct = if is_nothing { Value::Null } else { answer.correct.clone() };
        by_task.entry(&question.tasks[0]).or_default().insert(*subject, (index, correct));
    }
    let ruled = marks.unsettled.values().filter_map(|it| Some((it, by_task.get(&it.task.id)?)));
    ruled.map(|(mark, rulings)| typed(mark, rulings, surface)).collect()
}

/// What is still unanswered is left free, so the task holds only what a person said or was settled.
fn typed(mark: &Mark, rulings: &Rulings, surface: &Surface) -> Result<Task, Fault> {
    let (mut expect, positions) = (mark.task.expect.clone(), surface.positions());
    let chosen = rulings.iter().filter(|(subject, _)| subject.is_choice());
    for (_, (index, correct)) in chosen.clone() {
        let tool = correct.as_str().filter(|name| positions.contains_key(name));
        if tool.is_none() && !correct.is_null() {
            let name = crate::base::document::as_text(correct);
            let fix = text::suggest(&name, positions.keys().copied());
            return Err(Fault::of(
                *index,
                ("correct", format!("`{}` is not a tool", text::clip(&name, 80)), fix),
            ));
        }
        if tool != expect.tool.as_deref() {
            expect = Expectation { tool: tool.map(String::from), ..Expectation::default() };
        }
    }
    for (subject, guess) in &mark.subjects {
        match (subject, rulings.get(subject)) {
            (Subject::Choice(tool, other), _) if chosen.clone().next().is_none() => {
                let rival = [Some(*tool), *other].into_iter().find(|tool| !expect.accepts(*tool));
                let rival = rival
                    .map(|tool| suite::Answer { tool: tool.map(String::from), arguments: None });
                expect.or.extend(rival);
            }
            (Subject::Parameter(name, at), ruling) if expect.tool.as_deref() == Some(name) => {
                let Some((index, correct)) = ruling else {
                    expect.free.push(at.clone());
                    continue;
                };
                let (tool, place) =
                    (&surface.tools[positions[name]], guess.parameter.as_ref().unwrap_or(at));
                let given = expect.arguments.take().unwrap_or_default();
                let given = with_correct(tool, &given, place, correct)
                    .map_err(|it| Fault::of(*index, it))?;
                expect.arguments = Some(given);
                expect.free.retain(|free| free != at);
                expect.or.retain(|other| other.arguments.is_none());
            }
            _ => {}
        }
    }
    let (id, request) = (format!("answered-{}", mark.task.id), mark.task.request.clone());
    Ok(Task { id, request, expect, ..Task::default() })
}

fn with_correct(
    tool: &Tool,
    given: &Map<String, Value>,
    at: &str,
    correct: &Value,
) -> Result<Map<String, Value>, Slip> {
    let slip = |cause| {
        ("correct", cause, "give the value as the tool takes it, in quotes if it is text".into())
    };
    let lacking = || slip(format!("the task's call has no place `{}`", text::clip(at, 80)));
    let changed = path::with_value(tool, given, at, correct).ok_or_else(lacking)?;
    // Its other values may be guesses that the new schema refuses.
    let mut schema = tool.input_schema().clone();
    schema.as_object_mut().map(|schema| schema.shift_remove("required"));
    let own = Value::from_iter(
        changed.clone().into_iter().filter(|(key, it)| given.get(key) != Some(it)),
    );
    match Validator::new(&schema).map(|validator| validator.check(&own)) {
        Ok(Err(violation)) => {
            Err(slip(format!("the schema does not allow `correct`: {violation}")))
        }
        _ => Ok(changed),
    }
}
