//! The formulas of docs/probe.md. They read the evidence alone.

mod community;
mod liveness;
mod metadata;
mod tier;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::liveness::base_points;
pub use self::tier::{FRESH_DAYS, Gate, Standing, Tier};
use super::{Evidence, Profile};

/// The version of these formulas.
pub const RUBRIC: &str = "1";
/// The evidence for a protocol that no endpoint speaks.
pub const NOT_OFFERED: &str = "not offered";
/// The metadata score from which endpoints are visited.
const UNLOCK: u32 = 8;
/// The most that the four protocols earn together.
const PROTOCOL_CAP: u32 = 20;

/// What follows from the evidence.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Assessment {
    /// The score, its layers and its tier when it was measured.
    pub scores: Scores,
    /// What keeps the agent from the next tier, and then what would gain points, the most first.
    pub recommendations: Vec<String>,
    /// What was proven to be callable.
    pub flags: Flags,
    /// The gates that are closed, whether or not the score reaches them.
    pub gates: Vec<Gate>,
    /// Every signal, with its points and evidence.
    pub signals: Vec<Signal>,
}

/// The figures.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Scores {
    /// The sum of the three layers, from 0 to 100.
    pub quality_score: u32,
    /// The tier, after the gates.
    pub quality_tier: Tier,
    /// From 0 to 25.
    pub metadata_score: u32,
    /// From 0 to 50.
    pub liveness_score: u32,
    /// From 0 to 25.
    pub community_score: u32,
}

/// Tier S needs one of these.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Flags {
    /// An MCP `tools/call` gave a result that is no error.
    pub tool_call_ok: bool,
    /// An A2A message was taken, or answered with 402.
    pub a2a_functional: bool,
    /// A demand for payment had a valid entry in `accepts`.
    pub x402_verified: bool,
    /// An OpenAPI document matches its service, or a bare API answered 200 with JSON.
    pub api_ok: bool,
}

/// One thing that earns points.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Signal {
    /// Stable from one version to the next.
    pub id: String,
    /// The part of the score that it adds to.
    pub layer: Layer,
    /// What it earned.
    pub points: u32,
    /// The most that it can.
    pub most: u32,
    /// False when nothing was looked at. It then earns 0.
    pub measured: bool,
    /// What was seen.
    pub evidence: String,
    /// What would earn the rest.
    pub fix: String,
}

/// The parts of the score. Liveness is `base`, `protocol` (20 at most) and `excellence`.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// The card.
    Metadata,
    /// The best endpoint's answer.
    Base,
    /// MCP, A2A, x402 and OpenAPI.
    Protocol,
    /// A demand for payment that explains itself.
    Excellence,
    /// What others have done.
    Community,
}

impl Signal {
    fn new(layer: Layer, id: &str, most: u32, fix: &str) -> Self {
        let evidence = "not measured".into();
        Self { id: id.into(), layer, points: 0, most, measured: false, evidence, fix: fix.into() }
    }

    fn earning(self, points: u32, evidence: impl Into<String>) -> Self {
        Self { points: points.min(self.most), measured: true, evidence: evidence.into(), ..self }
    }

    fn met(self, is_met: bool, evidence: impl Into<String>) -> Self {
        let points = if is_met { self.most } else { 0 };
        self.earning(points, evidence)
    }
}

/// A point for each step that is reached.
fn steps(value: u64, steps: &[u64]) -> u32 {
    steps.iter().filter(|step| value >= **step).count() as u32
}

fn sum(signals: &[Signal], layer: Layer) -> u32 {
    signals.iter().filter(|signal| signal.layer == layer).map(|signal| signal.points).sum()
}

pub fn unlocks(profile: &Profile) -> bool {
    sum(&metadata::signals(profile, None), Layer::Metadata) >= UNLOCK
}

pub fn assess(evidence: &Evidence) -> Assessment {
    let is_unlocked = unlocks(&evidence.profile);
    let visited = (is_unlocked && !evidence.offline).then_some(&evidence.endpoints[..]);
    let flags = liveness::flags(visited.unwrap_or_default());
    let asked_for_payment =
        visited.map(|endpoints| endpoints.iter().any(|endpoint| endpoint.x402.is_some()));
    let signals = [
        metadata::signals(&evidence.profile, asked_for_payment),
        liveness::signals(visited),
        community::signals(evidence.community.as_ref()),
    ]
    .concat();
    let protocols = sum(&signals, Layer::Protocol).min(PROTOCOL_CAP);
    let standing = Standing {
        metadata: sum(&signals, Layer::Metadata),
        liveness: sum(&signals, Layer::Base) + protocols + sum(&signals, Layer::Excellence),
        community: sum(&signals, Layer::Community),
        is_spam: metadata::spam(&evidence.profile).is_some(),
        is_callable: flags.tool_call_ok
            || flags.a2a_functional
            || flags.x402_verified
            || flags.api_ok,
    };
    let unvisited = match (is_unlocked, evidence.offline) {
        (false, _) => Some(format!("Endpoints are probed from a metadata score of {UNLOCK}.")),
        (_, true) => Some("Probe without --offline to measure liveness.".into()),
        _ => None,
    };
    let blocks = Vec::from_iter(standing.next_step().into_iter().chain(unvisited)).join(" ");
    let mut recommendations = Vec::from_iter(Some(blocks).filter(|it| !it.is_empty()));
    recommendations.extend(gains(&signals, PROTOCOL_CAP - protocols));
    let scores = Scores {
        quality_score: standing.total(),
        quality_tier: standing.tier(),
        metadata_score: standing.metadata,
        liveness_score: standing.liveness,
        community_score: standing.community,
    };
    Assessment { scores, recommendations, flags, gates: standing.gates(), signals }
}

fn gains(signals: &[Signal], protocol_room: u32) -> Vec<String> {
    let gain = |signal: &Signal| {
        let room = if signal.layer == Layer::Protocol { protocol_room } else { u32::MAX };
        room.min(signal.most - signal.points)
    };
    let offered = signals
        .iter()
        .filter(|it| it.layer == Layer::Protocol && it.measured && it.evidence != NOT_OFFERED);
    let offered = Vec::from_iter(offered.map(|it| &*it.id));
    // Whether to take payments, or to speak a second protocol, is not a matter of quality.
    let applies = |signal: &Signal| match &*signal.id {
        "x402" | "x402-declared" | "excellence" => offered.contains(&"x402"),
        id => signal.layer != Layer::Protocol || offered.is_empty() || offered.contains(&id),
    };
    let mut open =
        Vec::from_iter(signals.iter().filter(|it| it.measured && gain(it) > 0 && applies(it)));
    // Of two equal gains, a protocol that is begun comes before one that is not.
    open.sort_by_key(|signal| std::cmp::Reverse((gain(signal), signal.points)));
    open.into_iter().map(|signal| format!("+{}: {}", gain(signal), signal.fix)).collect()
}

#[cfg(test)]
mod tests;
