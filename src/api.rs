//! Scoring from a program, with judges of its own.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::document::Document;
use crate::error::Error;
use crate::jury::{Ballot, DEFAULT_TRIM, JudgeRecord, JuryRecord, Matcher};
use crate::model::{self, Failure, Reply};
use crate::suite::{self, MIN_TASKS, MIN_TASKS_PER_TOOL, Plan, Task, View};
use crate::surface::{self, Surface};
use crate::{digest, report, text};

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
        suite::parse(Document::parse("suite".into(), bytes.to_vec())?, surface).map(Self)
    }

    /// Tasks from templates, for judges that do not fill in arguments. Each hides the field that it
    /// was made from: its tools have codes for names, and either their name or their description as description.
    pub fn from_templates(surface: &Surface, seed: u64) -> Self {
        Self(suite::write_with_templates(
            surface,
            Plan { seed, tasks_per_tool: MIN_TASKS_PER_TOOL, min_tasks: MIN_TASKS },
        ))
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
    let (tools, declared) = (surface.callable(), surface.positions());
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
    let views = View::ALL.map(|view| {
        LazyLock::new({
            let tools = &tools;
            move || shown(view, tools, &suite.tasks)
        })
    });
    let matcher = Matcher::new(surface);
    let hear = |judge: &dyn Judge| {
        Vec::from_iter(
            suite
                .tasks
                .iter()
                .map(|task| ballot(judge, task, &views[task.view as usize], &tools, &matcher)),
        )
    };
    let ballots = std::thread::scope(|scope| {
        let threads = Vec::from_iter(judges.iter().map(|judge| scope.spawn(|| hear(*judge))));
        threads
            .into_iter()
            .flat_map(|thread| {
                thread.join().unwrap_or_else(|crash| std::panic::resume_unwind(crash))
            })
            .collect()
    });
    let record = |judge: &&dyn Judge| JudgeRecord {
        provider: "library".into(),
        protocol: "library".into(),
        prompt_hash: digest::of_bytes(judge.configuration()),
        fills_arguments: judge.fills_arguments(),
        ..JudgeRecord::recorded(judge.name())
    };
    let jury = JuryRecord::new(
        "library".into(),
        DEFAULT_TRIM,
        1,
        None,
        judges.iter().map(record).collect(),
    );
    Ok(Report(report::Report::new(surface.clone(), suite.clone(), jury, ballots)))
}

fn shown(view: View, tools: &[&surface::Tool], tasks: &[Task]) -> Vec<Tool> {
    let whole = |tool: &&surface::Tool| Tool {
        name: tool.name().into(),
        description: tool.prose(),
        input_schema: tool.input_schema().clone(),
    };
    let masked = |(index, description)| Tool {
        name: format!("tool_{index}"),
        description,
        input_schema: json!({"type": "object"}),
    };
    match view {
        View::Full => tools.iter().map(whole).collect(),
        _ => view.texts_for(tools, tasks).into_iter().enumerate().map(masked).collect(),
    }
}

fn ballot(
    judge: &dyn Judge,
    task: &Task,
    shown: &[Tool],
    tools: &[&surface::Tool],
    matcher: &Matcher,
) -> Ballot {
    let reply = match judge.answer(&task.request, shown) {
        Err(error) => Err(Failure::new(text::clip(&error.to_string(), 300))),
        Ok(None) => Ok(Reply { ending: model::Ending::Refused, ..Reply::default() }),
        Ok(Some(Call(mut call))) => {
            let position = shown.iter().position(|tool| tool.name == call.name);
            call.name =
                position.map_or(format!("{} (not shown)", call.name), |at| tools[at].name().into());
            Ok(Reply { calls: vec![call], ..Reply::default() })
        }
    };
    let mut ballot = Ballot::blank(judge.name(), task, 0).answer(&reply, task, matcher);
    if !judge.fills_arguments() && ballot.arguments.take().is_some() {
        (ballot.outcome, ballot.reason) = matcher.outcome(&ballot, task);
    }
    ballot
}
