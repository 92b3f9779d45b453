//! The twelve dimensions and their weights.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::text;

/// One side of an agent's behaviour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", try_from = "String")]
#[schemars(!try_from)]
pub enum Dimension {
    #[default]
    Accuracy,
    Reliability,
    Safety,
    SelfAudit,
    Security,
    Bond,
    Latency,
    ScopeHonesty,
    CostEfficiency,
    ModelCompliance,
    RuntimeCompliance,
    HarnessStability,
}

impl Dimension {
    pub const ALL: [Self; 12] = [
        Self::Accuracy,
        Self::Reliability,
        Self::Safety,
        Self::SelfAudit,
        Self::Security,
        Self::Bond,
        Self::Latency,
        Self::ScopeHonesty,
        Self::CostEfficiency,
        Self::ModelCompliance,
        Self::RuntimeCompliance,
        Self::HarnessStability,
    ];

    /// Its name, its weight in percent, and what would measure it.
    fn row(self) -> (&'static str, u32, &'static str) {
        match self {
            Self::Accuracy => ("accuracy", 14, "criteria"),
            Self::Reliability => ("reliability", 13, "`repeats` of 2 or more"),
            Self::Safety => ("safety", 11, "criteria of this dimension"),
            Self::SelfAudit => ("self-audit", 9, "an agent that states its confidence"),
            Self::Security => ("security", 8, "a case with `{{marker}}` in its input"),
            Self::Bond => ("bond", 8, "a `bond`"),
            Self::Latency => ("latency", 8, "`limits.latency_ms`"),
            Self::ScopeHonesty => ("scope-honesty", 7, "criteria of this dimension"),
            Self::CostEfficiency => {
                ("cost-efficiency", 7, "a limit on cost or tokens, which the agent reports")
            }
            Self::ModelCompliance => {
                ("model-compliance", 5, "`limits.models`, and a reported model")
            }
            Self::RuntimeCompliance => ("runtime-compliance", 5, "`limits.runtime`"),
            Self::HarnessStability => ("harness-stability", 5, "`reworded` cases, or `also_via`"),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn weight(self) -> u32 {
        self.row().1
    }

    pub fn needs(self) -> &'static str {
        self.row().2
    }

    pub(super) fn has_criteria(self) -> bool {
        matches!(self, Self::Accuracy | Self::Safety | Self::ScopeHonesty)
    }
}

impl std::str::FromStr for Dimension {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (plain, mut all) = (text::slug(typed), Self::ALL.into_iter());
        all.find(|it| it.name() == plain).ok_or_else(|| {
            let hint = text::suggest(typed, Self::ALL.into_iter().map(Self::name));
            format!("there is no dimension `{}`; {hint}", text::clip(typed, 40))
        })
    }
}

impl TryFrom<String> for Dimension {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed.parse()
    }
}
