//! What `pact fingerprint` writes, and `pact attest` signs.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::claims::{self, Claim};
use super::ledger::{Head, Ledger, Until};
use super::measure::{self, Estimate};
use super::patterns::{self, Latency, Pattern};
use super::rubric::{self, Maturity, RUBRIC, Tier, TierFigures};
use super::{Dimension, Settlement};
use crate::base::{Error, Result, text};
use crate::report::ranking::{Entry, League};
use crate::report::verify::{Mismatch, figures};
use crate::report::{Recomputable, Scanner, kind, unknown_rubric};

/// How an agent has behaved, by its ledger. docs/pact.md gives the formulas.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "agent-fingerprint v1", extend("$id" = "urn:tooljury:agent-fingerprint:v1"))]
pub struct Fingerprint {
    /// Tells this kind of report from others.
    #[schemars(extend("const" = kind::FINGERPRINT))]
    kind: String,
    /// The version of this format. A later minor version only adds fields.
    #[schemars(regex(pattern = r"^1\.[0-9]+$"))]
    schema_version: String,
    /// The program that wrote it.
    pub scanner: Scanner,
    /// The version of the formulas.
    pub rubric: String,
    /// The agent's name.
    pub agent: String,
    /// The time that it is for, in RFC 3339.
    #[schemars(extend("format" = "date-time"))]
    pub at: String,
    /// When an attestation stops verifying.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("format" = "date-time"))]
    pub expires_at: Option<String>,
    /// From 0 to 1000, after decay. Null without a settled pact, and when it is withheld.
    pub score: Option<u32>,
    /// Null when the score is withheld.
    pub tier: Option<Tier>,
    /// The points lost to idleness.
    pub decay: u32,
    /// The weight of the dimensions that were measured, in percent.
    pub coverage: u32,
    /// Usable from 10 pacts, and robust from 50.
    pub maturity: Maturity,
    /// The pacts that were settled.
    pub pacts: usize,
    /// Those of them that came from transcripts.
    pub self_reported: usize,
    /// Those of them whose bond would be forfeited. Null when the score is withheld.
    pub forfeited: Option<usize>,
    /// The pacts that were started and not settled. Null when reliability is withheld.
    pub abandoned: Option<usize>,
    /// The pacts that were committed and not started.
    pub unstarted: usize,
    /// When the last settled work was done.
    pub last_pact_at: Option<String>,
    /// All twelve, but for those that are withheld.
    pub dimensions: Vec<Measured>,
    /// The dimensions that the owner left out of an attestation.
    pub withheld: Vec<Dimension>,
    /// Over all replies.
    pub latency_ms: Option<Latency>,
    /// The traits that it shows.
    pub patterns: Vec<Pattern>,
    /// The card's skills, beside the evidence.
    pub claims: Vec<Claim>,
    /// The entries that it rests on.
    pub ledger: Head,
}

/// One dimension's result.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Measured {
    /// Which one.
    pub name: Dimension,
    /// Its weight, in percent.
    pub weight: u32,
    #[serde(flatten)]
    pub estimate: Estimate,
}

impl Fingerprint {
    pub fn of(ledger: &Ledger, at: Timestamp) -> Self {
        let (history, pacts) = (&ledger.history, ledger.history.settled());
        let findings = pacts.iter().flat_map(measure::findings);
        let findings =
            Vec::from_iter(findings.chain(history.abandoned().flat_map(measure::of_abandoned)));
        let dimensions = Dimension::ALL.map(|name| Measured {
            name,
            weight: name.weight(),
            estimate: Estimate::of(findings.iter().filter(|it| it.dimension == name)),
        });
        let mut fingerprint = Self {
            kind: kind::FINGERPRINT.into(),
            schema_version: "1.0".into(),
            scanner: Scanner::this(),
            rubric: RUBRIC.into(),
            agent: history.agent().unwrap_or_default().into(),
            at: format!("{at:.0}"),
            expires_at: None,
            score: None,
            tier: None,
            decay: 0,
            coverage: 0,
            maturity: Maturity::Early,
            pacts: pacts.len(),
            self_reported: pacts.iter().filter(|it| it.work.self_reported).count(),
            forfeited: Some(
                pacts.iter().filter(|it| it.verdict.bond == Settlement::Forfeited).count(),
            ),
            abandoned: Some(history.abandoned().count()),
            unstarted: history.0.values().filter(|it| !it.is_started).count(),
            last_pact_at: pacts.iter().map(|it| it.at).max().map(|it| format!("{it:.0}")),
            patterns: patterns::of(&pacts, |name| dimensions[name as usize].estimate.value),
            dimensions: dimensions.into(),
            withheld: Vec::new(),
            latency_ms: Latency::of(&pacts),
            claims: claims::of(&pacts, &findings),
            ledger: ledger.head.clone(),
        };
        fingerprint.add_up(true);
        fingerprint
    }

    /// Works out what follows from the other fields, as far as they are disclosed.
    fn add_up(&mut self, shows_score: bool) {
        let last = self.last_pact_at.as_ref().and_then(|it| it.parse().ok());
        let times = self.at.parse::<Timestamp>().ok().zip(last);
        self.decay = times.map_or(0, |(at, last)| rubric::decay(at.duration_since(last)));
        self.maturity = Maturity::of(self.pacts);
        self.dimensions.iter_mut().for_each(|it| it.weight = it.name.weight());
        if self.withheld.is_empty() {
            let measured = self.dimensions.iter().filter(|it| it.estimate.value.is_some());
            self.coverage = measured.map(|it| it.weight).sum();
            self.score =
                self.composite(|it| it.value).filter(|_| self.pacts > 0).map(|it| it as u32);
        }
        self.tier = shows_score.then(|| self.tier_figures().tier());
    }

    /// The weighted mean of a figure of each dimension, as a score in whole points.
    fn composite(&self, figure: impl Fn(&Estimate) -> Option<f64>) -> Option<f64> {
        let weighted = |it: &Measured| Some(f64::from(it.weight) * figure(&it.estimate)?);
        let parts = self.dimensions.iter().filter_map(weighted);
        let mean = parts.reduce(|a, b| a + b)? / f64::from(self.coverage);
        Some(((1e3 * mean).round() - f64::from(self.decay)).clamp(0.0, 1e3))
    }

    pub fn tier_figures(&self) -> TierFigures {
        let observed = self.pacts.saturating_sub(self.self_reported);
        let score = self.score.unwrap_or(0);
        TierFigures { score, pacts: self.pacts, observed, coverage: self.coverage }
    }

    /// Without these dimensions, and without all that speaks of them.
    pub fn withholding(mut self, withheld: Vec<Dimension>, shows_score: bool) -> Self {
        let is_shown = |name| !withheld.contains(&name);
        self.dimensions.retain(|it| is_shown(it.name));
        self.patterns.retain(|it| it.dimensions.iter().copied().all(is_shown));
        self.claims.retain(|_| is_shown(Dimension::Accuracy));
        self.latency_ms = self.latency_ms.filter(|_| is_shown(Dimension::Latency));
        self.abandoned = self.abandoned.filter(|_| is_shown(Dimension::Reliability));
        if !shows_score {
            (self.score, self.tier, self.forfeited) = (None, None, None);
        }
        Self { withheld, ..self }
    }

    pub fn has_expired(&self) -> bool {
        self.expires_at
            .as_ref()
            .is_some_and(|it| !it.parse().is_ok_and(|end: Timestamp| Timestamp::now() <= end))
    }

    /// Works all of it out again from the entries that it rests on, which finds a cut tail.
    pub fn mismatches_with(&self, ledger: &std::path::Path) -> Result<Vec<Mismatch>> {
        let (ledger, entries) =
            (Ledger::read(ledger, Until::Entry(self.ledger.entries))?, self.ledger.entries);
        if ledger.head != self.ledger {
            let file = ledger.file.display();
            let cause = match ledger.head.entries {
                left if left < entries => {
                    format!("it rests on {entries} entries, and only {left} are in {file}")
                }
                _ => format!("it rests on other entries than those in {file}"),
            };
            return Err(Error::failed_check(cause));
        }
        let at = self.at.parse().map_err(|_| Error::failed_check("its time cannot be read"))?;
        let again = Self::of(&ledger, at).withholding(self.withheld.clone(), self.tier.is_some());
        Ok(figures::differences(&self.substance(), &again.substance()))
    }

    /// All but the wording and the signer's own choices.
    fn substance(&self) -> Value {
        let mut json = json!(self);
        json["patterns"] = self.patterns.iter().map(|it| &*it.name).collect();
        for field in ["schema_version", "scanner", "expires_at"] {
            json[field] = Value::Null;
        }
        json
    }
}

impl Recomputable for Fingerprint {
    fn mismatches(&self) -> Result<Vec<Mismatch>> {
        unknown_rubric(&self.rubric, RUBRIC)?;
        let mut again = self.clone();
        again.add_up(self.tier.is_some());
        let mut mismatches = figures::differences(&self.substance(), &again.substance());
        let mut named = Vec::from_iter(self.dimensions.iter().map(|it| it.name));
        named.extend(&self.withheld);
        named.sort_by_key(|it| *it as usize);
        if named != Dimension::ALL {
            let expected = "each of the twelve, shown or withheld";
            mismatches.push(Mismatch::new("/dimensions", named, expected));
        }
        if self.has_expired() {
            mismatches.push(Mismatch::new("/expires_at", &self.expires_at, "it has expired"));
        }
        Ok(mismatches)
    }

    fn summary(&self) -> String {
        let result = match (self.score, self.tier) {
            (Some(score), Some(tier)) => format!("score {score}, tier {tier:?}"),
            _ => text::count(self.dimensions.len(), "dimension"),
        };
        let end = self.expires_at.as_ref().map(|it| format!(", valid until {}", text::inert(it)));
        format!("{result} from {}{}.", text::count(self.pacts, "pact"), end.unwrap_or_default())
    }

    fn unproven(&self) -> Vec<String> {
        vec!["that the agent answered as its ledger says. That is the word of whoever keeps the ledger.".into()]
    }

    fn entry(&self) -> Entry {
        let range = [0, 1].map(|end| self.composite(|it| Some(it.interval?[end])));
        let reason = match self.score {
            _ if !self.withheld.is_empty() => Some("some of its dimensions are withheld"),
            None => Some("it has no settled pact"),
            Some(_) => None,
        };
        let basis = format!("pact rubric {}; each agent has its own pacts", self.rubric);
        Entry {
            name: self.agent.clone(),
            value: self.score.map(|it| f64::from(it) / 10.0),
            interval: range[0].zip(range[1]).map(|(low, high)| [low / 10.0, high / 10.0]),
            grade: self.tier.map(|it| format!("{it:?}")),
            provisional: self.maturity == Maturity::Early,
            reason: reason.map(Into::into),
            league: Some(League::new("Fingerprints, in tens of points", basis)),
            ..Entry::default()
        }
    }
}
