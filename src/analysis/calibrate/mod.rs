//! How accurate a jury is on requests that people have labelled.

pub mod published;
mod python;
pub mod recorded;
pub mod summary;

use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use indexmap::IndexSet;
use rand::Rng;
use serde::Serialize;
use serde_json::json;

use super::labelled::Item;
use super::study::{Accuracy, Case};
use crate::base::{Console, Error, Result};
use crate::jury::{Ballot, Jury, JuryRecord, Layout, Outcome};
use crate::scan::Scan;
use crate::score::statistics::mean;
use crate::score::{self, Standing, rubric};
use crate::suite::{Plan, Suite, Task};
use crate::surface::{Surface, Tool};

/// Each judge's own limit on requests still holds.
const SURFACES_AT_ONCE: usize = 32;

#[derive(Serialize)]
pub struct Calibration {
    kind: &'static str,
    schema_version: &'static str,
    pub data: String,
    pub call_items: usize,
    pub no_call_items: usize,
    /// The mean of the judges that trimming keeps.
    pub jury: Row,
    pub judges: Vec<Row>,
    pub configuration: JuryRecord,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub published: Vec<published::Check>,
}

/// Items weigh equally here, whatever their tool.
#[derive(Serialize)]
pub struct Row {
    pub id: String,
    pub standing: Option<Standing>,
    pub selection: Option<Accuracy>,
    /// Over the items that have expected arguments.
    pub arguments: Option<Accuracy>,
    pub restraint: Option<Accuracy>,
    pub missing: usize,
}

/// Asks every judge every item, each before its own tools.
pub async fn poll(
    jury: &Jury,
    items: &[Item],
    seed: u64,
    console: &Console,
) -> Result<(JuryRecord, Vec<Ballot>)> {
    let mut record = jury.record(1, console).await?;
    let (bar, quiet) = (console.steps("items", items.len()), Console::new(true));
    let ask = async |items: &[Item]| {
        let suite = suite_of(items);
        // Another order for each surface, or a tool that stands first in the data would always do so.
        let seed = crate::base::digest::rng(seed, &[&suite.hash]).next_u64();
        let scan =
            Scan::new(jury, Plan::seeded(seed), if items.len() > 1 { console } else { &quiet });
        let polled = scan.poll(&items[0].surface, &suite).await?;
        bar.inc(items.len() as u64);
        Ok::<_, Error>(polled)
    };
    let batches = items.chunk_by(|a, b| Arc::ptr_eq(&a.surface, &b.surface));
    let polled: Vec<_> =
        stream::iter(batches).map(ask).buffered(SURFACES_AT_ONCE).try_collect().await?;
    let mut ballots = Vec::new();
    for (part, cast) in polled {
        record.layouts.extend(part.layouts);
        record.judges = part.judges;
        ballots.extend(cast);
    }
    record.judges.iter_mut().for_each(|judge| judge.adaptations.clear());
    record.spent = jury.spending();
    Ok((record, ballots))
}

/// The items as one case, whose tools are names alone and have no defect.
pub fn case(name: String, items: &[Item], mut jury: JuryRecord, ballots: Vec<Ballot>) -> Case {
    let names: IndexSet<_> =
        items.iter().filter_map(|item| item.task.expect.tool.as_ref()).collect();
    let tools = names.into_iter().filter_map(|name| Tool::named(json!({"name": name}))).collect();
    if jury.judges.iter().all(|judge| judge.protocol == "recorded") {
        let layout = |item: &Item| Layout {
            tools: item.surface.tool_names().map(String::from).collect(),
            tasks: vec![item.task.id.clone()],
        };
        jury.layouts = items.iter().map(layout).collect();
    }
    let suite = suite_of(items);
    let mut case =
        Case::new(name, rubric::DEFAULT, Surface::of_tools(tools), suite, &jury, Vec::new());
    case.jury.spent = jury.spent;
    case.jury.fingerprint = jury.fingerprint.clone();
    case.add_jury(jury, ballots);
    case
}

fn suite_of(items: &[Item]) -> Suite {
    Suite::freeze(items.iter().map(|item| item.task.clone()).collect(), None, Vec::new())
}

impl Calibration {
    pub fn of(case: &Case) -> Self {
        let (sheet, score, tasks) =
            (case.sheet(), score::compute(&case.evidence()), &case.suite.tasks);
        let row = |id: &str, standing, judges: &[usize]| {
            let accuracy = |applies: &dyn Fn(&Task) -> bool, counts: fn(Outcome) -> bool| {
                let credit = |task: usize| {
                    let cast = judges.iter().flat_map(|judge| &sheet[*judge][task]);
                    mean(cast.map(|ballot| f64::from(counts(ballot.outcome))))
                };
                let asked = (0..tasks.len()).filter(|task| applies(&tasks[*task]));
                Accuracy::of(asked.filter_map(credit))
            };
            let fills_arguments =
                judges.iter().all(|judge| case.jury.judges[*judge].fills_arguments);
            let is_right = |outcome| outcome == Outcome::Right;
            let has_arguments =
                |task: &Task| task.expect.tool.is_some() && task.expect.arguments.is_some();
            Row {
                id: id.into(),
                standing,
                selection: accuracy(&|task| task.expect.tool.is_some(), Outcome::is_right_choice),
                arguments: accuracy(&|task| fills_arguments && has_arguments(task), is_right),
                restraint: accuracy(&|task| task.expect.tool.is_none(), is_right),
                missing: judges.iter().map(|judge| score.judges[*judge].missing).sum(),
            }
        };
        let is_kept = |judge: &usize| {
            score.value.is_some() && score.judges[*judge].standing == Standing::Kept
        };
        let call_items = tasks.iter().filter(|task| task.expect.tool.is_some()).count();
        let judges = score.judges.iter().enumerate();
        Self {
            kind: "agent-tool-calibration",
            schema_version: "1.0",
            data: case.name.clone(),
            call_items,
            no_call_items: tasks.len() - call_items,
            jury: row("the jury", None, &Vec::from_iter((0..sheet.len()).filter(is_kept))),
            judges: judges.map(|(index, it)| row(&it.id, Some(it.standing), &[index])).collect(),
            configuration: case.jury.clone(),
            published: Vec::new(),
        }
    }
}
