//! Whether the score measures anything: damage a surface, and it has to fall.

mod damage;
pub mod summary;

use std::collections::HashMap;

use serde::Serialize;

pub use damage::Damage;

use crate::base::{Console, Error, Result, text};
use crate::jury::Jury;
use crate::scan::{Scan, Tasks};
use crate::score::statistics::{mean, rounded};
use crate::suite::{Plan, Suite};
use crate::surface::{Source, Surface};

#[derive(Serialize)]
pub struct Study {
    kind: &'static str,
    schema_version: &'static str,
    pub damages: Vec<Summary>,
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

pub async fn run(
    surfaces: &[Surface],
    damages: &[Damage],
    jury: &Jury,
    plan: Plan,
    console: &Console,
) -> Result<Study> {
    let silent = Console::silent();
    let scan = Scan::new(jury, plan, &silent);
    let write = async |surface: &Surface| scan.suite(surface, Tasks::Generated(None)).await;
    let score = async |surface: &Surface, suite: Suite| {
        let score = scan.report(surface.clone(), Tasks::Given(suite)).await?.score;
        let incomplete = || {
            Error::incomplete("some ballots are missing")
                .fix("run this again to go on from the cache")
        };
        score.value.filter(|_| score.complete).ok_or_else(incomplete)
    };
    let mut subjects = Vec::new();
    for surface in surfaces {
        let name = Source::names(&surface.sources);
        console.note(text::inert(&format!("Damaging {name}")));
        let suite = write(surface).await?;
        let mut damaged = Vec::new();
        for &damage in damages {
            let worse = damage.apply(surface, plan.seed);
            let frozen = score(&worse, following_names(&suite, surface, &worse)).await?;
            let fresh = score(&worse, write(&worse).await?).await?;
            damaged.push(Scores { damage, frozen, fresh });
        }
        let intact = score(surface, suite).await?;
        let (hash, tools) = (surface.hash(), surface.tools.len());
        subjects.push(Subject { name, hash, tools, intact, damaged });
    }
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
    Ok(Study { kind: "agent-tool-validity", schema_version: "1.0", damages, surfaces: subjects })
}

/// A renamed tool is still the right answer to its tasks.
fn following_names(suite: &Suite, intact: &Surface, damaged: &Surface) -> Suite {
    let renamed: HashMap<_, _> = intact.tool_names().zip(damaged.tool_names()).collect();
    let mut tasks = suite.tasks.clone();
    for tool in tasks.iter_mut().filter_map(|task| task.expect.tool.as_mut()) {
        *tool = renamed[tool.as_str()].into();
    }
    Suite::freeze(tasks, suite.recipe.clone(), Vec::new())
}
