//! What most rules need.

pub(super) use serde_json::Value;

pub(super) use crate::base::Shape;
pub(super) use crate::base::text::{self, Pattern, words};
pub(super) use crate::lint::cost::{GUESSED, HINDERS, MISLEADS, OBSCURES, UNEXPLAINED, UNNAMED};
pub(super) use crate::lint::entry::{Entry, names_as_code, place};
pub(super) use crate::lint::observation::{Observation, distinct_tasks, has_right_choice};
pub(super) use crate::lint::parameter::{Open, Parameter};
pub(super) use crate::lint::rule::{Check, Finding, Rule, Spot, at};
pub(super) use crate::lint::{Confidence, Harm, Ruleset, Severity};
pub(super) use crate::surface::Surface;
pub(super) use crate::surface::wording::Substance;

/// The start of a text from the surface, as evidence.
pub(super) fn quoted(said: &str) -> String {
    format!("\"{}\"", text::clip(said, 100))
}

pub(super) fn has_example(shape: &Shape) -> bool {
    shape.get("examples").or(shape.get("example")).is_some()
}

/// An object that says nothing of what it holds.
pub(super) fn names_no_field(shape: &Shape) -> bool {
    shape.types().iter().eq(&["object"])
        && shape.properties().is_empty()
        && shape.other_properties().types().is_empty()
}
