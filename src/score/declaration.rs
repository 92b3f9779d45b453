//! The declaration category: what the static rules' findings leave of 100.

use indexmap::IndexMap;

use super::Rubric;
use super::statistics::mean;
use crate::lint::{Basis, Cost, Defect, cost};

/// What one tool's findings come to.
#[derive(Clone, Copy, Default)]
pub struct Toll {
    /// The dearest cost to its choice. Rubric 1.0 has none.
    pub choice: f64,
    pub burden: f64,
}

impl Toll {
    pub fn chosen(self) -> f64 {
        1.0 - self.choice
    }

    /// It falls ever more slowly, so no tool reaches a floor where more defects are free.
    pub fn called(self) -> f64 {
        100.0 / (1.0 + self.burden)
    }

    pub fn value(self) -> f64 {
        self.chosen() * self.called()
    }
}

pub fn by_tool<'a, 'd>(
    rubric: &Rubric,
    tools: impl Iterator<Item = &'a str>,
    defects: impl IntoIterator<Item = &'d Defect>,
) -> IndexMap<&'a str, Toll> {
    let mut tolls: IndexMap<_, _> = tools.map(|name| (name, Toll::default())).collect();
    let (mut on_all, mut dearest_at) = (0.0, IndexMap::<_, f64>::new());
    for defect in defects.into_iter().filter(|defect| defect.basis == Basis::Declared) {
        let tool = defect.tool.as_deref().map(|name| tolls.get_index_of(name));
        match (rubric.costs, defect.cost, tool) {
            (Some(costs), _, None) => on_all += costs[defect.severity as usize],
            (Some(costs), _, Some(Some(tool))) => {
                tolls[tool].burden += costs[defect.severity as usize]
            }
            (None, Some(Cost::Choice(share)), Some(Some(tool))) => {
                tolls[tool].choice = tolls[tool].choice.max(share);
            }
            (None, Some(Cost::Choice(share)), None) => {
                tolls.values_mut().for_each(|toll| toll.choice = toll.choice.max(share));
            }
            (None, Some(Cost::Call(burden)), Some(Some(tool))) => {
                let place = cost::without_description(&defect.pointer);
                let dearest = dearest_at.entry((tool, place)).or_default();
                *dearest = dearest.max(burden);
            }
            _ => {}
        }
    }
    dearest_at.into_iter().for_each(|((tool, _), burden)| tolls[tool].burden += burden);
    tolls.values_mut().for_each(|toll| toll.burden += on_all);
    tolls
}

/// The two means are taken apart, so that a cost weighs the same on whichever tool it falls.
pub fn value<'a, 'd>(
    rubric: &Rubric,
    tools: impl Iterator<Item = &'a str>,
    defects: impl IntoIterator<Item = &'d Defect>,
) -> f64 {
    means(&by_tool(rubric, tools, defects)).iter().product()
}

pub fn means(tolls: &IndexMap<&str, Toll>) -> [f64; 2] {
    [Toll::chosen, Toll::called].map(|part| mean(tolls.values().copied().map(part)).unwrap_or(0.0))
}
