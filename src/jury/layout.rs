//! Which tools each task is shown, and in what order. It is the same for every judge.
//!
//! Tasks share a few layouts, because a provider's prompt cache pays only for a repeated prefix.

use std::collections::{HashMap, VecDeque};

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::digest;
use crate::model::{Profile, ToolSpec, embedded};
use crate::suite::Task;

const NEIGHBOURS: usize = 8;
const MOST_ORDERS: usize = 4;
const TASKS_PER_ORDER: usize = 15;
/// Kept free for the instructions and the request.
const MESSAGE_TOKENS: usize = 512;
/// Fewer than the usual four, so that a window errs on the small side.
const BYTES_PER_TOKEN: usize = 3;

/// How much of a surface one request may show.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct WindowPolicy {
    /// The most tools: the lowest limit among the judges.
    pub max_tools: usize,
    /// The most tokens of tools: what the smallest context among the judges leaves.
    pub max_tokens: usize,
    /// How many of its most similar tools are shown with the expected one, room permitting.
    pub neighbours: usize,
    /// The most orders in which one window is shown.
    pub orders: usize,
}

/// The tools that some tasks were shown.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Layout {
    /// The tools' names, in the order in which they were shown.
    pub tools: Vec<String>,
    /// The tasks' ids.
    pub tasks: Vec<String>,
}

/// A layout by position in the callable tools and in the suite.
pub struct Arrangement {
    pub tools: Vec<usize>,
    pub tasks: Vec<usize>,
}

impl WindowPolicy {
    /// `None` for a jury without a language model, which has no limits and no order.
    pub fn fitting<'a>(judges: impl Iterator<Item = &'a Profile>) -> Option<Self> {
        let room = |judge: &Profile| {
            let kept_free = MESSAGE_TOKENS + judge.settings.max_output_tokens.unwrap_or(0) as usize;
            judge.limits.map(|it| (it.max_tools, it.context_tokens.saturating_sub(kept_free)))
        };
        let (max_tools, max_tokens) =
            judges.filter_map(room).reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)))?;
        Some(Self { max_tools, max_tokens, neighbours: NEIGHBOURS, orders: MOST_ORDERS })
    }

    /// With room for so many more tokens and bytes beside the tools.
    pub fn leaving(self, tokens: usize, bytes: usize) -> Self {
        Self {
            max_tokens: self.max_tokens.saturating_sub(tokens + bytes / BYTES_PER_TOKEN),
            ..self
        }
    }

    /// The windows, each with its tasks. `subjects` has the tool that each task has to be shown.
    pub fn windows(
        &self,
        tools: &[ToolSpec],
        subjects: &[Option<&str>],
        seed: u64,
    ) -> Vec<Arrangement> {
        let position: HashMap<_, _> =
            tools.iter().enumerate().map(|(index, tool)| (tool.name.as_str(), index)).collect();
        let subjects = Vec::from_iter(subjects.iter().map(|name| position.get((*name)?).copied()));
        let packer = Packer::new(self, tools, seed);
        let (windows, window_of) = packer.windows(subjects.iter().flatten().copied().collect());

        let mut any_window = (0..windows.len()).cycle();
        let mut windows = Vec::from_iter(
            windows.into_iter().map(|tools| Arrangement { tools, tasks: Vec::new() }),
        );
        for (task, subject) in subjects.iter().enumerate() {
            let window = subject.map(|tool| window_of[&tool]).or_else(|| any_window.next());
            windows[window.unwrap_or(0)].tasks.push(task);
        }
        windows.iter_mut().for_each(|window| window.tasks.sort_by_key(|task| subjects[*task]));
        windows
    }

    /// Each window in a few orders.
    pub fn place(
        &self,
        tools: &[ToolSpec],
        subjects: &[Option<&str>],
        seed: u64,
    ) -> Vec<Arrangement> {
        let mut arrangements = Vec::new();
        // Tasks are dealt out tool by tool, so that each tool meets every order.
        for Arrangement { tools: window, tasks: tasks_here } in self.windows(tools, subjects, seed)
        {
            let orders = (tasks_here.len() / TASKS_PER_ORDER)
                .clamp(2, self.orders)
                .min(tasks_here.len())
                .min(window.len());
            for order in 0..orders {
                // Rotations put each tool early, late and in between.
                let mut tools = window.clone();
                tools.rotate_left(order * window.len() / orders);
                arrangements.push(Arrangement {
                    tools,
                    tasks: tasks_here.iter().copied().skip(order).step_by(orders).collect(),
                });
            }
        }
        arrangements
    }
}

impl Arrangement {
    pub fn record(&self, tools: &[ToolSpec], tasks: &[Task]) -> Layout {
        Layout {
            tools: self.tools.iter().map(|tool| tools[*tool].name.clone()).collect(),
            tasks: self.tasks.iter().map(|task| tasks[*task].id.clone()).collect(),
        }
    }
}

struct Packer<'a> {
    policy: &'a WindowPolicy,
    tools: &'a [ToolSpec],
    tokens: Vec<usize>,
    seed: u64,
}

impl<'a> Packer<'a> {
    fn new(policy: &'a WindowPolicy, tools: &'a [ToolSpec], seed: u64) -> Self {
        let tokens = tools
            .iter()
            .map(|tool| {
                serde_json::to_vec(tool).map_or(0, |json| json.len()).div_ceil(BYTES_PER_TOKEN)
            })
            .collect();
        Self { policy, tools, tokens, seed }
    }

    /// Sorted by a hash of each name, so that adding a tool leaves the order of the others alone.
    fn shuffled(&self, tools: impl IntoIterator<Item = usize>, purpose: &str) -> Vec<usize> {
        let mut tools = Vec::from_iter(tools);
        tools.sort_by_cached_key(|tool| {
            digest::of_bytes(format!("{} {purpose} {}", self.seed, self.tools[*tool].name))
        });
        tools
    }

    /// Whether the window would still be within `quarters` fourths of both limits with these tools added.
    fn has_room(&self, window: &IndexSet<usize>, more: &[usize], quarters: usize) -> bool {
        let all = || window.iter().chain(more.iter().filter(|tool| !window.contains(*tool)));
        4 * all().count() <= quarters * self.policy.max_tools
            && 4 * all().map(|tool| self.tokens[*tool]).sum::<usize>()
                <= quarters * self.policy.max_tokens
    }

    /// The windows, and for each expected tool the one that holds it with its neighbours.
    fn windows(&self, expected: IndexSet<usize>) -> (Vec<Vec<usize>>, HashMap<usize, usize>) {
        let everything = self.shuffled(0..self.tools.len(), "order");
        if self.has_room(&IndexSet::new(), &everything, 4) {
            return (vec![everything], expected.into_iter().map(|tool| (tool, 0)).collect());
        }
        let circles = self.circles(&expected);
        let mut waiting = VecDeque::from(self.shuffled(expected, "order"));
        let (mut windows, mut window_of) = (Vec::new(), HashMap::new());
        while windows.is_empty() || !waiting.is_empty() {
            let mut window = IndexSet::new();
            // Tools that are in the window as neighbours come next, since they need the least room.
            let mut next = 0;
            while let Some(&tool) = window.get_index(next).or(waiting.front()) {
                let is_from_queue = next >= window.len();
                let is_waiting = circles.contains_key(&tool) && !window_of.contains_key(&tool);
                if is_waiting && (window.is_empty() || self.has_room(&window, &circles[&tool], 3)) {
                    window.extend(&circles[&tool]);
                    window_of.insert(tool, windows.len());
                    while waiting.pop_front_if(|it| window_of.contains_key(it)).is_some() {}
                } else if is_from_queue {
                    break;
                }
                next += usize::from(!is_from_queue);
            }
            // Of a very large surface, each window is filled from another stretch.
            let stretch = if everything.len() > embedded::MOST_COMPARED {
                2 * self.policy.max_tools
            } else {
                everything.len()
            };
            let others = everything.iter().cycle().skip(windows.len() * stretch % everything.len());
            for tool in self.shuffled(
                others.take(stretch.min(everything.len())).copied(),
                &windows.len().to_string(),
            ) {
                if window.len() < self.policy.max_tools
                    && (window.is_empty() || self.has_room(&window, &[tool], 4))
                {
                    window.insert(tool);
                }
            }
            windows.push(self.shuffled(window, "order"));
        }
        (windows, window_of)
    }

    /// Each expected tool with as many of its neighbours as fit. The nearest comes in any case,
    /// since it is the likeliest mistake.
    fn circles(&self, expected: &IndexSet<usize>) -> HashMap<usize, Vec<usize>> {
        let texts: Vec<_> =
            self.tools.iter().map(|tool| embedded::gist(&tool.name, &tool.description)).collect();
        let circle = |(tool, neighbours): (usize, Vec<usize>)| {
            let mut circle = IndexSet::from([tool]);
            for neighbour in neighbours {
                if circle.len() == 1 || self.has_room(&circle, &[neighbour], 3) {
                    circle.insert(neighbour);
                }
            }
            (tool, Vec::from_iter(circle))
        };
        let wanted = Vec::from_iter(expected.iter().copied());
        wanted
            .iter()
            .copied()
            .zip(embedded::nearest(&texts, &wanted, self.policy.neighbours))
            .map(circle)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// Groups of three tools that share a word, and three tasks for each tool.
    fn place(tools: usize, max_tools: usize, max_tokens: usize) -> Vec<Arrangement> {
        let spec = |n: usize| ToolSpec {
            name: format!("topic{}_verb{n}", n / 3),
            description: String::new(),
            parameters: json!({}),
        };
        let tools: Vec<_> = (0..tools).map(spec).collect();
        let subject = |task: usize| tools.get(task / 3).map(|tool| &*tool.name);
        let subjects = Vec::from_iter((0..3 * tools.len() + 12).map(subject));
        WindowPolicy { max_tools, max_tokens, neighbours: NEIGHBOURS, orders: MOST_ORDERS }
            .place(&tools, &subjects, 1)
    }

    #[test]
    fn a_surface_that_fits_is_shown_whole_in_a_few_orders() {
        let arrangements = place(16, 128, 100_000);
        assert_eq!(
            Vec::from_iter(
                arrangements
                    .iter()
                    .map(|arrangement| (arrangement.tools.len(), arrangement.tasks.len()))
            ),
            [(16, 15); 4]
        );
        let mut quarters: Vec<_> = arrangements
            .iter()
            .map(|arrangement| arrangement.tools.iter().position(|tool| *tool == 0).unwrap() / 4)
            .collect();
        quarters.sort_unstable();
        assert_eq!(quarters, [0, 1, 2, 3]);
    }

    #[test]
    fn a_window_holds_the_expected_tool_and_its_neighbours_within_the_limits() {
        for (max_tools, max_tokens, most) in [(32, 100_000, 32), (128, 440, 22), (4, 100_000, 4)] {
            let arrangements = place(300, max_tools, max_tokens);
            let mut placed: Vec<_> =
                arrangements.iter().flat_map(|arrangement| arrangement.tasks.clone()).collect();
            placed.sort_unstable();
            assert_eq!(placed, Vec::from_iter(0..912));
            for Arrangement { tools, tasks } in &arrangements {
                assert!((most - 2..=most).contains(&tools.len()), "{}", tools.len());
                let group = |task: &usize| task / 9 * 3..task / 9 * 3 + 3;
                assert!(
                    tasks
                        .iter()
                        .filter(|task| **task < 900)
                        .flat_map(group)
                        .all(|tool| tools.contains(&tool))
                );
            }
        }
        assert!(place(300, 128, 100_000).len() <= 20);
    }
}
