//! The declaration category: what the static rules' findings leave of 100.

use indexmap::IndexMap;

use super::Rubric;
use super::statistics::mean;
use crate::lint::{Basis, Defect};
use crate::surface::Surface;

/// 100 ÷ (1 + burden) falls ever more slowly, so no tool reaches a floor where more defects are free.
pub fn by_tool<'a>(
    rubric: &Rubric,
    surface: &'a Surface,
    defects: &[Defect],
) -> IndexMap<&'a str, f64> {
    let mut burdens: IndexMap<_, _> = surface.tool_names().map(|name| (name, 0.0)).collect();
    let mut on_all = 0.0;
    for defect in defects.iter().filter(|defect| defect.basis == Basis::Declared) {
        let burden = defect.tool.as_deref().map_or(Some(&mut on_all), |tool| burdens.get_mut(tool));
        if let Some(burden) = burden {
            *burden += rubric.cost(defect.severity);
        }
    }
    burdens.into_iter().map(|(name, own)| (name, 100.0 / (1.0 + own + on_all))).collect()
}

pub fn value(rubric: &Rubric, surface: &Surface, defects: &[Defect]) -> f64 {
    mean(by_tool(rubric, surface, defects).into_values()).unwrap_or(0.0)
}
