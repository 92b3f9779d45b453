//! What follows from a scorecard's rows.

use itertools::Itertools;

use super::scorecard::{Badge, Coverage, Level, Row, Status, Summary, Tier};
use super::{SUPPRESSED, requirements};

/// The probes whose warnings say who a program is made for.
const AUDIENCE_PROBES: [&str; 4] =
    ["p1-non-interactive", "p2-json-output", "p7-quiet", "p6-no-color-behavioral"];

#[derive(Clone, Copy, PartialEq)]
pub enum Formula {
    /// As schema 0.7 states it.
    Passes,
    /// As anc has scored since its 0.5.0, on behavioural rows alone.
    HalfWarnings,
}

impl Formula {
    pub fn score(self, rows: &[Row]) -> u32 {
        let it =
            summary(rows.iter().filter(|row| self == Self::Passes || row.layer == "behavioral"));
        let (earned, judged) = match self {
            Self::Passes => (it.pass as f64, it.pass + it.warn + it.fail),
            Self::HalfWarnings => {
                (it.pass as f64 + it.warn as f64 / 2.0, it.pass + it.warn + it.fail + it.opt_out)
            }
        };
        (100.0 * earned / judged.max(1) as f64).round() as u32
    }

    pub fn floor(self) -> u32 {
        if self == Self::Passes { 80 } else { 70 }
    }

    pub fn words(self) -> &'static str {
        if self == Self::Passes {
            "pass ÷ (pass + warn + fail)"
        } else {
            "(pass + warn ÷ 2) ÷ (pass + warn + fail + opt_out)"
        }
    }
}

pub fn summary<'a>(rows: impl Iterator<Item = &'a Row> + Clone) -> Summary {
    use Status::*;
    let [pass, warn, fail, opt_out, n_a, skip, error] =
        [Pass, Warn, Fail, OptOut, NotApplicable, Skip, Error]
            .map(|status| rows.clone().filter(|row| row.status == status).count());
    Summary { total: rows.count(), pass, warn, fail, opt_out, n_a, skip, error }
}

pub fn coverage(rows: &[Row]) -> Coverage {
    let [must, should, may] = [Tier::Must, Tier::Should, Tier::May].map(|tier| {
        let verified = rows.iter().filter(|row| row.tier == Some(tier) && !is_suppressed(row));
        Level {
            total: requirements::total(tier),
            verified: verified.unique_by(|row| &row.id).count(),
        }
    });
    Coverage { must, should, may }
}

/// The audience, or else the reason that there is none.
pub fn audience(rows: &[Row]) -> Result<&'static str, &'static str> {
    let signals = Vec::from_iter(AUDIENCE_PROBES.iter().filter_map(|probe| {
        rows.iter().find(|row| row.audit_id.as_ref().unwrap_or(&row.id) == probe)
    }));
    let has_error = signals.iter().any(|row| row.status == Status::Error);
    match signals.iter().filter(|row| row.status == Status::Warn).count() {
        _ if signals.iter().any(|row| is_suppressed(row)) => Err("suppressed"),
        _ if has_error || signals.len() < AUDIENCE_PROBES.len() => Err("insufficient_signal"),
        0 | 1 => Ok("agent-optimized"),
        2 => Ok("mixed"),
        _ => Ok("human-primary"),
    }
}

/// The addresses stay empty: only anc.dev can list a program there.
pub fn badge(rows: &[Row]) -> Badge {
    let score_pct = Formula::Passes.score(rows);
    let convention_url = "https://anc.dev/badge".into();
    Badge {
        eligible: score_pct >= Formula::Passes.floor(),
        score_pct,
        embed_markdown: None,
        scorecard_url: None,
        badge_url: None,
        convention_url,
    }
}

fn is_suppressed(row: &Row) -> bool {
    row.status == Status::Skip
        && row.evidence.as_ref().is_some_and(|evidence| evidence.starts_with(SUPPRESSED))
}
