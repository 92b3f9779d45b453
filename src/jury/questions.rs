//! What the judges of one scan are asked. It is the same for all of them.

use std::collections::HashMap;

use serde_json::json;

use super::Jury;
use super::layout::{Arrangement, Layout};
use crate::model::dialect::Adapted;
use crate::model::{Call, Client, Message, Prepared, Prompt, Request, ToolSpec, View};
use crate::suite::{Suite, Task};
use crate::surface::Surface;

pub const INSTRUCTIONS: &str = "You are an assistant with tools. If one of them does what the user asks, \
call it now, once, with the values that the user gave. If none does, or the user left out a value \
that it requires, say so briefly and call nothing.";
/// Where a task hides the tools' names, each is called this and its position.
const CODE_NAME: &str = "tool_";

pub struct Questions<'a> {
    pub(super) tasks: &'a [Task],
    pub(super) seed: u64,
    pub(super) repeats: u32,
    is_search: bool,
    /// For each task.
    messages: Vec<Vec<Message>>,
    /// The callable tools, before any adaptation.
    tools: Vec<ToolSpec>,
    /// The same under code names, for each view that hides a part of them.
    hidden: HashMap<View, Vec<ToolSpec>>,
    arrangements: Vec<Arrangement>,
}

/// The questions as one judge gets them.
pub(super) struct Prompts<'a> {
    questions: &'a Questions<'a>,
    pub adapted: Adapted,
    /// By arrangement and view.
    prepared: HashMap<(usize, View), Prepared>,
}

pub(super) fn prompt(tools: Vec<ToolSpec>) -> Prompt {
    Prompt { system: INSTRUCTIONS.into(), tools, ..Prompt::default() }
}

impl<'a> Questions<'a> {
    /// `subject` gives the tool that a task has to be shown, where not all of them fit.
    pub fn new(
        surface: &Surface,
        suite: &'a Suite,
        subject: fn(&Task) -> Option<&str>,
        jury: &Jury,
        seed: u64,
        repeats: u32,
    ) -> Self {
        let (callable, tasks) = (surface.callable(), &*suite.tasks);
        let tools = Vec::from_iter(callable.iter().map(|tool| ToolSpec::of(tool)));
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
        let arrangements = match window {
            Some(window) => window.place(&tools, &Vec::from_iter(tasks.iter().map(subject)), seed),
            None => vec![Arrangement {
                tools: (0..tools.len()).collect(),
                tasks: (0..tasks.len()).collect(),
            }],
        };
        let messages = tasks.iter().map(|task| vec![Message::user(&task.request)]).collect();
        let hidden = hidden.collect();
        Self { tasks, seed, repeats, is_search: false, messages, tools, hidden, arrangements }
    }

    /// For embedded judges, who are then asked what they find for a natural request, not what they would call.
    pub fn with_search(self, is_search: bool) -> Self {
        Self { is_search, ..self }
    }

    pub(super) fn layouts(&self) -> Vec<Layout> {
        self.arrangements.iter().map(|it| it.record(&self.tools, self.tasks)).collect()
    }

    /// Names are adapted over the whole surface, so a tool has one alias in every prompt.
    pub(super) fn prompts(&self, client: &Client) -> Prompts<'_> {
        let (adapted, mut prepared) = (client.adapt(&self.tools), HashMap::new());
        for (index, arrangement) in self.arrangements.iter().enumerate() {
            for view in arrangement.tasks.iter().map(|task| self.tasks[*task].view) {
                prepared.entry((index, view)).or_insert_with(|| {
                    let all = self.hidden.get(&view).unwrap_or(&adapted.tools);
                    let shown = arrangement.tools.iter().map(|tool| all[*tool].clone()).collect();
                    let is_search = self.is_search && view.is_full();
                    client.prepare(Prompt { view, is_search, ..prompt(shown) })
                });
            }
        }
        Prompts { questions: self, adapted, prepared }
    }
}

impl Prompts<'_> {
    /// Each request, with the position of its task. Those with one prompt stand together, because a
    /// local server keeps only its latest prefix.
    pub fn requests(&self) -> impl Iterator<Item = (usize, Request<'_>)> {
        let Questions { tasks, messages, arrangements, repeats, .. } = self.questions;
        let placed = arrangements.iter().enumerate();
        let placed = placed.flat_map(|(index, it)| it.tasks.iter().map(move |task| (index, *task)));
        placed.flat_map(move |(index, task)| {
            let (prepared, messages) =
                (&self.prepared[&(index, tasks[task].view)], &messages[task]);
            (0..*repeats).map(move |repeat| (task, Request { prepared, messages, repeat }))
        })
    }

    /// Gives a call the names that the surface declares.
    pub fn restore(&self, call: &mut Call, view: View) {
        let code = call.name.strip_prefix(CODE_NAME).filter(|_| !view.is_full());
        match code.and_then(|code| self.questions.tools.get(code.parse::<usize>().ok()?)) {
            Some(tool) => call.name.clone_from(&tool.name),
            None => self.adapted.restore(call),
        }
    }
}
