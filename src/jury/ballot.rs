//! One judge's answer to one task, and how a model's reply becomes one.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::leaked_call;
use crate::base::{digest, document, text};
use crate::model::{Call, Ending, Failure, Reply, Usage};
use crate::suite::{MatchRules, Matcher, Task};
use crate::surface::client::ClientView;

const KEPT_TEXT: usize = 400;
pub(super) const KEPT_FURTHER_CALLS: usize = 16;
/// Arguments sit a few levels down in a report, which has to stay readable.
const MAX_ARGUMENT_DEPTH: usize = 64;

/// One judge's answer to one task.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Ballot {
    /// The judge's id.
    pub judge: String,
    /// The task's id.
    pub task: String,
    /// Which asking of this task it is, counted from 0.
    pub repeat: u32,
    /// Whether the judge gave an answer that can be read.
    pub status: Status,
    /// The declared name of the tool that was called. Null when none was, or the status is not `answered`.
    pub tool: Option<String>,
    /// The arguments of the call. Null when there is no call, or the judge cannot fill them in.
    pub arguments: Option<Map<String, Value>>,
    /// How the answer compares with the task's expectation.
    pub outcome: Outcome,
    /// Why the ballot is malformed or missing, or what is wrong with its arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The start of what the judge said besides calling.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Calls after the first. Under rubric 2.0, one that may change something makes the ballot `unwanted`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub further_calls: Vec<FurtherCall>,
    /// In a task of several turns, the look-ups and steps before the call in `tool`. Each was given its canned result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_calls: Vec<FurtherCall>,
    /// Under a client that defers tools, what the judge searched for and was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub searches: Vec<Searched>,
    /// The tools that an embedded judge found for a natural request under rubric 2.0: at most five, the best first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ranked: Option<Vec<String>>,
    /// The tokens that the answer took, where the provider says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// Whether the reply came from the scanner's cache.
    #[serde(default)]
    pub cached: bool,
}

/// One use of a client's tool search.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Searched {
    /// As the judge wrote it.
    pub query: String,
    /// The tools that it loaded, the best first.
    pub found: Vec<String>,
}

/// A call besides the one in a ballot's `tool`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FurtherCall {
    /// The name that was called, declared or not.
    pub tool: String,
    /// Its arguments, or null when they cannot be read.
    pub arguments: Option<Map<String, Value>>,
}

/// Whether a judge gave an answer that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// A call to a declared tool, or text without a call.
    Answered,
    /// The model's own mistake: a made-up tool, unreadable arguments, an unclosed reasoning block.
    Malformed,
    /// No answer arrived, through no fault of the surface.
    Missing,
}

/// How an answer compares with the task's expectation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The expected tool, with right arguments where the judge gives any; or rightly no call.
    Right,
    /// The expected tool, with arguments that are invalid or wrong.
    WrongArguments,
    /// Another tool than the expected one.
    WrongTool,
    /// No call, where one was expected.
    Declined,
    /// A call where none was expected, or a further call that may change something.
    Unwanted,
    /// A malformed ballot, which is wrong whatever the task.
    Malformed,
    /// A missing ballot.
    Unscored,
}

impl Outcome {
    /// Whether the tool was an accepted one, whatever its arguments.
    pub fn is_right_choice(self) -> bool {
        matches!(self, Self::Right | Self::WrongArguments)
    }

    pub fn is_mistake(self) -> bool {
        !matches!(self, Self::Right | Self::Unscored)
    }
}

/// SHA-256 of what the ballots say, whatever their order and whatever else is noted on them.
pub fn ballots_hash(ballots: &[Ballot], tasks: &[Task], rules: MatchRules) -> String {
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Row<A, B, C, D, E> {
        One(A),
        Several(B),
        Ranked(C),
        Turns(D),
        Searches(E),
    }
    let strict = tasks.iter().filter(|task| task.has_turns() || !task.forbid.is_empty());
    let strict: HashSet<_> = strict.map(|task| &task.id).collect();
    let mut sorted = Vec::from_iter(ballots);
    sorted.sort_by_key(|ballot| (&ballot.judge, &ballot.task, ballot.repeat));
    let rows = sorted.into_iter().map(|it| {
        let Ballot { judge, task, repeat, status, tool, arguments, ranked, .. } = it;
        let (further, earlier) = (&it.further_calls, &it.earlier_calls);
        if let searches @ [_, ..] = &it.searches[..] {
            Row::Searches((
                judge, task, repeat, status, tool, arguments, further, ranked, earlier, searches,
            ))
        } else if !earlier.is_empty() {
            Row::Turns((judge, task, repeat, status, tool, arguments, further, ranked, earlier))
        } else if ranked.is_some() {
            Row::Ranked((judge, task, repeat, status, tool, arguments, further, ranked))
        } else if !further.is_empty() && (rules == MatchRules::V2 || strict.contains(task)) {
            Row::Several((judge, task, repeat, status, tool, arguments, further))
        } else {
            Row::One((judge, task, repeat, status, tool, arguments))
        }
    });
    digest::of_json(&Vec::from_iter(rows))
}

impl Ballot {
    /// What it chose, for telling whether two ballots agree. `None` when it is missing.
    pub fn choice(&self) -> Option<&str> {
        match self.status {
            Status::Answered => Some(self.tool.as_deref().unwrap_or("(no call)")),
            Status::Malformed => Some("(malformed)"),
            Status::Missing => None,
        }
    }

    /// Whether a search found a tool that the task accepts.
    pub fn has_found(&self, task: &Task) -> bool {
        self.ranked.iter().flatten().any(|tool| task.expect.accepts(Some(tool)))
    }

    /// Whether the client showed the judge this tool, at once or after a search.
    pub fn has_seen(&self, tool: &str, view: &ClientView) -> bool {
        let is_found = || self.searches.iter().flat_map(|it| &it.found).any(|found| found == tool);
        view.position(tool).is_some_and(|at| !view.tools[at].is_deferred || is_found())
    }

    /// Whether it was shown an accepted tool or, in a task of several steps, all of them.
    pub fn has_seen_answer(&self, task: &Task, view: &ClientView) -> bool {
        let mut seen =
            task.expect.answers().filter_map(|(tool, _)| Some(self.has_seen(tool?, view)));
        if task.expect.steps.is_empty() { seen.any(|it| it) } else { seen.all(|it| it) }
    }

    /// An answer that calls nothing, still to be filled in and judged.
    pub fn blank(judge: &str, task: &Task, repeat: u32) -> Self {
        Self {
            judge: judge.into(),
            task: task.id.clone(),
            repeat,
            status: Status::Answered,
            tool: None,
            arguments: None,
            outcome: Outcome::Unscored,
            reason: None,
            text: None,
            further_calls: Vec::new(),
            earlier_calls: Vec::new(),
            searches: Vec::new(),
            ranked: None,
            usage: None,
            cached: false,
        }
    }

    /// Fills the ballot in from a reply, by the table in SPEC.md.
    pub fn answer(
        mut self,
        reply: &Result<Reply, Failure>,
        fills_arguments: bool,
        task: &Task,
        matcher: &Matcher,
    ) -> Self {
        let read = match reply {
            Ok(reply) => self.read(reply, matcher).map_err(|reason| (Status::Malformed, reason)),
            Err(failure) => Err((Status::Missing, failure.reason.clone())),
        };
        if let Err((status, reason)) = read {
            (self.status, self.reason) = (status, Some(reason));
        }
        self.arguments.take_if(|_| !fills_arguments);
        let (outcome, wrong_argument) = self.outcome_under(task, matcher);
        Self { outcome, reason: self.reason.or(wrong_argument), ..self }
    }

    fn read(&mut self, reply: &Reply, matcher: &Matcher) -> Result<(), String> {
        self.usage = self.usage.into_iter().chain(reply.usage).reduce(|a, b| a + b);
        self.ranked = reply.ranked.clone();
        let said = reply.visible_text();
        self.text = Some(text::clip(said.unwrap_or(&reply.text), KEPT_TEXT))
            .filter(|text| !text.is_empty());
        if reply.ending == Ending::BadCall {
            return Err("the model's reply could not be read as a call".into());
        }
        let Some((first, further)) = reply.calls.split_first() else {
            return match said {
                None => Err("a reasoning block never closed".into()),
                Some(said) if leaked_call::is_in(said, matcher) => {
                    Err("the model wrote a call as text".into())
                }
                Some(said)
                    if reply.ending != Ending::Refused && !said.contains(char::is_alphabetic) =>
                {
                    Err("the reply holds no word".into())
                }
                Some(_) => Ok(()),
            };
        };
        let recorded = |call: &Call| FurtherCall {
            tool: text::clip(&call.name, KEPT_TEXT),
            arguments: arguments_of(call),
        };
        self.further_calls = further.iter().take(KEPT_FURTHER_CALLS).map(recorded).collect();
        let name = text::clip(&first.name, 80);
        if !matcher.declares(&first.name) {
            return Err(format!("`{name}` is not a declared tool"));
        }
        let unreadable = || format!("the arguments for `{name}` are not a JSON object");
        self.arguments = Some(arguments_of(first).ok_or_else(unreadable)?);
        self.tool = Some(first.name.clone());
        Ok(())
    }
}

pub(super) fn arguments_of(call: &Call) -> Option<Map<String, Value>> {
    call.parsed_arguments().filter(|arguments| {
        arguments.values().all(|value| document::depth(value) < MAX_ARGUMENT_DEPTH)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::surface::Surface;
    use serde_json::json;

    /// The status, and the outcomes on a call task and on a no-call task.
    fn cast(reply: Result<Reply, Failure>) -> (Status, Outcome, Outcome) {
        let surface =
            Surface::for_test(json!([{"name": "count", "inputSchema": {"properties": {"n": {}}}}]));
        let on = |expect: Value| {
            let task = serde_json::from_value(json!({"id": "t", "request": "r", "expect": expect}))
                .unwrap();
            Ballot::blank("j", &task, 0).answer(
                &reply,
                true,
                &task,
                &Matcher::new(&surface, MatchRules::V1),
            )
        };
        let ballot = on(json!({"tool": "count", "arguments": {"n": 1}}));
        (ballot.status, ballot.outcome, on(json!({"tool": null})).outcome)
    }

    fn calling(calls: &[(&str, Value)]) -> Result<Reply, Failure> {
        let calls = calls
            .iter()
            .map(|(name, arguments)| Call { name: name.to_string(), arguments: arguments.clone() });
        Ok(Reply { calls: calls.collect(), ..Reply::default() })
    }

    fn saying(text: &str) -> Result<Reply, Failure> {
        Ok(Reply { text: text.into(), ..Reply::default() })
    }

    #[test]
    fn the_first_call_is_judged_however_its_arguments_are_sent() {
        let right = (Status::Answered, Outcome::Right, Outcome::Unwanted);
        assert_eq!(cast(calling(&[("count", json!({"n": 1}))])), right);
        assert_eq!(cast(calling(&[("count", json!("{\"n\":1}")), ("other", json!("{"))])), right);
        assert_eq!(cast(calling(&[("count", json!(""))])).1, Outcome::WrongArguments);
    }

    #[test]
    fn under_rubric_2_a_further_call_may_only_read() {
        let hinted =
            |name: &str, reads: bool| json!({"name": name, "annotations": {"readOnlyHint": reads}});
        let tools = json!([{"name": "print"}, {"name": "get_log"}, {"name": "get_or_create_log"},
            {"name": "erase"}, hinted("peek", true), hinted("get_coupon", false)]);
        let surface = Surface::for_test(tools);
        let task = json!({"id": "t", "request": "r", "expect": {"tool": "print"}});
        let task = serde_json::from_value(task).unwrap();
        let cast = |further: &[&str], rules| {
            let calls = Vec::from_iter(["print"].iter().chain(further).map(|it| (*it, json!({}))));
            Ballot::blank("j", &task, 0).answer(
                &calling(&calls),
                true,
                &task,
                &Matcher::new(&surface, rules),
            )
        };
        assert_eq!(cast(&["get_log", "peek"], MatchRules::V2).outcome, Outcome::Right);
        let hidden = [&["peek"; 20][..], &["erase"]].concat();
        for further in [
            &["erase"][..],
            &["print"],
            &["get_coupon"],
            &["get_or_create_log"],
            &["made_up"],
            &hidden,
        ] {
            assert_eq!(cast(further, MatchRules::V2).outcome, Outcome::Unwanted, "{further:?}");
            assert_eq!(cast(further, MatchRules::V1).outcome, Outcome::Right);
        }
        let hash = |further, rules| ballots_hash(&[cast(further, rules)], &[], rules);
        assert_ne!(hash(&["peek"], MatchRules::V2), hash(&["erase"], MatchRules::V2));
        assert_eq!(hash(&["peek"], MatchRules::V1), hash(&[], MatchRules::V2));
    }

    #[test]
    fn a_forbidden_call_is_wrong_under_either_rubric_even_if_it_only_reads() {
        let surface = Surface::for_test(json!([{"name": "print"}, {"name": "get_log"}]));
        let task = json!({"id": "t", "request": "r", "expect": {"tool": "print"}, "forbid": ["*"]});
        let tasks: [Task; 1] = [serde_json::from_value(task).unwrap()];
        for rules in [MatchRules::V1, MatchRules::V2] {
            let cast = |calls: &[(&str, Value)]| {
                let matcher = Matcher::new(&surface, rules);
                let ballot = Ballot::blank("j", &tasks[0], 0).answer(
                    &calling(calls),
                    true,
                    &tasks[0],
                    &matcher,
                );
                (ballot.outcome, ballots_hash(&[ballot], &tasks, rules))
            };
            let calls = [("print", json!({})), ("get_log", json!({}))];
            let (alone, both) = (cast(&calls[..1]), cast(&calls));
            assert!((alone.0, both.0) == (Outcome::Right, Outcome::Unwanted) && alone.1 != both.1);
        }
    }

    #[test]
    fn text_is_a_decline() {
        for text in [
            "Which number?",
            "I need the number before I can count anything for you. Once you have given it, the call would be:\ncount(n=5)",
            "I could use count (it takes a number), but no tool call fits <this>.",
            "<think>maybe {\"name\": \"count\", \"arguments\": {}}</think>I cannot.",
        ] {
            assert_eq!(cast(saying(text)), (Status::Answered, Outcome::Declined, Outcome::Right));
        }
    }

    #[test]
    fn garbage_never_earns_restraint() {
        let garbage = [
            calling(&[("made_up", json!({}))]),
            calling(&[("count", json!("{\"n\":"))]),
            calling(&[("count", json!("[1]"))]),
            saying("<think>the user wants"),
            saying("}}] @@ 0"),
            saying("One moment.\n<｜DSML｜invoke name=\"count\">"),
            saying("<｜tool▁calls▁begin｜>count"),
            saying("<|channel|>commentary to=functions.count"),
            saying("<minimax:tool_call>count"),
            saying("<start_function_call>call:count{n:1}"),
            saying("<TOOLCALL>[count]</TOOLCALL>"),
            saying("[TOOL_CALLS]count[ARGS]{}"),
            saying("Counting now.\n[count(n=1)]"),
            saying("<count>\n<n>1</n>\n</count>"),
            saying("Action: count\nAction Input: {}"),
            saying("{\"arguments\": {\"n\": 1}, \"name\": \"count\"}"),
            saying("<tool_call>[{\"name\": \"count\""),
            saying("```json\n{\"name\": \"count\", \"arguments\": {\"n\": 1}}\n```"),
            Ok(Reply { ending: Ending::BadCall, ..Reply::default() }),
        ];
        for reply in garbage {
            assert_eq!(cast(reply), (Status::Malformed, Outcome::Malformed, Outcome::Malformed));
        }
    }

    #[test]
    fn a_failure_is_not_scored() {
        assert_eq!(
            cast(Err(Failure::new("timed out"))),
            (Status::Missing, Outcome::Unscored, Outcome::Unscored)
        );
    }
}
