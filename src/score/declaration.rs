//! The declaration category: what the static rules' findings leave of 100.

use indexmap::IndexMap;

use super::rubric;
use super::statistics::mean;
use crate::lint::{Basis, Defect};
use crate::surface::Surface;

/// Each defect takes a share of what is left, so no tool reaches a floor where more are free.
pub fn by_tool<'a>(surface: &'a Surface, defects: &[Defect]) -> IndexMap<&'a str, f64> {
    let mut values: IndexMap<_, _> = surface.tool_names().map(|name| (name, 100.0)).collect();
    for defect in defects.iter().filter(|defect| defect.basis == Basis::Declared) {
        if let Some(value) = defect.tool.as_deref().and_then(|tool| values.get_mut(tool)) {
            *value *= 1.0 - rubric::cost(defect.severity);
        }
    }
    values
}

pub fn value(surface: &Surface, defects: &[Defect]) -> f64 {
    mean(by_tool(surface, defects).into_values()).unwrap_or(0.0)
}
