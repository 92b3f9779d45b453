//! Scoring from a program, with judges of its own.

use std::collections::HashMap;
use std::sync::{Arc, mpsc};
use std::thread::ScopedJoinHandle;

use serde_json::Value;
use tokio::sync::oneshot;

use crate::base::{Console, Document, Error, text};
use crate::jury::{self, DEFAULT_TRIM, Jury};
use crate::model::{
    self, Attempt, Backend, Client, Profile, Prompt, Reply, Request, Sending, Services, Setback,
    Tuning,
};
use crate::report;
use crate::scan::{Scan, Tasks};
use crate::suite::{self, Plan};
use crate::surface::Surface;

/// Something that answers a request by calling one of some tools, or none.
pub trait Judge: Sync {
    /// Its name in the report. No two judges of a jury may share one.
    fn name(&self) -> &str;

    /// All else that decides its answers, such as its prompt and settings. The report holds its hash.
    fn configuration(&self) -> String {
        String::new()
    }

    /// False for one that only chooses. Arguments are then not measured, and the score is a screening.
    fn fills_arguments(&self) -> bool {
        true
    }

    /// Its call, or `None` to call nothing.
    ///
    /// # Errors
    /// When no answer could be had. The ballot is then missing, and the error's text goes into the report.
    fn answer(
        &self,
        request: &str,
        tools: &[Tool],
    ) -> Result<Option<Call>, Box<dyn std::error::Error>>;
}

/// A tool as a judge is shown it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tool {
    /// What to call it by.
    pub name: String,
    /// What it says that it does.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub input_schema: Value,
}

/// A judge's call.
#[derive(Clone, Debug)]
pub struct Call(model::Call);

impl Call {
    /// A call to the tool that was shown as `name`. The arguments are a JSON object, or null for none.
    pub fn new(name: impl Into<String>, arguments: Value) -> Self {
        Self(model::Call { name: name.into(), arguments })
    }
}

/// Requests, each with its right answer.
#[derive(Clone, Debug)]
pub struct Suite(suite::Suite);

impl Suite {
    /// Reads tasks that were typed, or saved by `tooljury tasks`, as JSON or YAML.
    ///
    /// # Errors
    /// When they are malformed, or expect a tool that `surface` lacks.
    pub fn from_bytes(bytes: &[u8], surface: &Surface) -> Result<Self, Error> {
        let document = Document::parse("suite".into(), bytes.to_vec())?;
        suite::parse(document, surface, &mut Vec::new()).map(Self)
    }

    /// Tasks from templates, for judges that do not fill in arguments. Each hides the field that it
    /// was made from: its tools have codes for names, and either their name or their description as description.
    pub fn from_templates(surface: &Surface, seed: u64) -> Self {
        Self(suite::write_with_templates(surface, Plan::seeded(seed)))
    }
}

/// An `agent-tool-report`. It serialises as one, which every command of `tooljury` takes.
#[derive(Clone, Debug, serde::Serialize)]
#[serde(transparent)]
pub struct Report(report::Report);

impl Report {
    /// From 0 to 100. `None` when half the judges or more did not answer.
    pub fn score(&self) -> Option<f64> {
        self.0.score.value
    }

    /// The ends of the score's 95% interval.
    pub fn interval(&self) -> Option<[f64; 2]> {
        self.0.score.interval
    }

    /// Whether no ballot is missing.
    pub fn is_complete(&self) -> bool {
        self.0.score.complete
    }

    /// Whether the score rests on too little to be published as it is.
    pub fn is_provisional(&self) -> bool {
        self.0.score.provisional
    }
}

/// Asks each judge each task, and scores the ballots with a fifth of the judges trimmed at each end.
///
/// Each judge has a thread of its own, and sees all the tools in the order of their declaration.
///
/// # Errors
/// When there is no judge, two share a name, or the suite does not fit the surface or the judges.
pub fn score(
    surface: &Surface,
    Suite(suite): &Suite,
    judges: &[&dyn Judge],
) -> Result<Report, Error> {
    if judges.is_empty()
        || !itertools::Itertools::all_unique(&mut judges.iter().map(|judge| judge.name()))
    {
        return Err(Error::input("a jury needs judges, each with a name of its own"));
    }
    if suite.hides_fields() && judges.iter().any(|judge| judge.fills_arguments()) {
        return Err(Error::input(
            "templated tasks are only for judges that do not fill in arguments",
        ));
    }
    if let Some(task) = suite.tasks.iter().find(|task| task.has_context() || task.has_turns()) {
        let id = text::clip(&task.id, 80);
        let cause = format!(
            "task `{id}` has context or several turns, and a `Judge` gets only the request"
        );
        return Err(Error::input(cause).fix("use the `command` provider of `tooljury scan`"));
    }
    let declared = surface.positions();
    if let Some(name) = suite
        .tasks
        .iter()
        .flat_map(|task| task.expect.answers())
        .find_map(|(tool, _)| tool.filter(|tool| !declared.contains_key(tool)))
    {
        return Err(Error::input(format!(
            "the suite expects `{}`, which the surface lacks",
            text::clip(name, 80)
        )));
    }
    std::thread::scope(|scope| {
        let started = judges.iter().map(|judge| {
            let (inbox, questions) = mpsc::channel();
            (
                OwnJudge::join_jury(*judge, inbox),
                scope.spawn(move || answer_each(*judge, questions)),
            )
        });
        let (judges, threads): (_, Vec<_>) = started.unzip();
        // On a thread too, since the caller's may belong to an async runtime.
        let scan = scope.spawn(move || {
            let jury = Jury {
                name: "library".into(),
                trim: DEFAULT_TRIM,
                judges,
                writer: None,
                checkers: Vec::new(),
                is_unchosen: false,
            };
            let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
            let runtime =
                runtime.map_err(|error| Error::incomplete(format!("cannot start: {error}")))?;
            let (console, tasks) = (Console::silent(), Tasks::Given(suite.clone()));
            runtime.block_on(
                Scan::new(&jury, Plan::seeded(0), &console).report(surface.clone(), tasks),
            )
        });
        threads.into_iter().for_each(joined);
        joined(scan).map(Report)
    })
}

fn joined<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|crash| std::panic::resume_unwind(crash))
}

/// A `Judge` as the jury sees it. The judge itself is only borrowed, so it stays on its thread.
struct OwnJudge {
    profile: Profile,
    inbox: mpsc::Sender<Question>,
}

type Question = (Arc<Prompt>, String, oneshot::Sender<Attempt>);

impl OwnJudge {
    fn join_jury(judge: &dyn Judge, inbox: mpsc::Sender<Question>) -> jury::Judge {
        let profile = Profile {
            provider: "library",
            model: judge.name().into(),
            protocol: "library".into(),
            procedure: Some(judge.configuration()),
            fills_arguments: judge.fills_arguments(),
            ..Profile::default()
        };
        let client = Client::new(Arc::new(Self { profile, inbox }), Services::default()).into();
        jury::Judge { id: judge.name().into(), family: model::family::of(judge.name()), client }
    }
}

impl Backend for OwnJudge {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn send<'a>(&'a self, request: Request<'a>, _: &'a Tuning) -> Sending<'a> {
        let (reply, answer) = oneshot::channel();
        self.inbox.send((request.prepared.prompt.clone(), request.last_text().into(), reply)).ok();
        Box::pin(async { (None, answer.await.unwrap_or_else(|_| failed("the judge panicked"))) })
    }
}

fn answer_each(judge: &dyn Judge, questions: mpsc::Receiver<Question>) {
    // With no window, a view has one prompt.
    let mut by_view = HashMap::<_, Vec<_>>::new();
    for (prompt, request, reply) in questions {
        let tools = by_view.entry(prompt.view).or_insert_with(|| {
            let specs = prompt.tools.iter().cloned();
            specs
                .map(|it| Tool {
                    name: it.name,
                    description: it.description,
                    input_schema: it.parameters,
                })
                .collect()
        });
        let checked = |Call(mut call)| {
            if !tools.iter().any(|tool| tool.name == call.name) {
                call.name += " (not shown)";
            }
            call
        };
        let answer = judge.answer(&request, tools).map(|call| Reply::of_choice(call.map(checked)));
        reply.send(answer.or_else(|error| failed(&error.to_string()))).ok();
    }
}

fn failed(cause: &str) -> Attempt {
    Err((Setback::Rejected { fix: None }, cause.into()))
}
