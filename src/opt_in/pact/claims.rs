//! What a card claims, beside the evidence for it.

use std::path::Path;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Dimension;
use super::ledger::Settled;
use super::measure::{Estimate, Finding};
use crate::base::{About, Result, Secrets, files, text};
use crate::surface::Surface;

const MOST_SKILLS: usize = 200;

/// An A2A card's skills or an MCP server's tools, each with its description.
pub type Card = IndexMap<String, String>;

/// A skill, and how the agent did at it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    /// The skill's id, or the tool's name.
    pub skill: String,
    /// What the latest card says of it; null if it is not on that card.
    pub claimed: Option<String>,
    /// The accuracy on the cases that name it.
    pub accuracy: Estimate,
}

pub fn card(surface: &Surface, secrets: &Secrets) -> Card {
    let shown = |text| text::clip(&secrets.scrub_distinctive(text), 300);
    let skills = surface.tools.iter().take(MOST_SKILLS);
    skills.map(|tool| (shown(tool.name()), shown(tool.description()))).collect()
}

pub fn read_card(path: &Path) -> Result<Card> {
    let surface = Surface::from_bytes(&files::read(path)?).about(path.display())?;
    Ok(card(&surface, &Secrets::default()))
}

pub fn of(pacts: &[Settled], findings: &[Finding]) -> Vec<Claim> {
    let card = pacts.iter().rev().find_map(|pact| pact.work.card.clone()).unwrap_or_default();
    let mut evidence =
        IndexMap::<_, Vec<_>>::from_iter(card.keys().map(|skill| (skill, Vec::new())));
    for finding in findings.iter().filter(|it| it.dimension == Dimension::Accuracy) {
        if let Some(skill) = finding.skill {
            evidence.entry(skill).or_default().push(finding);
        }
    }
    let claim = |(skill, findings): (&String, Vec<_>)| Claim {
        skill: skill.clone(),
        claimed: card.get(skill).cloned(),
        accuracy: Estimate::of(findings),
    };
    evidence.into_iter().map(claim).collect()
}
