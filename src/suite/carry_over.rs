//! An earlier report's tasks, for a surface that has changed since.

use std::collections::{HashMap, HashSet};

use super::{Author, Kind, Plan, Recipe, Suite, Task, off_topic};
use crate::base::{Console, Result, Shape, digest, text};
use crate::surface::{Surface, Tool};

pub struct CarryOver<'a> {
    pub suite: &'a Suite,
    /// They take the place of the ones that were added to `suite`.
    pub typed: Option<Suite>,
    pub old: &'a Surface,
    pub new: &'a Surface,
    /// Whether a judge will fill in arguments.
    pub scores_arguments: bool,
}

impl CarryOver<'_> {
    /// The tasks that still have their right answer, and new ones for the tools that have none.
    pub async fn suite(&self, plan: Plan, author: &Author<'_>, console: &Console) -> Result<Suite> {
        let tasks = self.kept();
        let all = tasks.iter().chain(self.typed.iter().flat_map(|typed| &typed.tasks));
        let tested: HashSet<_> = all.filter_map(|task| task.expect.tool.clone()).collect();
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

        let mut gaps = self.suite.gaps.clone();
        gaps.retain(|gap| tested.contains(&gap.tool));
        let (kept, mut recipe, check) =
            (tasks.len(), self.suite.recipe.clone(), self.suite.check.clone());
        recipe.iter_mut().filter(|_| self.typed.is_some()).for_each(|it| it.added = None);
        let suite = Suite { check, ..Suite::freeze(tasks, recipe, gaps) };
        let suite = suite.with_added(self.typed.clone())?;
        let unwritten = suite.tasks.len();
        let plan = Plan { tasks_per_tool: count, ..plan };
        let suite = suite.with_more_tasks(self.new, &lacking, plan, author, console).await?;
        console.note(format!(
            "Kept {kept} of the baseline's {}, and wrote {} new",
            text::count(self.suite.tasks.len(), "task"),
            suite.tasks.iter().filter(|task| !task.is_spare).count() - unwritten
        ));
        Ok(suite)
    }

    fn kept(&self) -> Vec<Task> {
        let [old, new]: [HashMap<_, _>; 2] = [self.old, self.new].map(|surface| {
            surface.callable().into_iter().map(|tool| (tool.name(), tool)).collect()
        });
        let renamings = self.old.renamings(self.new);
        let name_now = |name: &str| renamings.get(name).copied().unwrap_or(name).to_owned();
        let old: HashMap<_, _> = old.into_iter().map(|(name, it)| (name_now(name), it)).collect();
        let has_grown = new.keys().any(|name| !old.contains_key(*name));
        let errands = off_topic::choose(&self.new.callable(), 0);
        let holds = |task: &Task| match (task.kind, &task.near) {
            (Some(Kind::MissingValue), Some(tool)) => {
                new.get(&**tool).zip(task.omits.as_deref()).is_some_and(|(tool, omitted)| {
                    Shape::of(tool.input_schema()).required().contains(omitted)
                })
            }
            // A new tool may serve what none did. Checkers can tell, where there are any.
            (Some(Kind::NoTool), _) if has_grown && !task.is_generated() => {
                errands.contains(&task.request.as_str())
            }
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
        // The check accepted these, so the task does not go when one of them does.
        let without_lost_equals = |task: &Task| {
            let mut task = task.clone().renamed(name_now);
            if task.is_generated() {
                task.expect
                    .or
                    .retain(|it| it.tool.as_deref().is_none_or(|it| new.contains_key(it)));
                task = task.sealed();
            }
            task
        };
        let typed = self.typed.iter().flat_map(|typed| &typed.tasks);
        let (ids, requests): (HashSet<_>, HashSet<_>) =
            typed.map(|it| (&it.id, &it.request)).unzip();
        let were_added = self.typed.is_some() && self.suite.recipe.is_some();
        let stays = |it: &&Task| !(it.is_typed() && (were_added || requests.contains(&it.request)));
        let kept = self.suite.tasks.iter().filter(stays).map(without_lost_equals).filter(holds);
        let with_free_id = |mut task: Task| {
            while task.is_typed() && ids.contains(&task.id) {
                task.id.push('+');
            }
            task
        };
        kept.map(with_free_id).collect()
    }
}

impl Suite {
    /// With `plan.tasks_per_tool` new tasks for each of the named tools.
    pub async fn with_more_tasks(
        mut self,
        surface: &Surface,
        names: &[&str],
        plan: Plan,
        author: &Author<'_>,
        console: &Console,
    ) -> Result<Self> {
        if names.is_empty() {
            return Ok(self);
        }
        let sizes = (plan.tasks_per_tool, 0);
        let (mut added, gaps) =
            author.more_tasks(surface, names, sizes, &self.tasks, plan.seed, console).await?;
        let names = HashSet::<_>::from_iter(names.iter().copied());
        added.retain(|task| task.expect.tool.as_deref().is_some_and(|tool| names.contains(tool)));
        self.gaps.extend(gaps.into_iter().filter(|gap| names.contains(&*gap.tool)));

        let is_another = |recipe: &&mut Recipe| recipe.writer != author.recipe(plan).writer;
        if let Some(recipe) = self.recipe.as_mut().filter(is_another).filter(|_| !added.is_empty())
        {
            recipe.added = Some(digest::of_json(&added));
        }
        let checked = self.check.iter().flat_map(|check| &check.tasks).map(|it| &it.task);
        let ids: HashSet<_> = self.tasks.iter().map(|task| &task.id).chain(checked).collect();
        for task in &mut added {
            while ids.contains(&task.id) {
                task.id.push('+');
            }
        }
        self.tasks.extend(added);
        Ok(Self { check: self.check, ..Self::freeze(self.tasks, self.recipe, self.gaps) })
    }
}

/// Whether these are parameters of the tool, and all that it requires. A renamed one is no loss of legibility.
fn takes<'a>(tool: &Tool, names: impl Iterator<Item = &'a String>) -> bool {
    let names = HashSet::<_>::from_iter(names.map(String::as_str));
    let declared = tool.parameters();
    Shape::of(tool.input_schema()).required().iter().all(|name| names.contains(name))
        && names.iter().all(|name| declared.contains_key(name))
}
