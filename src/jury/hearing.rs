//! All that the judges of one scan have in common.

use super::layout::{Placing, WindowPolicy};
use super::matching::Matcher;
use crate::model::ToolSpec;
use crate::suite::{Suite, Task};
use crate::surface::{Surface, Tool};

pub struct Hearing<'a> {
    pub tools: Vec<&'a Tool>,
    /// The same tools, as a language model is offered them before any adaptation.
    pub specs: Vec<ToolSpec>,
    pub tasks: &'a [Task],
    pub placings: Vec<Placing>,
    pub repeats: u32,
    pub matcher: Matcher<'a>,
}

impl<'a> Hearing<'a> {
    pub fn new(
        surface: &'a Surface,
        suite: &'a Suite,
        window: Option<WindowPolicy>,
        seed: u64,
        repeats: u32,
    ) -> Self {
        let tools = surface.callable();
        let specs: Vec<_> =
            tools.iter().filter(|_| window.is_some()).map(|tool| ToolSpec::of(tool)).collect();
        let whole = || {
            vec![Placing {
                tools: (0..tools.len()).collect(),
                tasks: (0..suite.tasks.len()).collect(),
            }]
        };
        let placings = window.map_or_else(whole, |window| window.place(&specs, &suite.tasks, seed));
        Self {
            tools,
            specs,
            tasks: &suite.tasks,
            placings,
            repeats,
            matcher: Matcher::new(surface),
        }
    }

    /// Each asking as (placing, task, repeat). Those with one prefix stand together, because a
    /// local server keeps only its latest prefix.
    pub fn askings(&self) -> impl Iterator<Item = (usize, usize, u32)> {
        let of_placing = move |(index, placing): (usize, &Placing)| {
            let tasks = placing.tasks.clone().into_iter();
            tasks.flat_map(move |task| (0..self.repeats).map(move |repeat| (index, task, repeat)))
        };
        self.placings.iter().enumerate().flat_map(of_placing)
    }

    pub fn ballots_per_judge(&self) -> usize {
        self.tasks.len() * self.repeats as usize
    }
}
