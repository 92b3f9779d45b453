//! What a report says about its jury, and the fingerprint of that.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Judge;
use super::layout::{Layout, WindowPolicy};
use super::questions::INSTRUCTIONS;
use crate::base::digest;
use crate::model::dialect::Adaptation;
use crate::model::embedded::Thresholds;
use crate::model::{Settings, Spending, family};

/// The judges, and how their ballots were combined.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct JuryRecord {
    /// The jury's name in judges.toml.
    pub name: String,
    /// SHA-256 of what was configured, as SPEC.md defines it. Scores compare only when it matches.
    pub fingerprint: String,
    /// The share of judges dropped at each end.
    #[schemars(range(min = 0, max = 0.5))]
    pub trim: f64,
    /// How many times each judge was asked each task.
    #[schemars(range(min = 1))]
    pub repeats: u32,
    /// How much of the surface one request could show. Absent for a jury without a language model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub window: Option<WindowPolicy>,
    /// The seed of the layouts, as a decimal string.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
    /// What the judges and the writer together used in this run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spent: Option<Spending>,
    /// The judges. A check has none.
    pub judges: Vec<JudgeRecord>,
    /// Which tools each task was shown, and in what order. Absent when every task was shown all, in no order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layouts: Vec<Layout>,
}

/// One judge: what was configured, and what the run observed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct JudgeRecord {
    /// Unique within the jury. Ballots refer to it.
    pub id: String,
    /// The provider, as judges.toml names it.
    pub provider: String,
    /// The model that was asked for.
    pub model: String,
    /// Models of one family tend to share their mistakes.
    pub family: String,
    /// `embedded`, `command`, `files`, a coding agent, or the wire protocol through which the model was asked, with `+prompted-json` when its tools were in the prompt.
    pub protocol: String,
    /// SHA-256 of an embedded model's weights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights_hash: Option<String>,
    /// SHA-256 of the judge's system prompt or, for an embedded one, of its ranking procedure.
    pub prompt_hash: String,
    /// The settings that were configured.
    pub configured: JudgeSettings,
    /// The settings that were really used, after any that the provider refused.
    pub settings: JudgeSettings,
    /// The models that the provider says it served.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub served_models: Vec<String>,
    /// Whether the judge can fill in arguments. If any cannot, they are not measured.
    pub fills_arguments: bool,
    /// What was changed in the tools so that its provider would take them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adaptations: Vec<Adaptation>,
    /// What it used in this run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spent: Option<Spending>,
    /// The version of the coding agent that it was asked through.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program_version: Option<String>,
    /// How its replies were given, when they were supplied from outside. `model` is then the supplier's word.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub supplied: Option<Supplied>,
}

/// How replies from outside were given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Supplied {
    /// Each as a chat completion of its own.
    OneByOne,
    /// Some or all in the short form, so the model may have seen many requests at once.
    InBatches,
}

/// A judge's settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct JudgeSettings {
    #[serde(flatten)]
    pub sampling: Settings,
    /// The score below which an embedded judge calls nothing, for each view of the tools.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub abstain_below: Option<Thresholds>,
}

impl JuryRecord {
    pub fn new(
        name: String,
        trim: f64,
        repeats: u32,
        window: Option<WindowPolicy>,
        judges: Vec<JudgeRecord>,
    ) -> Self {
        let fingerprint = fingerprint(
            &json!({"judges": judges, "trim": trim, "repeats": repeats, "window": window}),
        );
        Self {
            name,
            fingerprint,
            trim,
            repeats,
            window,
            judges,
            seed: None,
            spent: None,
            layouts: Vec::new(),
        }
    }

    /// That of a check, which asks nobody.
    pub fn none() -> Self {
        Self::new("none".into(), 0.0, 1, None, Vec::new())
    }

    /// Drops what belongs to one polling, so that the record can stand for several.
    pub fn forget_run(&mut self) {
        (self.spent, self.layouts) = (None, Vec::new());
        self.judges.iter_mut().for_each(|judge| judge.spent = None);
    }
}

impl JudgeRecord {
    pub fn identity(&self) -> String {
        identity(&json!(self))
    }

    /// Before anything has been loaded or observed.
    pub(super) fn configured(Judge { id, family, client }: &Judge) -> Self {
        let profile = client.profile();
        let settings = JudgeSettings {
            sampling: profile.settings.clone(),
            abstain_below: profile.abstain_below,
        };
        Self {
            provider: profile.provider.into(),
            model: profile.model.clone(),
            family: family.clone(),
            protocol: profile.protocol.clone(),
            prompt_hash: digest::of_bytes(client.full_instructions(INSTRUCTIONS)),
            configured: settings.clone(),
            settings,
            fills_arguments: profile.fills_arguments,
            supplied: profile.is_deferred.then_some(Supplied::OneByOne),
            ..Self::recorded(id)
        }
    }

    /// A judge of which only answers are known.
    pub fn recorded(id: &str) -> Self {
        Self {
            id: id.into(),
            provider: "recorded".into(),
            model: id.into(),
            family: family::of(id),
            protocol: "recorded".into(),
            weights_hash: None,
            prompt_hash: String::new(),
            configured: JudgeSettings::default(),
            settings: JudgeSettings::default(),
            served_models: Vec::new(),
            fills_arguments: true,
            adaptations: Vec::new(),
            spent: None,
            program_version: None,
            supplied: None,
        }
    }
}

/// Of a jury as JSON, since another scanner's may have settings that these types do not.
pub fn fingerprint(jury: &Value) -> String {
    let mut identities: Vec<_> =
        jury["judges"].as_array().into_iter().flatten().map(identity).collect();
    identities.sort();
    let [trim, repeats, window] = ["trim", "repeats", "window"].map(|field| &jury[field]);
    digest::of_json(
        &json!({"judges": identities, "trim": trim, "repeats": repeats, "window": window}),
    )
}

/// Leaves out ids, endpoints, keys, prices and concurrency, which do not change an answer.
fn identity(judge: &Value) -> String {
    digest::of_json(&json!({
        "protocol": judge["protocol"],
        "model": judge["weights_hash"].as_str().or(judge["model"].as_str()),
        "prompt_hash": judge["prompt_hash"],
        "configured": judge["configured"],
    }))
}
