//! Working a report out again from what it holds, with no key, model or network.

mod ballots;
mod check;
pub mod figures;
#[cfg(test)]
mod tests;

use serde::Serialize;
use serde_json::{Value, json};

use super::ranking::Entry;
use super::suggestion::Trial;
use super::{Report, Scanner, Stored};
use crate::base::{Error, Result, digest, text};
use crate::jury::{Ballot, JudgeRecord, ballots_hash, fingerprint};
use crate::lint::{self, Defect};
use crate::model;
use crate::score::provisional::{self, Reason};
use crate::score::{self, Evidence};
use crate::suite::{Suite, TYPED};
use crate::surface;

/// Something that the report states, and what it should be.
#[derive(Serialize)]
pub struct Mismatch {
    pub pointer: String,
    pub stated: Value,
    pub recomputed: Value,
}

/// What `verify`, `sign` and `rank` need from a report.
pub trait Recomputable {
    /// An error means that this version cannot tell.
    fn mismatches(&self) -> Result<Vec<Mismatch>>;
    /// The result, and what was recomputed.
    fn summary(&self) -> String;
    /// What even a verified report does not show.
    fn unproven(&self) -> Vec<String>;
    fn entry(&self) -> Entry;
    /// What to say wherever it is shown, if its findings had to be taken on trust.
    fn unchecked(&self) -> Option<String> {
        None
    }
}

pub fn unknown_rubric(stated: &str, known: &str) -> Result<()> {
    if stated == known {
        return Ok(());
    }
    let cause = format!(
        "was scored under rubric {}, and this tooljury knows {known}",
        text::clip(stated, 40)
    );
    Err(Error::input(cause).fix("upgrade tooljury"))
}

/// Causes before their effects: hashes, the check, ballots, findings, figures.
fn verify(stored: &Stored) -> Result<Vec<Mismatch>> {
    let (report, evidence) = (&stored.report, stored.evidence());
    unknown_rubric(&report.rubric.version, evidence.rubric.version)?;
    let checked_findings = report.rubric.has_known_rules();
    let ((mut mismatches, of_ballots), (of_findings, score)) = rayon::join(
        || (hashes(stored), ballots::check(&evidence, "/ballots")),
        || (checked_findings.then(|| findings(stored)), score::reported(&evidence)),
    );
    mismatches.extend(check::mismatches(stored).into_iter().chain(abilities(report)));
    mismatches.extend(of_ballots.into_iter().chain(of_findings.into_iter().flatten()));

    let mut recomputed = score;
    // Another scanner has its own words for a reason, and may leave out the rest of these.
    let stated_reasons = report.score.provisional_reasons.iter().map(|it| Reason::of_sentence(it));
    if report.scanner.name != Scanner::this().name
        || stated_reasons.eq(provisional::reasons(&evidence, &recomputed).into_iter().map(Some))
    {
        recomputed.provisional_reasons.clone_from(&report.score.provisional_reasons);
    }
    let (mut stated, mut recomputed) = (json!(report.score), json!(recomputed));
    for optional in ["baselines", "untested", "origins"]
        .into_iter()
        .filter(|field| stored.json["score"].get(field).is_none())
    {
        (stated[optional], recomputed[optional]) = (Value::Null, Value::Null);
    }
    figures::compare("/score", &stated, &recomputed, &mut mismatches);
    mismatches.extend(trials(stored));
    Ok(mismatches)
}

impl Mismatch {
    pub fn new(
        pointer: impl Into<String>,
        stated: impl Serialize,
        recomputed: impl Serialize,
    ) -> Self {
        Self { pointer: pointer.into(), stated: json!(stated), recomputed: json!(recomputed) }
    }
}

/// `fills_arguments` is in no fingerprint, so it has to follow from the protocol or the ballots.
fn abilities(report: &Report) -> Vec<Mismatch> {
    let mismatch = |(index, judge): (usize, &JudgeRecord)| {
        let has_filled = |it: &Ballot| {
            it.judge == judge.id && it.arguments.as_ref().is_some_and(|it| !it.is_empty())
        };
        let derived = model::kind::is_language_protocol(&judge.protocol)
            .or_else(|| report.ballots.iter().any(has_filled).then_some(true))?;
        let pointer = format!("/jury/judges/{index}/fills_arguments");
        (derived != judge.fills_arguments).then(|| Mismatch::new(pointer, !derived, derived))
    };
    report.jury.judges.iter().enumerate().filter_map(mismatch).collect()
}

/// Over the JSON as it was written, so that a field that this version does not know still counts.
fn hashes(stored: &Stored) -> Vec<Mismatch> {
    let (json, Evidence { ballots, suite, rubric, .. }) = (&stored.json, stored.evidence());
    let recipe = Some(&json["suite"]["recipe"]).filter(|recipe| !recipe.is_null());
    let recomputed = [
        (
            "/surface/hash",
            surface::hash_of(&json["surface"]["tools"], &stored.surface.instructions),
        ),
        ("/suite/hash", digest::of_json(&json["suite"]["tasks"])),
        ("/suite/protocol", recipe.map_or(TYPED.into(), digest::of_json)),
        ("/jury/fingerprint", fingerprint(&json["jury"])),
        ("/ballots_hash", ballots_hash(ballots, &suite.tasks, rubric.matching)),
        ("/circumstances_hash", stored.report.circumstances()),
    ];
    let mismatch = |(pointer, hash): (&str, String)| {
        let stated = json.pointer(pointer)?.as_str().filter(|stated| *stated != hash)?;
        Some(Mismatch::new(pointer, stated, hash))
    };
    let setting = json.get("setting").map(digest::of_json);
    let of_setting = (!json.is_null() && setting != stored.report.setting_hash)
        .then(|| Mismatch::new("/setting_hash", &stored.report.setting_hash, setting));
    recomputed.into_iter().filter_map(mismatch).chain(of_setting).collect()
}

/// Order, wording, file positions and waivers are not a ruleset's to decide.
fn findings(stored: &Stored) -> Vec<Mismatch> {
    let (report, scan) = (&stored.report, stored.evidence().polled());
    let essence = |defect: &Defect| {
        let Defect { rule, tool, pointer, basis, severity, cost, confidence, ballots, .. } = defect;
        let mut ballots = Vec::from_iter(ballots.iter().map(|id| (&id.task, &id.judge, id.repeat)));
        ballots.sort();
        json!([rule, tool, pointer, severity, basis, confidence, ballots, cost])
    };
    let mut expected = indexmap::IndexMap::<_, usize>::new();
    for defect in lint::defects(&stored.surface, report.rubric.formulas().ruleset, scan) {
        *expected.entry(essence(&defect)).or_default() += 1;
    }
    let mut mismatches = Vec::new();
    for (index, stated) in report.defects.iter().map(essence).enumerate() {
        match expected.get_mut(&stated) {
            Some(left @ 1..) => *left -= 1,
            _ => mismatches.push(Mismatch::new(
                format!("/defects/{index}"),
                stated,
                "no such finding",
            )),
        }
    }
    let lacking = expected.into_iter().filter(|(_, left)| *left > 0);
    mismatches
        .extend(lacking.map(|(finding, _)| Mismatch::new("/defects", "no such finding", finding)));
    mismatches
}

fn trials(stored: &Stored) -> Vec<Mismatch> {
    let (mut mismatches, positions) = (Vec::new(), stored.surface.positions());
    let rubric = stored.report.rubric.formulas();
    for (index, suggestion) in stored.report.suggestions.iter().enumerate() {
        let at = format!("/suggestions/{index}");
        let position = positions.get(suggestion.tool.as_str());
        let Some((&position, tool)) =
            position.and_then(|at| Some((at, suggestion.applied_to(&stored.surface.tools[*at])?)))
        else {
            mismatches.push(Mismatch::new(
                format!("{at}/patch"),
                &suggestion.patch,
                "a patch that fits a declared tool",
            ));
            continue;
        };
        let Some(trial) = &suggestion.trial else { continue };
        let mut changed = stored.surface.clone();
        changed.tools[position].json = tool;
        let suite = Suite::freeze(trial.tasks.clone(), None, Vec::new());
        for (surface, ballots, run) in
            [(&stored.surface, &trial.before, "before"), (&changed, &trial.after, "after")]
        {
            let evidence = Evidence {
                rubric,
                surface,
                suite: &suite,
                jury: &trial.jury,
                ballots,
                defects: &[],
            };
            mismatches.extend(ballots::check(&evidence, &format!("{at}/trial/{run}")));
        }
        let ballots = [trial.before.clone(), trial.after.clone()];
        let again = Trial::judge(
            rubric,
            &stored.surface,
            &suggestion.tool,
            suite,
            trial.jury.clone(),
            ballots,
        );
        figures::compare(&format!("{at}/trial"), &json!(trial), &json!(again), &mut mismatches);
    }
    mismatches
}

/// The first thing that keeps a report from verifying, if anything does.
pub fn doubt(report: &dyn Recomputable) -> Option<String> {
    match report.mismatches() {
        Ok(mismatches) => {
            mismatches.first().map(|first| format!("`{}` is not what it should be", first.pointer))
        }
        Err(error) => Some(error.cause),
    }
}

impl Recomputable for Stored {
    fn mismatches(&self) -> Result<Vec<Mismatch>> {
        verify(self)
    }

    fn summary(&self) -> String {
        let Report { score, ballots, defects, rubric, .. } = &self.report;
        let kind = if score.screening { "declaration value" } else { "score" };
        let value = score.value.map_or("no score".into(), |value| format!("{kind} {value}"));
        let (findings, unchecked) = match rubric.has_known_rules() {
            true => (text::count(defects.len(), "finding"), ""),
            false => ("no finding".into(), ", findings unchecked"),
        };
        let incomplete = if score.complete { "" } else { ", incomplete" };
        format!(
            "{value}{incomplete}{unchecked}. Recomputed the hashes, {}, {findings} and every figure.",
            text::count(ballots.len(), "ballot")
        )
    }

    fn unproven(&self) -> Vec<String> {
        let ballots = "that the ballots came from these models, or that no other run was thrown away. `tooljury rerun` tests that.";
        let ballots = (!self.report.is_check()).then(|| ballots.into());
        let findings = self.unchecked().map(|said| format!("that the findings are right. {said}"));
        ballots.into_iter().chain(findings).collect()
    }

    fn entry(&self) -> Entry {
        let entry = Entry::from(&self.report);
        Entry { reason: self.unchecked().or(entry.reason), ..entry }
    }

    fn unchecked(&self) -> Option<String> {
        let (rubric, evidence) =
            (Some(&self.report.rubric).filter(|it| !it.has_known_rules())?, self.evidence());
        let defects = lint::defects(&self.surface, evidence.rubric.ruleset, evidence.polled());
        let value = score::reported(&Evidence { defects: &defects, ..evidence }).value;
        Some(format!(
            "It has its findings unchecked, since it names ruleset {}. Today's rules give {} and {}.",
            text::slug(&text::clip(&rubric.ruleset, 40)),
            text::count(defects.len(), "finding"),
            value.map_or("no score".into(), |value| format!("a score of {value:.1}"))
        ))
    }
}
