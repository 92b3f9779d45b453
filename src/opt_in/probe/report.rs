//! What `probe` writes.

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::score::{self, Assessment, FRESH_DAYS, RUBRIC, Tier};
use super::{Community, Evidence};
use crate::base::{Result, digest};
use crate::report::ranking::{Entry, League};
use crate::report::verify::{Mismatch, figures};
use crate::report::{Recomputable, Scanner, kind, now, unknown_rubric};

/// Whether the agent behind a card answered. docs/probe.md gives the formulas.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(title = "agent-probe-report v1", extend("$id" = "urn:tooljury:agent-probe-report:v1"))]
pub struct ProbeReport {
    /// Tells this kind of report from others.
    #[schemars(extend("const" = kind::PROBE))]
    kind: String,
    /// The version of this format. A later minor version only adds fields.
    #[schemars(regex(pattern = r"^1\.[0-9]+$"))]
    schema_version: String,
    /// The program that wrote it.
    pub scanner: Scanner,
    /// The version of the formulas.
    pub rubric: String,
    /// When it was measured, in RFC 3339. After 14 days, a reader caps the tier at A.
    #[schemars(extend("format" = "date-time"))]
    pub quality_scored_at: String,
    /// Who was probed.
    pub agent: Agent,
    #[serde(flatten)]
    pub assessment: Assessment,
    /// What was seen.
    pub evidence: Evidence,
    /// SHA-256 over the RFC 8785 form of `quality_scored_at` and `evidence`, as an array.
    evidence_hash: String,
}

/// An agent, by the names that it has.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Agent {
    /// The name on its card.
    pub name: String,
    /// The chain of its registration.
    pub chain_id: Option<u64>,
    /// Its id there: a number, or text where it is none.
    pub agent_id: Value,
}

impl ProbeReport {
    pub fn new(evidence: Evidence) -> Self {
        Self::at(now(), evidence)
    }

    fn at(time: String, evidence: Evidence) -> Self {
        let profile = &evidence.profile;
        Self {
            kind: kind::PROBE.into(),
            schema_version: "1.0".into(),
            scanner: Scanner::this(),
            rubric: RUBRIC.into(),
            agent: Agent {
                name: profile.name.clone(),
                chain_id: profile.chain_id,
                agent_id: profile.agent_id.clone(),
            },
            assessment: score::assess(&evidence),
            evidence_hash: digest::of_json(&(&time, &evidence)),
            quality_scored_at: time,
            evidence,
        }
    }

    pub fn subject(&self) -> &str {
        if self.agent.name.is_empty() { &self.evidence.profile.source } else { &self.agent.name }
    }

    /// A time that is unreadable, or a day or more ahead, would never grow old.
    pub fn is_stale(&self, now: Timestamp) -> bool {
        let fresh = SignedDuration::from_hours(-24)..=SignedDuration::from_hours(24 * FRESH_DAYS);
        !self.quality_scored_at.parse().is_ok_and(|then| fresh.contains(&now.duration_since(then)))
    }

    /// The tier for someone who reads the report at this time.
    pub fn tier(&self, now: Timestamp) -> Tier {
        let cap = if self.is_stale(now) { Tier::A } else { Tier::SPlus };
        self.assessment.scores.quality_tier.min(cap)
    }

    /// All but the wording, which a later version may improve.
    fn substance(&self) -> Value {
        let Assessment { scores, flags, gates, signals, .. } = &self.assessment;
        let signals = signals.iter().map(|it| json!({"id": it.id, "layer": it.layer, "points": it.points, "most": it.most, "measured": it.measured}));
        let gates = gates.iter().map(|it| json!({"id": it.id, "cap": it.cap}));
        json!({"evidence_hash": self.evidence_hash, "agent": self.agent, "signals": Vec::from_iter(signals), "flags": flags, "gates": Vec::from_iter(gates), "scores": scores})
    }
}

impl Recomputable for ProbeReport {
    fn mismatches(&self) -> Result<Vec<Mismatch>> {
        unknown_rubric(&self.rubric, RUBRIC)?;
        let again = Self::at(self.quality_scored_at.clone(), self.evidence.clone());
        Ok(figures::differences(&self.substance(), &again.substance()))
    }

    fn summary(&self) -> String {
        let (scores, today) = (&self.assessment.scores, self.tier(Timestamp::now()));
        let (score, then) = (scores.quality_score, scores.quality_tier);
        let mut tier = today.to_string();
        if today < then {
            tier += &format!(" ({then} when it was measured, more than {FRESH_DAYS} days ago)");
        }
        format!("score {score}, tier {tier}. Recomputed every signal, flag and gate.")
    }

    fn unproven(&self) -> Vec<String> {
        vec![
            "that the endpoints answered as recorded, or still do. `tooljury probe` tests that."
                .into(),
        ]
    }

    fn entry(&self) -> Entry {
        let community = match &self.evidence.community {
            Some(Community { from_registry: true, .. }) => "from the reputation registry",
            Some(_) => "from a supplied file",
            None => "not measured",
        };
        let basis = format!("probe rubric {}, community {community}", self.rubric);
        let is_unseen =
            self.evidence.offline || self.evidence.endpoints.iter().any(|it| it.refused);
        Entry {
            name: self.subject().into(),
            value: Some(self.assessment.scores.quality_score.into()),
            grade: Some(self.tier(Timestamp::now()).to_string()),
            class: self.tier(Timestamp::now()) as u8,
            reason: is_unseen.then(|| "not all of its endpoints were probed".into()),
            league: Some(League::new("Probes", basis)),
            ..Entry::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_14_days_the_tier_is_a_at_most() {
        let mut report = ProbeReport::at("2026-03-01T12:00:00Z".into(), Evidence::default());
        report.assessment.scores.quality_tier = Tier::SPlus;
        let times = ["2026-03-15T12:00:00Z", "2026-03-15T12:00:01Z", "2026-02-01T00:00:00Z"];
        assert_eq!(
            times.map(|time| report.tier(time.parse().unwrap())),
            [Tier::SPlus, Tier::A, Tier::A]
        );
    }
}
