//! What a ballot's calls earn on its task.

use serde_json::{Map, Value};

use super::ballot::{FurtherCall, KEPT_FURTHER_CALLS};
use super::{Ballot, Outcome, Status};
use crate::base::text::clip;
use crate::suite::{MatchRules, Matcher, Progress, Task, Verdict};

type Made<'a> = (&'a str, Option<&'a Map<String, Value>>);

impl Ballot {
    /// What its answer earns and, where the outcome alone does not say it, what is wrong.
    pub fn outcome_under(&self, task: &Task, matcher: &Matcher) -> (Outcome, Option<String>) {
        match self.status {
            Status::Missing => return (Outcome::Unscored, None),
            Status::Malformed => return (Outcome::Malformed, None),
            Status::Answered => {}
        }
        let (mut calls, mut progress) = (self.calls(), Progress::new(task, matcher));
        let verdict = loop {
            match calls.next().map(|(tool, given)| (tool, given.map(|it| progress.call(tool, it))))
            {
                Some((_, Some(Verdict::Continue(_)))) => {}
                Some((_, Some(verdict))) => break verdict,
                // An embedded judge only chooses.
                Some((tool, None)) if task.expect.accepts(Some(tool)) => break Verdict::Done,
                Some((_, None)) => break Verdict::WrongTool,
                None => break progress.stop(),
            }
        };
        let forbidden = self.calls().find(|(tool, _)| task.forbids(tool));
        let forbidden = forbidden
            .map(|(tool, _)| format!("it called `{}`, which the task forbids", clip(tool, 80)));
        let due = progress.due().next().map(|tool| format!("`{}` was due", clip(tool, 80)));
        match verdict {
            Verdict::WrongTool if task.expect.tool.is_none() => (Outcome::Unwanted, forbidden),
            Verdict::WrongTool => (Outcome::WrongTool, forbidden.or(due)),
            Verdict::Unfinished | Verdict::Continue(_) => (Outcome::Declined, due),
            _ if let Some(excess) = forbidden.or_else(|| self.excess(calls, task, matcher)) => {
                (Outcome::Unwanted, Some(excess))
            }
            Verdict::WrongArguments(fault) => (Outcome::WrongArguments, Some(fault)),
            Verdict::Done => (Outcome::Right, None),
        }
    }

    /// All of them, in their order.
    pub fn calls(&self) -> impl Iterator<Item = Made<'_>> {
        fn made(call: &FurtherCall) -> Made<'_> {
            (&call.tool, call.arguments.as_ref())
        }
        let own = self.tool.as_deref().map(|tool| (tool, self.arguments.as_ref()));
        self.earlier_calls.iter().map(made).chain(own).chain(self.further_calls.iter().map(made))
    }

    /// What the calls after the deciding one may have changed.
    fn excess<'a>(
        &self,
        mut rest: impl Iterator<Item = Made<'a>>,
        task: &Task,
        matcher: &Matcher,
    ) -> Option<String> {
        let is_harmless = |name: &str| {
            task.look_up(name).is_some() || matcher.tool(name).is_some_and(|it| it.only_reads())
        };
        let change = rest.find(|(tool, _)| !is_harmless(tool));
        let change = change.map(|(tool, _)| {
            format!("it also called `{}`, which may change something", clip(tool, 80))
        });
        // Later ones are not recorded, and so cannot be cleared.
        let flood = (self.further_calls.len() >= KEPT_FURTHER_CALLS)
            .then(|| format!("it made more than {KEPT_FURTHER_CALLS} calls"));
        change.or(flood).filter(|_| matcher.rules == MatchRules::V2)
    }
}
