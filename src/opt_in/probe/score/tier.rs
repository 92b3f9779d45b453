//! From three layers to a tier.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// For how long a measurement can hold a tier above A.
pub const FRESH_DAYS: i64 = 14;

/// From dead to the best.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Tier {
    /// 0 to 24, or spam.
    F,
    /// 25 to 54.
    C,
    /// 55 to 74.
    B,
    /// 75 to 89.
    A,
    /// 90 to 94.
    S,
    /// 95 to 100.
    #[serde(rename = "S+")]
    SPlus,
}

const FLOORS: [(Tier, u32); 6] =
    [(Tier::F, 0), (Tier::C, 25), (Tier::B, 55), (Tier::A, 75), (Tier::S, 90), (Tier::SPlus, 95)];

/// A condition that caps the tier.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gate {
    /// Stable from one version to the next.
    pub id: String,
    /// The highest tier that it allows.
    pub cap: Tier,
    /// What would open it.
    pub needs: String,
}

#[derive(Clone, Copy)]
pub struct Standing {
    pub metadata: u32,
    pub liveness: u32,
    pub community: u32,
    pub is_spam: bool,
    pub is_callable: bool,
}

impl Standing {
    pub fn total(self) -> u32 {
        self.metadata + self.liveness + self.community
    }

    pub fn gates(self) -> Vec<Gate> {
        let gates = [
            (self.is_spam, "spam", Tier::F, "no sign of spam or mass production"),
            (self.liveness < 15, "liveness-below-15", Tier::C, "a liveness score of 15"),
            (self.metadata < 10, "metadata-below-10", Tier::C, "a metadata score of 10"),
            (self.liveness < 40, "liveness-below-40", Tier::A, "a liveness score of 40"),
            (self.metadata < 18, "metadata-below-18", Tier::A, "a metadata score of 18"),
            (!self.is_callable, "not-proven-callable", Tier::A, "a call that is proven to work"),
        ];
        let closed = gates.into_iter().filter(|gate| gate.0);
        closed.map(|(_, id, cap, needs)| Gate { id: id.into(), cap, needs: needs.into() }).collect()
    }

    pub fn tier(self) -> Tier {
        let reached = FLOORS.into_iter().rfind(|(_, floor)| self.total() >= *floor);
        let by_score = reached.map_or(Tier::F, |(tier, _)| tier);
        self.gates().iter().map(|gate| gate.cap).fold(by_score, Tier::min)
    }

    /// All that the next tier still needs.
    pub fn next_step(self) -> Option<String> {
        let (next, floor) = FLOORS.into_iter().find(|(tier, _)| *tier > self.tier())?;
        let short = floor.saturating_sub(self.total()) as usize;
        let points = (short > 0).then(|| crate::base::text::count(short, "more point"));
        let gates = self.gates().into_iter().filter(|gate| gate.cap < next).map(|gate| gate.needs);
        Some(format!("Tier {next} needs {}.", points.into_iter().chain(gates).join(", and ")))
    }
}

impl std::fmt::Display for Tier {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(["F", "C", "B", "A", "S", "S+"][*self as usize])
    }
}
