//! What the judges of one scan are asked. It is the same for all of them.

use std::collections::HashMap;

use indexmap::IndexSet;
use serde_json::json;

use super::layout::{Arrangement, Layout};
use super::{Jury, searching};
use crate::model::dialect::Adapted;
use crate::model::{Call, Client, Message, PastCall, Prepared, Prompt, Request, ToolSpec, View};
use crate::suite::context::Context;
use crate::suite::{Suite, Task};
use crate::surface::client::{ClientView, Shown};
use crate::surface::{self, Surface};

pub const INSTRUCTIONS: &str = "You are an assistant with tools. If one of them does what the user asks, \
call it now, once, with the values that the user gave. If none does, or the user left out a value \
that it requires, say so briefly and call nothing.";
/// In place of those, for a task in which a judge is given results.
const IN_TURNS: &str = "You are an assistant with tools. Do what the user asks by calling them, with \
the values that the user gave. You get each call's result before you go on, so you may look up what \
you need. If no tool does it, or the user left out a value that you cannot look up, say so briefly.";
/// Where a task hides the tools' names, each is called this and its position.
const CODE_NAME: &str = "tool_";

pub struct Questions<'a> {
    pub(super) tasks: &'a [Task],
    pub(super) seed: u64,
    pub(super) repeats: u32,
    is_search: bool,
    /// For each task.
    messages: Vec<Vec<Message>>,
    /// The distinct system prompts, and for each task the position of its own.
    systems: (IndexSet<String>, Vec<usize>),
    pub(super) view: ClientView<'a>,
    /// Whether the judges have to search for tools. Embedded ones are a search themselves.
    pub(super) is_deferring: bool,
    /// Those of `view` before any adaptation, and then the search tool if there is one.
    tools: Vec<ToolSpec>,
    /// For each name that is shown, its position in `view`.
    positions: HashMap<String, usize>,
    /// The same under code names, for each view that hides a part of them.
    hidden: HashMap<View, Vec<ToolSpec>>,
    arrangements: Vec<Arrangement>,
}

/// The questions as one judge gets them.
pub(super) struct Prompts<'a> {
    pub questions: &'a Questions<'a>,
    pub adapted: Adapted,
    /// By arrangement, view and system prompt.
    prepared: HashMap<(usize, View, usize), Prepared>,
    /// For each task.
    messages: Vec<Vec<Message>>,
}

pub(super) fn prompt(tools: Vec<ToolSpec>) -> Prompt {
    Prompt { system: INSTRUCTIONS.into(), tools, ..Prompt::default() }
}

impl<'a> Questions<'a> {
    /// `subject` gives the tool that a task has to be shown, where not all of them fit.
    pub fn new(
        surface: &'a Surface,
        suite: &'a Suite,
        subject: fn(&Task) -> Option<&str>,
        jury: &Jury,
        seed: u64,
        repeats: u32,
    ) -> Self {
        let (view, tasks) = (ClientView::of(surface), &*suite.tasks);
        let callable = Vec::from_iter(view.tools.iter().map(|it| it.tool));
        let index = view.index.as_ref().filter(|_| !jury.is_screening());
        let spec = |it: &Shown| ToolSpec {
            name: it.name.clone(),
            description: it.description.clone(),
            parameters: view.schema(it.tool),
        };
        let tools = Vec::from_iter(view.tools.iter().map(spec).chain(index.map(searching::tool)));
        let coded = |(index, description)| ToolSpec {
            name: format!("{CODE_NAME}{index}"),
            description,
            parameters: json!({"type": "object"}),
        };
        // A language model is always shown everything. Only the stand-ins of a forecast would hide a part from it.
        let window = jury.window();
        let hidden = View::ALL
            .into_iter()
            .filter(|view| window.is_none() && !view.is_full())
            .filter(|view| tasks.iter().any(|task| task.view == *view))
            .map(|view| {
                (
                    view,
                    view.texts_for(&callable, tasks).into_iter().enumerate().map(coded).collect(),
                )
            });
        let (mut systems, instructions) = (IndexSet::new(), surface::quoted(&view.instructions));
        let notice = index.map(|index| searching::notice(&view, index)).unwrap_or_default();
        let conversation = |task: &Task| {
            let Context { system, mut turns } = Context::of(task);
            let own = String::from_iter(system.iter().map(|part| format!("\n\n{part}")));
            let first = if task.has_turns() { IN_TURNS } else { INSTRUCTIONS };
            turns.push(Message::user(&task.request));
            (systems.insert_full(format!("{first}{notice}{instructions}{own}")).0, turns)
        };
        let (system_of, messages): (Vec<_>, Vec<Vec<_>>) = tasks.iter().map(conversation).unzip();
        let context = tasks.iter().zip(&system_of).zip(&messages).map(|((task, system), turns)| {
            let all = systems[*system].len() + turns.iter().map(Message::size).sum::<usize>();
            all.saturating_sub(INSTRUCTIONS.len() + task.request.len())
        });
        let arrangements = match window.map(|it| it.leaving(0, context.max().unwrap_or(0))) {
            Some(window) if index.is_none() => {
                let shown_as = |task| Some(&*view.tools[view.position(subject(task)?)?].name);
                window.place(&tools, &Vec::from_iter(tasks.iter().map(shown_as)), seed)
            }
            _ => vec![Arrangement {
                tools: (0..tools.len())
                    .filter(|at| {
                        index.is_none() || view.tools.get(*at).is_none_or(|it| !it.is_deferred)
                    })
                    .collect(),
                tasks: (0..tasks.len()).collect(),
            }],
        };
        let (hidden, systems, is_search) = (hidden.collect(), (systems, system_of), false);
        let positions =
            view.tools.iter().enumerate().map(|(at, it)| (it.name.clone(), at)).collect();
        let is_deferring = index.is_some();
        Self {
            tasks,
            seed,
            repeats,
            is_search,
            messages,
            systems,
            view,
            is_deferring,
            tools,
            positions,
            hidden,
            arrangements,
        }
    }

    /// For embedded judges, who are then asked what they find for a natural request, not what they would call.
    pub fn with_search(self, is_search: bool) -> Self {
        Self { is_search, ..self }
    }

    pub(super) fn layouts(&self) -> Vec<Layout> {
        let fixed = self.arrangements.iter().filter(|_| !self.is_deferring);
        fixed.map(|it| it.record(&self.tools, self.tasks)).collect()
    }

    pub(super) fn prompts(&self, client: &Client) -> Prompts<'_> {
        let mut prompts = self.unprepared(client);
        (0..self.arrangements.len()).for_each(|index| prompts.prepare(index, client));
        prompts
    }

    /// Visits each request with its task's position, and holds the prompts of only one arrangement at a time.
    pub(super) fn for_each_request(&self, client: &Client, mut visit: impl FnMut(usize, Request)) {
        let mut prompts = self.unprepared(client);
        for index in 0..self.arrangements.len() {
            prompts.prepared.clear();
            prompts.prepare(index, client);
            prompts.requests_of(index).for_each(|(task, request)| visit(task, request));
        }
    }

    /// Names are adapted over the whole surface, so a tool has one alias in every prompt.
    fn unprepared(&self, client: &Client) -> Prompts<'_> {
        let (adapted, prepared) = (client.adapt(&self.tools), HashMap::new());
        let mut prompts = Prompts { questions: self, adapted, prepared, messages: Vec::new() };
        let sent = |turn: &Message| {
            let mut turn = turn.clone();
            turn.calls.iter_mut().for_each(|call| prompts.apply(call));
            client.turns(turn)
        };
        let messages =
            self.messages.iter().map(|all| all.iter().flat_map(sent).collect()).collect();
        prompts.messages = messages;
        prompts
    }
}

impl Prompts<'_> {
    fn prepare(&mut self, index: usize, client: &Client) {
        let Questions { tasks, systems, hidden, is_search, arrangements, .. } = self.questions;
        for &task in &arrangements[index].tasks {
            let (view, system) = (tasks[task].view, systems.1[task]);
            self.prepared.entry((index, view, system)).or_insert_with(|| {
                let all = hidden.get(&view).unwrap_or(&self.adapted.tools);
                let shown =
                    arrangements[index].tools.iter().map(|tool| all[*tool].clone()).collect();
                let (system, is_search) = (systems.0[system].clone(), *is_search && view.is_full());
                client.prepare(Prompt { system, view, is_search, ..prompt(shown) })
            });
        }
    }

    /// Each request, with the position of its task. Those with one prompt stand together, because a
    /// local server keeps only its latest prefix.
    pub fn requests(&self) -> impl Iterator<Item = (usize, Request<'_>)> {
        (0..self.questions.arrangements.len()).flat_map(|index| self.requests_of(index))
    }

    fn requests_of(&self, index: usize) -> impl Iterator<Item = (usize, Request<'_>)> {
        let Questions { tasks, systems, arrangements, repeats, .. } = self.questions;
        arrangements[index].tasks.iter().flat_map(move |&task| {
            let prepared = &self.prepared[&(index, tasks[task].view, systems.1[task])];
            let messages = &self.messages[task];
            (0..*repeats).map(move |repeat| (task, Request { prepared, messages, repeat }))
        })
    }

    /// The prompt of a task, once searches have loaded these tools.
    pub fn with_loaded(&self, task: usize, loaded: &IndexSet<usize>, client: &Client) -> Prepared {
        let Questions { systems, arrangements, .. } = self.questions;
        let tools =
            arrangements[0].tools.iter().chain(loaded).map(|at| self.adapted.tools[*at].clone());
        client.prepare(Prompt {
            system: systems.0[systems.1[task]].clone(),
            ..prompt(tools.collect())
        })
    }

    /// Gives a call the names that the surface declares, and takes the client's own parameters out.
    pub fn restore(&self, call: &mut Call, view: View) {
        let code = call.name.strip_prefix(CODE_NAME).filter(|_| !view.is_full());
        let coded = code.and_then(|code| code.parse().ok());
        self.adapted.restore(call);
        let Questions { view, positions, .. } = self.questions;
        let position = coded.or_else(|| positions.get(&call.name).copied());
        let Some(Shown { tool, .. }) = position.and_then(|at| view.tools.get(at)) else { return };
        call.name = tool.name().into();
        let added = &view.profile.schemas.adds;
        if let Some(mut arguments) = call.parsed_arguments().filter(|_| !added.is_empty()) {
            arguments.retain(|name, _| {
                !added.contains_key(name) || tool.parameters().contains_key(&**name)
            });
            call.arguments = arguments.into();
        }
    }

    /// Gives an earlier call the names under which its tool is sent.
    pub fn apply(&self, call: &mut PastCall) {
        let view = &self.questions.view;
        view.position(&call.name)
            .into_iter()
            .for_each(|at| call.name.clone_from(&view.tools[at].name));
        self.adapted.apply(call);
    }
}
