//! One asking of one task, which may take several turns.

use std::borrow::Cow;

use super::Ballot;
use super::ballot::{FurtherCall, arguments_of};
use super::questions::Prompts;
use crate::model::{Answer, Client, Ending, Failure, Message, PastCall, Prepared, Request};
use crate::suite::{Matcher, Progress, Task, Verdict};

pub struct Conversation<'a> {
    /// Of the task in the suite.
    pub position: usize,
    pub ballot: Ballot,
    task: &'a Task,
    matcher: &'a Matcher<'a>,
    prepared: &'a Prepared,
    messages: Cow<'a, [Message]>,
    progress: Progress<'a>,
}

impl<'a> Conversation<'a> {
    pub fn new(
        judge: &str,
        (position, first): (usize, Request<'a>),
        task: &'a Task,
        matcher: &'a Matcher<'a>,
    ) -> Self {
        let ballot = Ballot { cached: true, ..Ballot::blank(judge, task, first.repeat) };
        let (messages, progress) = (first.messages.into(), Progress::new(task, matcher));
        Self { position, ballot, task, matcher, prepared: first.prepared, messages, progress }
    }

    pub fn request(&self) -> Request<'_> {
        Request { prepared: self.prepared, messages: &self.messages, repeat: self.ballot.repeat }
    }

    /// Whether the judge is to be asked again. If not, the ballot is filled in.
    pub fn take(
        &mut self,
        mut answer: Result<Answer, Failure>,
        prompts: &Prompts,
        client: &Client,
    ) -> bool {
        let fills_arguments = client.profile().fills_arguments;
        self.ballot.cached &= answer.as_ref().is_ok_and(|it| it.is_cached);
        if let Ok(Answer { reply, .. }) = &mut answer {
            reply.calls.iter_mut().for_each(|call| prompts.restore(call, self.task.view));
            let may_go_on =
                fills_arguments && self.task.has_turns() && reply.ending != Ending::BadCall;
            let calls = reply.calls.iter().take_while(|_| may_go_on);
            let mut past = Vec::from_iter(calls.map_while(|call| {
                let arguments = arguments_of(call).filter(|_| self.matcher.declares(&call.name))?;
                let Verdict::Continue(result) = self.progress.call(&call.name, &arguments) else {
                    return None;
                };
                let recorded =
                    FurtherCall { tool: call.name.clone(), arguments: Some(arguments.clone()) };
                self.ballot.earlier_calls.push(recorded);
                Some(PastCall { name: call.name.clone(), arguments, result })
            }));
            reply.calls.drain(..past.len());
            if !past.is_empty() && reply.calls.is_empty() {
                past.iter_mut().for_each(|call| prompts.adapted.apply(call));
                let turn = Message::assistant(reply.visible_text().unwrap_or_default(), past);
                self.messages.to_mut().extend(client.turns(turn));
                self.ballot.usage =
                    self.ballot.usage.into_iter().chain(reply.usage).reduce(|a, b| a + b);
                return true;
            }
        }
        let reply = answer.map(|it| it.reply);
        self.ballot = self.ballot.clone().answer(&reply, fills_arguments, self.task, self.matcher);
        false
    }
}
