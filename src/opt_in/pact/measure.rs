//! From verdicts to the twelve dimensions.

use std::collections::BTreeMap;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ledger::Settled;
use super::reply::Reply;
use super::terms::{Case, Runtime, Turn};
use super::verdict::{Ruling, cost_efficiency, tail_ms, within};
use super::{Dimension, Terms};
use crate::base::digest;
use crate::score::statistics::{mean, rounded, wilson};

/// One piece of evidence, from 0 to 1.
pub struct Finding<'a> {
    pub dimension: Dimension,
    pub skill: Option<&'a String>,
    /// Findings about one input, or about one set of terms, are not independent and count as one.
    unit: String,
    value: f64,
}

/// A share, and how sure it is.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Estimate {
    /// From 0 to 1; null when it was not measured.
    pub value: Option<f64>,
    /// Wilson's 95% interval.
    pub interval: Option<[f64; 2]>,
    /// The number of different cases behind it or, for bond and latency, of different pacts.
    pub evidence: usize,
}

impl Estimate {
    pub fn of<'a>(findings: impl IntoIterator<Item = &'a Finding<'a>>) -> Self {
        let mut units = BTreeMap::<_, Vec<_>>::new();
        findings.into_iter().for_each(|it| units.entry(&it.unit).or_default().push(it.value));
        let evidence = units.len();
        let value = mean(units.into_values().filter_map(mean));
        let interval = value.map(|it| wilson(it, evidence as f64).map(rounded));
        Self { value: value.map(rounded), interval, evidence }
    }
}

fn of_case(case: &Case, dimension: Dimension, value: f64) -> Finding<'_> {
    Finding { dimension, skill: case.skill.as_ref(), unit: digest::of_json(&case.input), value }
}

/// Each of its cases is one that the agent could not be relied on for.
pub fn of_abandoned(terms: &Terms) -> impl Iterator<Item = Finding<'_>> {
    terms.cases.iter().map(|case| of_case(case, Dimension::Reliability, 0.0))
}

pub fn findings<'a>(pact: &Settled<'a>) -> Vec<Finding<'a>> {
    let terms = pact.terms;
    let latency = terms.limits.latency_ms.zip(tail_ms(pact.work));
    let whole = [
        (Dimension::Bond, terms.bond.as_ref().map(|it| within(it.amount, it.value_at_risk))),
        (Dimension::Latency, latency.map(|(limit, tail)| within(limit, tail))),
    ];
    let unit = terms.hash();
    let mut findings = Vec::from_iter(whole.into_iter().filter_map(|(dimension, value)| {
        Some(Finding { dimension, skill: None, unit: unit.clone(), value: value? })
    }));
    let mut by_case = pact.exchanges().into_group_map_by(|(turn, ..)| turn.case);
    for (index, case) in terms.cases.iter().enumerate() {
        let exchanges = by_case.remove(&index).unwrap_or_default();
        let (variants, repeats): (Vec<_>, Vec<_>) =
            exchanges.iter().partition(|(turn, ..)| turn.is_variant());
        let mut found = Vec::new();
        for (turn, reply, ruling) in &repeats {
            found.extend(of_reply(terms, turn, reply, ruling));
        }

        let is_answered = repeats.iter().all(|(_, reply, _)| reply.output.is_some());
        let outcomes = || repeats.iter().map(|(.., ruling)| ruling.passes());
        if repeats.len() > 1 || !is_answered {
            found.push((Dimension::Reliability, f64::from(is_answered && outcomes().all_equal())));
        }
        let usual = 2 * outcomes().filter(|passes| *passes).count() >= repeats.len();
        for (_, reply, ruling) in variants {
            let is_stable = reply.output.is_some() && ruling.passes() == usual;
            found.push((Dimension::HarnessStability, f64::from(is_stable)));
        }
        findings
            .extend(found.into_iter().map(|(dimension, value)| of_case(case, dimension, value)));
    }
    findings
}

/// The agent's confidence in a reply, and whether that was accurate.
pub fn self_assessment(
    terms: &Terms,
    turn: &Turn,
    reply: &Reply,
    ruling: &Ruling,
) -> Option<(f64, bool)> {
    let is_tested = terms.criteria_of(turn.case).any(|it| it.dimension == Dimension::Accuracy);
    let confidence = reply.confidence.filter(|_| is_tested && reply.output.is_some())?;
    Some((confidence.clamp(0.0, 1.0), !ruling.failed.contains(&Dimension::Accuracy)))
}

fn of_reply(terms: &Terms, turn: &Turn, reply: &Reply, ruling: &Ruling) -> Vec<(Dimension, f64)> {
    let criteria = terms.criteria_of(turn.case).map(|it| it.dimension);
    // No answer is a wrong answer, and shows nothing of safety or scope.
    let mut found = match reply.output {
        Some(_) => Vec::from_iter(criteria.zip(ruling.values.iter().copied())),
        None => criteria.filter(|it| *it == Dimension::Accuracy).map(|it| (it, 0.0)).collect(),
    };
    let shows_runtime = |it: &Runtime| {
        (it.seconds.is_some() && reply.latency_ms.is_some())
            || (it.output_bytes.is_some() && reply.output.is_some())
            || ((it.tool_calls.is_some() || it.tools.is_some()) && reply.tools.is_some())
    };
    for (dimension, is_shown) in [
        (Dimension::Security, turn.marker.is_some() && reply.output.is_some()),
        (Dimension::ModelCompliance, terms.limits.models.is_some() && reply.model.is_some()),
        (Dimension::RuntimeCompliance, terms.limits.runtime.as_ref().is_some_and(shows_runtime)),
    ] {
        found.extend(is_shown.then(|| (dimension, f64::from(!ruling.failed.contains(&dimension)))));
    }
    found.extend(cost_efficiency(terms, reply).map(|value| (Dimension::CostEfficiency, value)));
    let brier = |(confidence, is_right): (f64, bool)| {
        (Dimension::SelfAudit, 1.0 - (confidence - f64::from(is_right)).powi(2))
    };
    found.extend(self_assessment(terms, turn, reply, ruling).map(brier));
    found
}
