//! Whatever generates tasks, behind one interface.

use futures_util::future::join;
use serde_json::Value;

use super::writer::{self, Writer};
use super::writer_v1::{self, WriterV1};
use super::{Gap, Plan, Recipe, Suite, Task, no_usable_task, template};
use crate::base::{Console, Result};
use crate::model::Client;
use crate::surface::Surface;

pub enum Author<'a> {
    Templates,
    /// A language model under rubric 1.0, which fits requests to drawn arguments.
    V1(&'a Client),
    /// One under rubric 2.0. Its tasks have yet to be checked, in the way that `check` describes.
    V2 {
        writer: &'a Client,
        check: Value,
    },
}

impl Author<'_> {
    pub fn recipe(&self, plan: Plan) -> Recipe {
        match self {
            Self::Templates => template::recipe(plan),
            Self::V1(writer) => writer_v1::recipe(plan, writer),
            Self::V2 { writer, check } => writer::recipe(plan, writer, check),
        }
    }

    pub async fn suite(&self, surface: &Surface, plan: Plan, console: &Console) -> Result<Suite> {
        const NOTE: &str = "Writing tasks with a language model";
        match *self {
            Self::Templates => Ok(template::write(surface, plan)),
            Self::V1(writer) => {
                console.note(NOTE);
                WriterV1::new(surface, plan.seed, writer, console).suite(plan).await
            }
            Self::V2 { writer, .. } => {
                console.note(NOTE);
                let (writer, names) =
                    (Writer::new(surface, plan.seed, writer), Vec::from_iter(surface.tool_names()));
                // Side by side, so that one round of `files` asks for both.
                let single = writer.tasks(&names, |it| plan.sizes(it), &[], console);
                let (single, chains) = join(single, writer.chain_tasks()).await;
                let (mut tasks, gaps) = single?;
                if tasks.iter().all(|task| task.expect.tool.is_none()) {
                    return Err(no_usable_task(&gaps));
                }
                tasks.extend(chains?);
                Ok(Suite::freeze(tasks, Some(self.recipe(plan)), gaps))
            }
        }
    }

    /// Besides `taken`, so many call tasks for each named tool, and so many no-call tasks in all.
    /// Templates give call tasks alone, for every tool.
    pub async fn more_tasks(
        &self,
        surface: &Surface,
        names: &[&str],
        (calls, no_calls): (usize, usize),
        taken: &[Task],
        seed: u64,
        console: &Console,
    ) -> Result<(Vec<Task>, Vec<Gap>)> {
        match *self {
            Self::Templates => Ok(template::calls(surface, calls, seed)),
            Self::V1(writer) => {
                let mut writer = WriterV1::new(surface, seed, writer, console).avoiding(taken);
                let (mut tasks, gaps) = writer.calls(names, calls).await?;
                tasks.extend(writer.no_calls(no_calls).await?);
                Ok((tasks, gaps))
            }
            Self::V2 { writer, .. } => {
                let writer = Writer::new(surface, seed, writer);
                writer.tasks(names, |_| (calls, no_calls), taken, console).await
            }
        }
    }
}
