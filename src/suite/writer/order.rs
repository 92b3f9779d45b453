//! Which kinds of task each tool is to get.

use itertools::Itertools;

use crate::base::{Shape, digest};
use crate::suite::{Kind, Plan};
use crate::surface::Tool;

const CALLS: [Kind; 3] = [Kind::Everyday, Kind::Values, Kind::Situation];

pub struct Order {
    /// Among the callable tools.
    pub tool: usize,
    /// How many call tasks it should end up with. `kinds` has one more, as a spare.
    pub calls: usize,
    pub kinds: Vec<Kind>,
}

impl Plan {
    /// The call tasks for each of this many tools, and the no-call tasks in all.
    pub(crate) fn sizes(&self, tools: usize) -> (usize, usize) {
        let no_calls = self.min_tasks.div_ceil(5).max(tools);
        let calls = self.min_tasks.saturating_sub(no_calls).div_ceil(tools.max(1));
        (calls.max(self.tasks_per_tool), no_calls)
    }
}

/// Half of the no-call tasks leave out a value, where some tool requires one.
pub fn for_each(
    tools: &[&Tool],
    wanted: &[usize],
    (calls, no_calls): (usize, usize),
    seed: u64,
) -> Vec<Order> {
    let lot = |tool: usize| digest::of_bytes(format!("{seed} {}", tools[tool].name()));
    let order = |&tool: &usize| {
        let has_parameters = !tools[tool].parameters().is_empty();
        // After one of each kind, tools start at different ones, so that no kind outweighs the others.
        let start = lot(tool).bytes().map(usize::from).sum::<usize>();
        let kind = |index: usize| match CALLS[if index < 3 { index } else { (index + start) % 3 }] {
            Kind::Values if !has_parameters => Kind::Everyday,
            kind => kind,
        };
        Order { tool, calls, kinds: (0..=calls).map(kind).collect() }
    };
    let mut orders = wanted.iter().map(order).collect_vec();

    let dealt = (0..orders.len()).sorted_by_cached_key(|at| lot(orders[*at].tool)).collect_vec();
    let requires =
        |at: &&usize| !Shape::of(tools[wanted[**at]].input_schema()).required().is_empty();
    let incomplete = dealt.iter().filter(requires).cycle().take(no_calls / 2).collect_vec();
    let unused_first = dealt.iter().rev().sorted_by_key(|at| incomplete.contains(at));
    let near = unused_first.collect_vec().into_iter().cycle().take(no_calls - incomplete.len());
    incomplete.into_iter().for_each(|at| orders[*at].kinds.push(Kind::MissingValue));
    near.for_each(|at| orders[*at].kinds.push(Kind::NoTool));
    orders
}
