//! An earlier report's tasks, for a surface that has changed since.

use std::collections::{HashMap, HashSet};

use super::{Kind, ModelWriter, Plan, Suite, Task, off_topic, template};
use crate::base::{Console, Result, Shape, digest, text};
use crate::model::Client;
use crate::surface::{Surface, Tool};

pub struct CarryOver<'a> {
    pub suite: &'a Suite,
    pub old: &'a Surface,
    pub new: &'a Surface,
    /// Whether a judge will fill in arguments.
    pub scores_arguments: bool,
}

impl CarryOver<'_> {
    /// The tasks that still have their right answer, and new ones for the tools that have none.
    pub async fn suite(
        &self,
        plan: Plan,
        writer: Option<&Client>,
        console: &Console,
    ) -> Result<Suite> {
        let mut tasks = self.kept();
        let tested: HashSet<_> = tasks.iter().filter_map(|task| task.expect.tool.clone()).collect();
        let known = self.old.positions();
        let was_tested: HashSet<_> =
            self.suite.tasks.iter().map(|task| task.expect.tool.as_deref()).collect();
        let lacks_tasks = |name: &&str| {
            !tested.contains(*name)
                && (!known.contains_key(name) || was_tested.contains(&Some(name)))
        };
        let lacking: Vec<_> =
            self.new.callable().into_iter().map(Tool::name).filter(lacks_tasks).collect();
        let usual =
            tasks.iter().filter(|task| task.expect.tool.is_some()).count() / tested.len().max(1);
        let count = usual.clamp(plan.tasks_per_tool, 100);

        let (mut added, mut gaps) = match writer {
            _ if lacking.is_empty() => Default::default(),
            Some(writer) => {
                let writer = ModelWriter::new(self.new, plan.seed, writer, console);
                writer.avoiding(&tasks).calls(&lacking, count).await?
            }
            None => template::calls(self.new, count, plan.seed),
        };
        let lacking = HashSet::<_>::from_iter(lacking);
        added.retain(|task| task.expect.tool.as_deref().is_some_and(|tool| lacking.contains(tool)));
        gaps.retain(|gap| lacking.contains(&*gap.tool));
        gaps.extend(self.suite.gaps.iter().filter(|gap| tested.contains(&gap.tool)).cloned());
        console.note(format!(
            "Kept {} of the baseline's {}, and wrote {} new",
            tasks.len(),
            text::count(self.suite.tasks.len(), "task"),
            added.len()
        ));

        let mut recipe = self.suite.recipe.clone();
        let author = writer.map_or(template::WRITER, |writer| &writer.profile().model);
        if let Some(recipe) =
            recipe.as_mut().filter(|recipe| !added.is_empty() && recipe.writer != author)
        {
            recipe.added = Some(digest::of_json(&added));
        }
        let ids: HashSet<_> = tasks.iter().map(|task| task.id.clone()).collect();
        for task in &mut added {
            while ids.contains(&task.id) {
                task.id.push('+');
            }
        }
        tasks.extend(added);
        Ok(Suite::freeze(tasks, recipe, gaps))
    }

    fn kept(&self) -> Vec<Task> {
        let [old, new]: [HashMap<_, _>; 2] = [self.old, self.new].map(|surface| {
            surface.callable().into_iter().map(|tool| (tool.name(), tool)).collect()
        });
        let has_grown = new.keys().any(|name| !old.contains_key(name));
        let errands = off_topic::choose(&self.new.callable(), 0);
        let holds = |task: &&Task| match (task.kind, &task.near) {
            (Some(Kind::MissingValue), Some(tool)) => {
                new.get(&**tool).zip(task.omits.as_deref()).is_some_and(|(tool, omitted)| {
                    Shape::of(tool.input_schema()).required().contains(omitted)
                })
            }
            // A new tool may serve what none did.
            (Some(Kind::NoTool), _) if has_grown => errands.contains(&task.request.as_str()),
            _ => task.expect.answers().all(|(tool, arguments)| {
                let fits = |tool: Option<&&Tool>| {
                    tool.zip(arguments)
                        .is_none_or(|(tool, arguments)| takes(tool, arguments.keys()))
                };
                tool.is_none_or(|name| {
                    new.contains_key(name)
                        && (!self.scores_arguments || fits(new.get(name)) || !fits(old.get(name)))
                })
            }),
        };
        self.suite.tasks.iter().filter(holds).cloned().collect()
    }
}

/// Whether these are parameters of the tool, and all that it requires. A renamed one is no loss of legibility.
fn takes<'a>(tool: &Tool, names: impl Iterator<Item = &'a String>) -> bool {
    let names = HashSet::<_>::from_iter(names.map(String::as_str));
    let declared = tool.parameters();
    Shape::of(tool.input_schema()).required().iter().all(|name| names.contains(name))
        && names.iter().all(|name| declared.contains_key(name))
}
