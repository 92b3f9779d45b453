//! How far a judge has come through a task, one call at a time. Nothing is executed.

use serde_json::{Map, Value};

use super::{Leeway, Matcher, Task};
use crate::base::document::as_text;

/// So that a judge who never comes to the point is not asked for ever.
pub const MOST_LOOK_UPS: usize = 8;
const NO_RESULT: &str = "The call succeeded, and has no further details to give.";

#[derive(Clone)]
pub struct Progress<'a> {
    task: &'a Task,
    matcher: &'a Matcher<'a>,
    /// The steps that are still to be made, by their position.
    pending: Vec<usize>,
    look_ups: usize,
    /// What was wrong with a call to an expected tool that passed as a look-up.
    near_miss: Option<String>,
}

/// What a call comes to.
#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// The judge gets this result, and goes on.
    Continue(String),
    Done,
    WrongArguments(String),
    WrongTool,
    /// It stopped, or looked up too much, with an expected call still to make.
    Unfinished,
}

impl<'a> Progress<'a> {
    pub fn new(task: &'a Task, matcher: &'a Matcher<'a>) -> Self {
        let pending = (0..task.expect.steps.len()).collect();
        Self { task, matcher, pending, look_ups: 0, near_miss: None }
    }

    pub fn call(&mut self, tool: &str, given: &Map<String, Value>) -> Verdict {
        let fault = match self.expected(tool, given) {
            Some(Ok(verdict)) => return verdict,
            Some(Err(fault)) => Some(fault),
            None => None,
        };
        let Some(look_up) = self.task.look_up(tool) else {
            return fault.map_or(Verdict::WrongTool, Verdict::WrongArguments);
        };
        (self.look_ups, self.near_miss) = (self.look_ups + 1, self.near_miss.take().or(fault));
        if self.look_ups > MOST_LOOK_UPS { self.stop() } else { going_on(&look_up.result) }
    }

    /// When the judge makes no further call.
    pub fn stop(&self) -> Verdict {
        match &self.near_miss {
            _ if self.task.expect.accepts(None) => Verdict::Done,
            Some(fault) => Verdict::WrongArguments(fault.clone()),
            None => Verdict::Unfinished,
        }
    }

    /// The tools of which one has to be called next.
    pub fn due(&self) -> impl Iterator<Item = &'a str> {
        self.open_steps().iter().map(|at| &*self.task.expect.steps[*at].tool)
    }

    fn open_steps(&self) -> &[usize] {
        let open = if self.task.expect.any_order { usize::MAX } else { 1 };
        &self.pending[..self.pending.len().min(open)]
    }

    /// `None` unless the tool is one that may be called now.
    fn expected(
        &mut self,
        tool: &str,
        given: &Map<String, Value>,
    ) -> Option<Result<Verdict, String>> {
        let (expect, leeway) = (&self.task.expect, Leeway::of_task(self.task));
        if expect.steps.is_empty() {
            let fault = || self.matcher.fault_with(leeway, expect, tool, given);
            return expect.accepts(Some(tool)).then(|| fault().map_or(Ok(Verdict::Done), Err));
        }
        let fitting = self.open_steps().iter().filter(|at| expect.steps[**at].tool == tool);
        // One that takes any arguments is kept for a call that fits no other.
        let fitting =
            itertools::sorted(fitting.map(|at| (expect.steps[*at].arguments.is_none(), *at)));
        let tries = fitting.map(|(_, at)| {
            self.matcher
                .check(tool, given, expect.steps[at].arguments.as_ref(), leeway)
                .map(|()| at)
        });
        let made = tries.reduce(|first, next| first.or_else(|fault| next.or(Err(fault))))?;
        Some(made.map(|made| {
            self.pending.retain(|at| *at != made);
            self.near_miss = None;
            if self.pending.is_empty() {
                Verdict::Done
            } else {
                going_on(&expect.steps[made].result)
            }
        }))
    }
}

/// Some providers refuse an empty result.
fn going_on(result: &Value) -> Verdict {
    let is_empty = result.is_null() || result == "";
    Verdict::Continue(if is_empty { NO_RESULT.into() } else { as_text(result) })
}
