//! One asking of one task, which may take several turns.

use std::borrow::Cow;

use indexmap::IndexSet;

use super::ballot::{FurtherCall, arguments_of};
use super::questions::Prompts;
use super::searching::{self, LONGEST_QUERY, MOST_SEARCHES};
use super::{Ballot, Outcome, Searched, Status};
use crate::base::document::as_text;
use crate::base::text::clip;
use crate::model::{
    Answer, Call, Client, Ending, Failure, Message, PastCall, Prepared, Reply, Request,
};
use crate::suite::{Matcher, Progress, Task, Verdict};

pub struct Conversation<'a> {
    /// Of the task in the suite.
    pub position: usize,
    pub ballot: Ballot,
    task: &'a Task,
    matcher: &'a Matcher<'a>,
    prompts: &'a Prompts<'a>,
    first_prompt: &'a Prepared,
    /// The tools that searches have loaded, and the prompt that has them.
    loaded: (IndexSet<usize>, Option<Prepared>),
    messages: Cow<'a, [Message]>,
    progress: Progress<'a>,
}

impl<'a> Conversation<'a> {
    pub fn new(
        judge: &str,
        (position, first): (usize, Request<'a>),
        prompts: &'a Prompts<'a>,
        matcher: &'a Matcher<'a>,
    ) -> Self {
        let task = &prompts.questions.tasks[position];
        let ballot = Ballot { cached: true, ..Ballot::blank(judge, task, first.repeat) };
        let (messages, progress) = (first.messages.into(), Progress::new(task, matcher));
        let (first_prompt, loaded) = (first.prepared, Default::default());
        Self { position, ballot, task, matcher, prompts, first_prompt, loaded, messages, progress }
    }

    pub fn request(&self) -> Request<'_> {
        let prepared = self.loaded.1.as_ref().unwrap_or(self.first_prompt);
        Request { prepared, messages: &self.messages, repeat: self.ballot.repeat }
    }

    /// Whether the judge is to be asked again. If not, the ballot is filled in.
    pub fn take(&mut self, answer: Result<Answer, Failure>, client: &Client) -> bool {
        let fills_arguments = client.profile().fills_arguments;
        self.ballot.cached &= answer.as_ref().is_ok_and(|it| it.is_cached);
        let mut reply = answer.map(|it| it.reply);
        if let Ok(reply) = &mut reply {
            self.restore(reply);
            if fills_arguments && reply.ending != Ending::BadCall && self.goes_on(reply, client) {
                return true;
            }
        }
        self.ballot = self.ballot.clone().answer(&reply, fills_arguments, self.task, self.matcher);
        if fills_arguments
            && let Some(tool) = self.ballot.tool.clone().filter(|it| !self.has_seen(it))
        {
            let reason = Some(format!("`{}` was not among the tools that it had", clip(&tool, 80)));
            let (status, outcome) = (Status::Malformed, Outcome::Malformed);
            self.ballot = Ballot {
                status,
                outcome,
                reason,
                tool: None,
                arguments: None,
                ..self.ballot.clone()
            };
        }
        false
    }

    fn restore(&self, reply: &mut Reply) {
        reply.calls.iter_mut().for_each(|call| self.prompts.restore(call, self.task.view));
        for name in reply.ranked.iter_mut().flatten() {
            let mut call = Call { name: std::mem::take(name), arguments: Default::default() };
            self.prompts.restore(&mut call, self.task.view);
            *name = call.name;
        }
    }

    fn has_seen(&self, tool: &str) -> bool {
        self.ballot.has_seen(tool, &self.prompts.questions.view)
    }

    fn is_search(&self, call: &Call) -> bool {
        let index = self.prompts.questions.view.index.as_ref();
        self.prompts.questions.is_deferring && index.is_some_and(|it| it.search.tool == call.name)
    }

    /// Answers the calls that decide nothing, and takes them out of the reply. True if it had no others.
    fn goes_on(&mut self, reply: &mut Reply, client: &Client) -> bool {
        let (searches, had_calls) = (self.ballot.searches.len(), !reply.calls.is_empty());
        let answer = |call: &Call| {
            let arguments = arguments_of(call)?;
            let result = match self.is_search(call) {
                true => self.search(&as_text(arguments.get("query")?))?,
                false => self.step(call)?,
            };
            let mut past = PastCall { name: call.name.clone(), arguments, result };
            self.prompts.apply(&mut past);
            Some(past)
        };
        let past = Vec::from_iter(reply.calls.iter().map_while(answer));
        reply.calls.drain(..past.len());
        reply.calls.retain(|call| !self.is_search(call));
        if !had_calls || !reply.calls.is_empty() {
            return false;
        }
        if past.is_empty() {
            // It only went on searching, which is to make no call.
            reply.ending = Ending::Refused;
            return false;
        }
        if self.ballot.searches.len() > searches {
            self.loaded.1 = Some(self.prompts.with_loaded(self.position, &self.loaded.0, client));
        }
        let turn = Message::assistant(reply.visible_text().unwrap_or_default(), past);
        self.messages.to_mut().extend(client.turns(turn));
        self.ballot.usage = self.ballot.usage.into_iter().chain(reply.usage).reduce(|a, b| a + b);
        true
    }

    /// The result of a look-up, or of a step that is not the last.
    fn step(&mut self, call: &Call) -> Option<String> {
        let arguments =
            arguments_of(call).filter(|_| self.task.has_turns() && self.has_seen(&call.name))?;
        let Verdict::Continue(result) = self.progress.call(&call.name, &arguments) else {
            return None;
        };
        self.ballot
            .earlier_calls
            .push(FurtherCall { tool: call.name.clone(), arguments: Some(arguments) });
        Some(result)
    }

    fn search(&mut self, query: &str) -> Option<String> {
        if self.ballot.searches.len() >= MOST_SEARCHES + self.task.expect.steps.len() {
            return None;
        }
        let (view, query) =
            (&self.prompts.questions.view, String::from_iter(query.chars().take(LONGEST_QUERY)));
        let found = view.search(&query);
        let positions = Vec::from_iter(found.iter().filter_map(|tool| view.position(tool)));
        self.loaded.0.extend(&positions);
        self.ballot.searches.push(Searched { query, found });
        Some(searching::result(positions.iter().map(|at| &self.prompts.adapted.tools[*at].name)))
    }
}
