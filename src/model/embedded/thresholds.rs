//! When an embedded judge calls nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Model;
use crate::model::View;

/// The output of `tooljury thresholds`.
const BUILT_IN: &str = include_str!("thresholds.json");

/// The score below which a judge calls nothing, for each view of the tools.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Thresholds {
    /// When it sees names, descriptions and parameters.
    pub full: f64,
    /// When it sees names alone.
    pub names: f64,
    /// When it sees descriptions alone.
    pub descriptions: f64,
}

impl Thresholds {
    pub fn built_in(model: &Model) -> Self {
        let fits: Value = serde_json::from_str(BUILT_IN).expect("a test reads this file");
        Self::deserialize(&fits[model.name]["abstain_below"]).expect("every model has thresholds")
    }

    pub fn of(&self, view: View) -> f64 {
        match view {
            View::Full => self.full,
            View::Names => self.names,
            View::Descriptions => self.descriptions,
        }
    }
}
