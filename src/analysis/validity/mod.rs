//! Whether the score measures anything: it has to fall when a surface is damaged, and to predict
//! accuracy on independent requests.

mod damage;
mod prediction;
pub mod summary;

use std::collections::HashMap;

use serde::Serialize;

pub use damage::Damage;

use self::prediction::{Accuracy, Prediction};
use crate::base::{Console, Error, Result, text};
use crate::report::Report;
use crate::scan::{Scan, Tasks};
use crate::score::statistics::{mean, rounded};
use crate::suite::Suite;
use crate::surface::{Source, Surface};

#[derive(Serialize)]
pub struct Study {
    kind: &'static str,
    schema_version: &'static str,
    pub damages: Vec<Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prediction: Option<Prediction>,
    pub surfaces: Vec<Subject>,
}

/// One damage over all surfaces.
#[derive(Serialize)]
pub struct Summary {
    pub damage: Damage,
    pub frozen: Change,
    pub fresh: Change,
}

#[derive(Serialize)]
pub struct Change {
    pub mean: f64,
    /// The change on the surface that suffered least.
    pub highest: f64,
    /// On how many surfaces the score fell.
    pub lowered: usize,
}

#[derive(Serialize)]
pub struct Subject {
    pub name: String,
    hash: String,
    tools: usize,
    pub intact: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    accuracy: Option<Accuracy>,
    damaged: Vec<Scores>,
}

#[derive(Serialize)]
struct Scores {
    damage: Damage,
    /// On the tasks of the intact surface.
    frozen: f64,
    /// On tasks written from the damaged one.
    fresh: f64,
}

/// Each surface comes with its independent requests, if it has any.
pub async fn run(
    surfaces: &[(Surface, Option<Suite>)],
    damages: &[Damage],
    scan: Scan<'_>,
) -> Result<Study> {
    let (console, silent) = (scan.console, Console::silent());
    let mut subjects = Vec::new();
    for (surface, independent) in surfaces {
        console.note(text::inert(&format!("Scoring {}", Source::names(&surface.sources))));
        let subject =
            Subject::of(surface, independent, damages, Scan { console: &silent, ..scan }).await;
        // With replies from outside, one round asks for all that it can.
        subjects.push(if scan.jury.is_deferred() { subject } else { Ok(subject?) });
    }
    let subjects: Vec<_> = subjects.into_iter().collect::<Result<_>>()?;
    let summary = |(index, &damage): (usize, &Damage)| {
        let change = |of: fn(&Scores) -> f64| {
            let changes =
                || subjects.iter().map(|subject| of(&subject.damaged[index]) - subject.intact);
            Change {
                mean: rounded(mean(changes()).unwrap_or(0.0)),
                highest: rounded(changes().fold(f64::MIN, f64::max)),
                lowered: changes().filter(|change| *change < 0.0).count(),
            }
        };
        Summary { damage, frozen: change(|it| it.frozen), fresh: change(|it| it.fresh) }
    };
    let damages = damages.iter().enumerate().map(summary).collect();
    let prediction = Prediction::of(subjects.iter().filter_map(|subject| subject.accuracy));
    let (kind, schema_version) = ("agent-tool-validity", "1.1");
    Ok(Study { kind, schema_version, damages, prediction, surfaces: subjects })
}

impl Subject {
    async fn of(
        surface: &Surface,
        independent: &Option<Suite>,
        damages: &[Damage],
        scan: Scan<'_>,
    ) -> Result<Self> {
        let report = async |surface: &Surface, tasks| {
            let report = scan.report(surface.clone(), tasks).await?;
            let cause = match report.score.withheld {
                Some(withheld) => withheld.to_string(),
                None if report.score.complete && report.score.value.is_some() => return Ok(report),
                None => "Some ballots are missing. Run this again to go on from the cache.".into(),
            };
            Err(Error::incomplete(cause).about(report.subject()))
        };
        let value = |report: Result<Report>| report.map(|it| it.score.value.unwrap_or_default());
        let intact = report(surface, Tasks::Generated(None)).await?;
        let mut damaged = Vec::new();
        for &damage in damages {
            let worse = damage.apply(surface, scan.plan.seed);
            let suite = following_names(&intact.suite, surface, &worse);
            let frozen = report(&worse, Tasks::Given(suite)).await;
            let fresh = report(&worse, Tasks::Generated(None)).await;
            damaged.push(Scores { damage, frozen: value(frozen)?, fresh: value(fresh)? });
        }
        let accuracy = match independent.clone() {
            Some(suite) => {
                Accuracy::of(&intact.score, &report(surface, Tasks::Given(suite)).await?.score)
            }
            None => None,
        };
        let (name, hash, tools) = (intact.subject(), surface.hash(), surface.tools.len());
        Ok(Self { name, hash, tools, intact: value(Ok(intact))?, accuracy, damaged })
    }
}

/// A renamed tool is still the right answer to its tasks.
fn following_names(suite: &Suite, intact: &Surface, damaged: &Surface) -> Suite {
    let renamed: HashMap<_, _> = intact.tool_names().zip(damaged.tool_names()).collect();
    let tasks = suite.tasks.iter().map(|task| task.clone().renamed(|tool| renamed[tool].into()));
    Suite {
        check: suite.check.clone(),
        ..Suite::freeze(tasks.collect(), suite.recipe.clone(), Vec::new())
    }
}
