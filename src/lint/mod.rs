//! Rules that find defects in a surface. Each has a file of its own under `rules`.

mod chance;
pub mod cost;
mod defect;
mod entry;
mod observation;
mod parameter;
mod peers;
mod prose;
mod rule;
mod rules;
mod ruleset;
mod waivers;

use std::collections::HashMap;

use rayon::prelude::*;
use serde_json::json;

pub use chance::SIGNIFICANCE;
pub use cost::Harm;
pub use defect::{BallotId, Basis, Confidence, Cost, Defect, Severity};
pub use rule::Rule;
pub use rules::RULES;
pub use ruleset::Ruleset;
pub use waivers::Waivers;

use self::entry::Entry;
use self::observation::Observation;
use self::rule::{Check, Finding};
use crate::base::{Error, Result, text};
use crate::jury::{Ballot, JuryRecord};
use crate::suite::{MatchRules, Suite};
use crate::surface::{Surface, Tool};

/// What the observed rules look at.
#[derive(Clone, Copy)]
pub struct Polled<'a> {
    pub suite: &'a Suite,
    pub jury: &'a JuryRecord,
    pub ballots: &'a [Ballot],
    pub matching: MatchRules,
    /// Under rubric 2.0, guesses are findings, and a finding from the ballots has to be beyond chance.
    pub is_checked: bool,
}

/// The rule with this id, in whatever case and with `_` for `-`.
pub fn rule(id: &str) -> Result<&'static Rule> {
    let plain = id.trim().to_lowercase().replace('_', "-");
    RULES.iter().copied().find(|rule| rule.id == plain).ok_or_else(|| {
        Error::input(format!("there is no rule `{}`", text::clip(id, 80)))
            .fix(text::suggest(id, RULES.iter().map(|rule| rule.id)))
    })
}

/// Has another core set up the rules' patterns and validators, which take as long as a small
/// surface does, while this one reads.
pub fn warm_up() {
    rayon::spawn(|| {
        let schema = json!({"type": "object", "properties": {"text": {"type": "string", "description": "A note."}}});
        let tool = Tool::named(
            json!({"name": "add_note", "description": "Adds a note.", "inputSchema": schema}),
        );
        defects(&Surface::of_tools(Vec::from_iter(tool)), Ruleset::V2, None);
    });
}

/// Every defect: those of no one tool first, then tool by tool. Without a scan, none is observed.
pub fn defects(surface: &Surface, ruleset: Ruleset, scan: Option<Polled>) -> Vec<Defect> {
    // Tools with one hash have the same findings, however their JSON was written.
    let declared = &surface.canonical();
    let shown = declared.as_shown();
    let canonical = shown.as_ref().unwrap_or(declared);
    let entries = Entry::all(canonical, ruleset);
    let observation = scan.map(|scan| Observation::new(declared, scan));
    let of_rule = |rule: &&'static Rule| {
        let (rule, found) =
            (*rule, run(rule, [declared, canonical], &entries, observation.as_ref()));
        found.into_iter().map(move |finding| (rule, finding))
    };
    let rules = RULES.par_iter().filter(|rule| rule.since <= ruleset);
    let mut findings: Vec<_> = rules.flat_map_iter(of_rule).collect();
    findings.sort_by_key(|(_, finding)| finding.tool);
    keep_causes(&mut findings);

    let places = findings
        .iter()
        .filter_map(|(_, finding)| Some((&surface.tools[finding.tool?], finding.pointer.as_str())));
    let mut locations = Tool::locate(&places.collect::<Vec<_>>()).into_iter();
    let cost = |(rule, finding): &(&Rule, Finding)| {
        let harm = finding.harm.unwrap_or(rule.harm);
        let tool = finding.tool.map(|index| &entries[index]);
        (ruleset > Ruleset::V1).then(|| harm.cost(tool, &finding.pointer))?
    };
    let costs: Vec<_> = findings.par_iter().map(cost).collect();
    let defect = |((rule, finding), cost): ((&Rule, Finding), _)| Defect {
        rule: rule.id.into(),
        cost,
        tool: finding.tool.map(|index| surface.tools[index].name().into()),
        pointer: finding.pointer,
        basis: rule.basis(),
        severity: rule.severity,
        confidence: rule.confidence,
        evidence: finding.evidence,
        fix: rule.fix.into(),
        location: finding.tool.map_or(finding.location, |_| locations.next().flatten()),
        ballots: finding.ballots,
        waived: None,
    };
    findings.into_iter().zip(costs).map(defect).collect()
}

fn run(
    rule: &Rule,
    [declared, surface]: [&Surface; 2],
    entries: &[Entry],
    observation: Option<&Observation>,
) -> Vec<Finding> {
    match rule.check {
        Check::EachTool(check) => {
            let of_tool = |(index, entry)| {
                let spots = check(entry).into_iter();
                spots.map(move |(at, evidence)| Finding::in_tool(index, at, evidence))
            };
            entries.par_iter().enumerate().flat_map_iter(of_tool).collect()
        }
        Check::Whole(check) => check(surface, entries),
        Check::BeforeClient(check) => check(declared),
        Check::Source(kind) => {
            let faults = surface.faults.iter().filter(|fault| fault.kind == kind);
            let findings = faults.map(|fault| Finding {
                location: fault.location.clone(),
                ..Finding::in_surface(format!("{}: {}", fault.source, fault.detail))
            });
            findings.collect()
        }
        Check::Observed(check) => {
            observation.map(|seen| seen.beyond_chance(check(seen))).unwrap_or_default()
        }
    }
}

/// One cause is one finding.
fn keep_causes(findings: &mut Vec<(&Rule, Finding)>) {
    let mut rules_at = HashMap::<_, Vec<_>>::new();
    for (rule, finding) in findings.iter() {
        rules_at.entry((finding.tool, finding.pointer.as_str())).or_default().push(rule.id);
    }
    let is_cause = |(rule, Finding { tool, pointer, .. }): &(&Rule, Finding)| {
        let around = pointer.match_indices('/').map(|(end, _)| &pointer[..end]);
        let places = around.chain([pointer.as_str()]);
        let mut others = places.filter_map(|place| rules_at.get(&(*tool, place))).flatten();
        rule.yields_to.is_empty() || !others.any(|other| rule.yields_to.contains(other))
    };
    let mut kept = findings.iter().map(is_cause).collect::<Vec<_>>().into_iter();
    findings.retain(|_| kept.next().unwrap_or(true));
}

#[cfg(test)]
mod guess_tests;
#[cfg(test)]
mod tests;
