//! `audit`: how a command-line program behaves, by the requirements of the agent-native specification.

mod observation;
mod probes;
pub mod report;
mod requirements;
pub mod scorecard;
mod sheet;
pub mod totals;

pub use self::observation::Observation;
use self::probes::{Finding, PROBES, Probe};
pub use self::requirements::{SPEC_VERSION, tier_of};
use self::scorecard::{Confidence, Profile, Row, Status};

/// How a row's evidence starts when a profile has set its probe aside.
const SUPPRESSED: &str = "suppressed by audit_profile: ";

/// `principles` are from 1 to 8; all when there is none.
pub fn rows(seen: &Observation, profile: Option<Profile>, principles: &[u8]) -> Vec<Row> {
    let rows = PROBES.iter().flat_map(|probe| {
        let row = |((id, label), Finding(status, evidence)): (&(&str, &str), Finding)| Row {
            id: id.to_string(),
            label: label.to_string(),
            group: id[..2].to_uppercase(),
            layer: "behavioral".into(),
            status,
            evidence,
            confidence: if probe.is_direct { Confidence::High } else { Confidence::Medium },
            tier: tier_of(id),
            audit_id: Some(probe.id.into()),
        };
        Vec::from_iter(probe.rows.iter().zip(findings(probe, seen, profile)).map(row))
    });
    let is_wanted = |row: &Row| {
        principles.is_empty() || principles.iter().any(|number| row.group == format!("P{number}"))
    };
    rows.filter(is_wanted).collect()
}

fn findings(probe: &Probe, seen: &Observation, profile: Option<Profile>) -> Vec<Finding> {
    let suppressed = profile.filter(|profile| suppresses(*profile).contains(&probe.id));
    let set_aside =
        suppressed.map(|profile| Finding::of(Status::Skip, format!("{SUPPRESSED}{profile}")));
    match set_aside.or_else(|| inherited(probe, seen)).map_or_else(|| (probe.judge)(seen), Err) {
        Ok(findings) => findings,
        Err(for_all) => vec![for_all; probe.rows.len()],
    }
}

/// A requirement that holds only if another feature is there shares that feature's absence.
fn inherited(probe: &Probe, seen: &Observation) -> Option<Finding> {
    let (id, judge) = probe.antecedent?;
    let Finding(status, evidence) =
        judge(seen).map_or_else(|finding| finding, |mut all| all.swap_remove(0));
    let status = match status {
        Status::Pass | Status::Warn | Status::Fail => return None,
        Status::OptOut | Status::NotApplicable => Status::NotApplicable,
        unknown @ (Status::Skip | Status::Error) => unknown,
    };
    Some(Finding::of(status, format!("antecedent `{id}`: {}", evidence.unwrap_or_default())))
}

fn suppresses(profile: Profile) -> &'static [&'static str] {
    match profile {
        Profile::HumanTui => &["p1-non-interactive", "p6-sigpipe"],
        Profile::PosixUtility => &["p1-non-interactive"],
        Profile::FileTraversal => &["p6-subcommand-operations", "p6-consistent-naming"],
        Profile::DiagnosticOnly => &["p5-force-yes", "p5-read-write-distinction"],
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::scorecard::Tier;
    use super::*;

    #[test]
    fn the_probes_cover_43_of_the_60_requirements_once_each() {
        let rows = Vec::from_iter(PROBES.iter().flat_map(|probe| probe.rows).map(|row| row.0));
        assert_eq!((rows.len(), HashSet::<_>::from_iter(&rows).len()), (43, 43));
        assert_eq!([Tier::Must, Tier::Should, Tier::May].map(requirements::total), [28, 22, 10]);
        let suppressed = <Profile as clap::ValueEnum>::value_variants()
            .iter()
            .flat_map(|profile| suppresses(*profile));
        assert!(suppressed.into_iter().all(|id| PROBES.iter().any(|probe| probe.id == *id)));
    }
}
