//! Reading a checker's replies. What the schema or the matcher contradicts is left out.

use serde_json::Value;

use crate::base::document::{as_text, one_or_many};
use crate::base::text::clip;
use crate::suite::check::{Guess, Opinion, Ruling, SecondLook};
use crate::suite::{Answer, Expectation, Leeway, Matcher, path};

const LONGEST_TEXT: usize = 300;
const MOST_READINGS: usize = 4;
const MOST_GUESSES: usize = 12;

fn text_of(value: &Value) -> String {
    clip(value.as_str().unwrap_or_default(), LONGEST_TEXT)
}

/// Models also write "70%" and 0.7.
fn confidence(said: &Value) -> Option<f64> {
    let number: f64 = as_text(said).trim_end_matches('%').parse().ok()?;
    Some(if number < 1.0 { 100.0 * number } else { number }).filter(|it| (0.0..=100.0).contains(it))
}

/// `None` where it names a tool that is not declared.
pub fn opinion(reply: &Value, checker: &str, matcher: &Matcher) -> Option<Opinion> {
    let tool = match &reply["tool"] {
        Value::Null => None,
        name => Some(matcher.tool(name.as_str()?)?),
    };
    let arguments = reply["arguments"].as_object().cloned().unwrap_or_default();
    let guess = |said: &Value, parameter: Option<&str>, own: Value| Guess {
        parameter: parameter.map(String::from),
        readings: [own]
            .iter()
            .chain(one_or_many(&said["others"]))
            .take(MOST_READINGS)
            .cloned()
            .collect(),
        confidence: confidence(&said["sure"]),
        question: text_of(&said["question"]),
    };
    let choices = one_or_many(&reply["open_tools"]).map(|said| {
        let mut choice = guess(said, None, reply["tool"].clone());
        choice.readings.extend(said.get("others").filter(|it| it.is_null()).cloned());
        choice
    });
    let values = one_or_many(&reply["open_values"]).filter_map(|said| {
        let at = said["parameter"].as_str()?;
        Some(guess(said, Some(at), path::value_at(tool?, &arguments, at)))
    });
    let call = Answer {
        tool: tool.map(|tool| tool.name().into()),
        arguments: tool.filter(|tool| tool.takes_arguments()).map(|_| arguments.clone()),
    };
    let guesses =
        choices.chain(values).take(MOST_GUESSES).filter_map(|it| it.vetted(&call, matcher));
    let (doubts, guesses) = guesses.partition(Guess::is_only_a_doubt);
    let also = one_or_many(&reply["also"]).filter_map(Value::as_str);
    Some(Opinion {
        checker: checker.into(),
        also: also.filter(|name| matcher.declares(name)).map(String::from).collect(),
        guesses,
        doubts,
        fault: Some(text_of(&reply["fault"])).filter(|fault| !fault.is_empty()),
        second_look: None,
        call,
    })
}

/// `intended` is the letter under which the task's own answer was shown. A task is open only if
/// the checker says what the declarations leave out.
pub fn take_second_look(
    opinion: &mut Opinion,
    reply: &Value,
    intended: &str,
    expect: &Expectation,
    matcher: &Matcher,
) {
    let ruling = match &*text_of(&reply["ruling"]).to_lowercase() {
        "both" => Ruling::Both,
        "open" => {
            let guess = difference(&opinion.call, reply, expect, matcher);
            let is_named = guess.is_some();
            opinion.guesses.extend(guess);
            if is_named { Ruling::Open } else { Ruling::Intended }
        }
        letter if letter == intended => Ruling::Intended,
        "a" | "b" | "neither" => Ruling::NotIntended,
        _ => return,
    };
    let tool = expect.tool.as_deref().and_then(|name| matcher.tool(name));
    let free = one_or_many(&reply["free"]).filter_map(Value::as_str);
    let is_declared = |at: &&str| tool.is_some_and(|tool| path::declared(tool, at).is_some());
    let free = free.filter(|_| ruling == Ruling::Both).filter(is_declared);
    opinion.second_look =
        Some(SecondLook { ruling, free: free.map(path::without_positions).collect() });
}

fn difference(
    own: &Answer,
    reply: &Value,
    expect: &Expectation,
    matcher: &Matcher,
) -> Option<Guess> {
    let guess = |parameter, readings| {
        Guess { parameter, readings, confidence: None, question: text_of(&reply["question"]) }
            .vetted(own, matcher)
    };
    if !expect.accepts(own.tool.as_deref()) {
        return guess(None, vec![own.tool.clone().into(), expect.tool.clone().into()]);
    }
    let (tool, given) = (matcher.tool(own.tool.as_ref()?)?, own.arguments.as_ref()?);
    let wanted = expect.answers().find(|(name, _)| *name == Some(tool.name()))?.1?;
    let differing = matcher
        .mistakes(Leeway::of(expect), expect, tool.name(), given)?
        .into_iter()
        .map(|it| it.parameter);
    reply["parameter"].as_str().map(String::from).into_iter().chain(differing).find_map(|at| {
        let readings = [given, wanted].map(|arguments| path::value_at(tool, arguments, &at));
        guess(Some(at), readings.into())
    })
}
