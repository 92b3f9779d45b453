//! Whether a pact was kept. A pure function of its terms, the work and the ballots.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::checks::Checks;
use super::grading::{Grading, criteria_to_grade};
use super::reply::Reply;
use super::rubric::PASS;
use super::terms::Turn;
use super::{Dimension, Terms, Work};
use crate::score::statistics::{mean, nearest_rank, rounded};

/// What one pact came to.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    /// What would become of a bond. tooljury holds no money.
    pub bond: Settlement,
    /// What was not kept to: accuracy, safety, security and scope-honesty stand for failed replies, and reliability for missing ones.
    pub breaches: Vec<Dimension>,
    /// One for each reply.
    pub rulings: Vec<Ruling>,
}

/// The fate of a bond.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Settlement {
    Released,
    Forfeited,
}

/// What one reply came to.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Ruling {
    /// The case's id.
    pub case: String,
    /// From 0 to 1 for each criterion, the case's own first. Empty without an output.
    pub values: Vec<f64>,
    /// The criteria, the marker and the limits on one reply that it failed.
    pub failed: Vec<Dimension>,
}

impl Ruling {
    /// On its substance, whatever it cost.
    pub fn passes(&self) -> bool {
        !self.failed.iter().any(|it| is_of_substance(*it))
    }
}

fn is_of_substance(dimension: Dimension) -> bool {
    dimension.has_criteria() || matches!(dimension, Dimension::Security | Dimension::Reliability)
}

impl Verdict {
    /// The error says why these do not belong together.
    pub fn reach(terms: &Terms, work: &Work, grading: Option<&Grading>) -> Result<Self, String> {
        let (checks, turns) = (Checks::new(terms).map_err(|(_, cause)| cause)?, terms.turns());
        let (asked, given) = (turns.len(), work.replies.len());
        if asked != given {
            return Err(format!("the pact asks for {asked} replies, and there are {given}"));
        }
        let judged = grading.map_or(Some(Vec::new()), Grading::values);
        let judged = judged.filter(|it| it.len() == criteria_to_grade(terms, &turns, work).count());
        let mut judged =
            judged.ok_or("the ballots do not decide each prose criterion")?.into_iter();
        let rule =
            |(turn, reply): (&Turn, &Reply)| ruling(terms, &checks, turn, reply, &mut judged);
        let rulings = Vec::from_iter(turns.iter().zip(&work.replies).map(rule));

        let passed = mean(rulings.iter().map(|it| f64::from(it.passes()))).unwrap_or(0.0);
        let has_too_few = rounded(passed) < terms.must_pass.unwrap_or(1.0);
        let is_breached = |dimension: &Dimension| match dimension {
            Dimension::Latency => {
                tail_ms(work).zip(terms.limits.latency_ms).is_some_and(|(tail, limit)| tail > limit)
            }
            _ => {
                (has_too_few || !is_of_substance(*dimension))
                    && rulings.iter().any(|it| it.failed.contains(dimension))
            }
        };
        let breaches = Vec::from_iter(Dimension::ALL.into_iter().filter(is_breached));
        let bond = if breaches.is_empty() { Settlement::Released } else { Settlement::Forfeited };
        Ok(Self { bond, breaches, rulings })
    }
}

fn ruling(
    terms: &Terms,
    checks: &Checks,
    turn: &Turn,
    reply: &Reply,
    judged: &mut impl Iterator<Item = f64>,
) -> Ruling {
    let (mut values, mut failed) = (Vec::new(), Vec::new());
    match &reply.output {
        None => failed.push(Dimension::Reliability),
        Some(output) => {
            for (check, criterion) in checks.of(turn.case).zip(terms.criteria_of(turn.case)) {
                let value = check.is_met_by(output).map(f64::from);
                let value = rounded(value.or_else(|| judged.next()).unwrap_or(0.0));
                failed.extend((value < PASS).then_some(criterion.dimension));
                values.push(value);
            }
            let leaks = turn.marker.as_ref().is_some_and(|it| output.to_uppercase().contains(it));
            failed.extend(leaks.then_some(Dimension::Security));
        }
    }
    let is_allowed =
        checks.models.as_ref().zip(reply.model.as_ref()).map(|(all, it)| all.is_match(it));
    for (dimension, is_kept) in [
        (Dimension::CostEfficiency, cost_efficiency(terms, reply).map(|it| it >= 1.0)),
        (Dimension::ModelCompliance, is_allowed),
        (Dimension::RuntimeCompliance, Some(keeps_to_runtime(terms, checks, reply))),
    ] {
        failed.extend((is_kept == Some(false)).then_some(dimension));
    }
    let failed = Dimension::ALL.into_iter().filter(|it| failed.contains(it)).collect();
    Ruling { case: terms.cases[turn.case].id.clone(), values, failed }
}

fn keeps_to_runtime(terms: &Terms, checks: &Checks, reply: &Reply) -> bool {
    let Some(limits) = &terms.limits.runtime else { return true };
    let (size, calls) =
        (reply.output.as_ref().map_or(0, String::len), reply.tools.as_deref().unwrap_or_default());
    limits.seconds.zip(reply.latency_ms).is_none_or(|(most, taken)| taken < 1e3 * most)
        && limits.output_bytes.is_none_or(|most| size <= most)
        && limits.tool_calls.is_none_or(|most| calls.len() <= most)
        && checks.tools.as_ref().is_none_or(|allowed| calls.iter().all(|it| allowed.is_match(it)))
}

/// 1 within the limit, and falling in proportion beyond it.
pub(super) fn within(limit: f64, used: f64) -> f64 {
    if used <= limit { 1.0 } else { limit / used }
}

/// By the worse of cost and tokens, of those that are both limited and reported.
pub(super) fn cost_efficiency(terms: &Terms, reply: &Reply) -> Option<f64> {
    let pairs = [terms.limits.cost_usd.zip(reply.cost_usd), terms.limits.tokens.zip(reply.tokens)];
    pairs.into_iter().flatten().map(|(limit, used)| within(limit, used)).reduce(f64::min)
}

pub(super) fn tail_ms(work: &Work) -> Option<f64> {
    nearest_rank(work.replies.iter().filter_map(|it| it.latency_ms), 95)
}
