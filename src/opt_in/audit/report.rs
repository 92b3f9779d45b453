//! Writing a scorecard, and recomputing anyone's.

use std::time::Duration;

use itertools::Itertools;
use serde_json::json;

use super::scorecard::{Maker, Platform, Profile, Row, Run, Scorecard, Target, Tool};
use super::totals::{self, Formula};
use super::{Observation, SPEC_VERSION, tier_of};
use crate::base::{Error, Result, text};
use crate::report::ranking::{Entry, League};
use crate::report::verify::{Mismatch, figures};
use crate::report::{Recomputable, Scanner};

/// How an audit was asked for.
pub struct Request {
    pub by_name: bool,
    /// The flags that decide what is judged.
    pub flags: Vec<String>,
    pub profile: Option<Profile>,
    pub started_at: String,
}

impl Scorecard {
    pub fn new(seen: &Observation, results: Vec<Row>, request: Request, took: Duration) -> Self {
        let (name, audience, Scanner { name: maker, version }) =
            (&seen.program, totals::audience(&results), Scanner::this());
        let how = if request.by_name { "audit --command" } else { "audit" };
        let flags = request.flags.iter().map(String::as_str);
        let invocation = [&*maker, how, name].into_iter().chain(flags).join(" ");
        let platform =
            Platform { os: std::env::consts::OS.into(), arch: std::env::consts::ARCH.into() };
        Self {
            schema_version: "0.7".into(),
            summary: totals::summary(results.iter()),
            coverage_summary: totals::coverage(&results),
            audience: audience.ok().map(Into::into),
            audience_reason: audience.err().map(Into::into),
            audit_profile: request.profile,
            spec_version: SPEC_VERSION.into(),
            tool: Tool {
                name: name.clone(),
                binary: Some(name.clone()),
                version: seen.version_number(),
            },
            anc: Maker { version: format!("{maker} {version}") },
            run: Run {
                invocation,
                started_at: request.started_at,
                duration_ms: took.as_millis() as u64,
                platform,
            },
            target: Target {
                kind: if request.by_name { "command" } else { "binary" }.into(),
                path: (!request.by_name).then(|| name.clone()),
                command: request.by_name.then(|| name.clone()),
            },
            badge: totals::badge(&results),
            results,
        }
    }

    pub fn is_ours(&self) -> bool {
        self.anc.version.starts_with("tooljury ")
    }

    pub fn maker(&self) -> String {
        if self.is_ours() { self.anc.version.clone() } else { format!("anc {}", self.anc.version) }
    }

    fn minor_version(&self) -> Option<u32> {
        self.schema_version.strip_prefix("0.")?.parse().ok().filter(|minor| (5..=9).contains(minor))
    }

    /// anc changed its formula without changing its schema, so under 0.6 and 0.7 a card of its own may follow either.
    pub fn formula(&self) -> Formula {
        match self.minor_version() {
            _ if self.is_ours() => Formula::Passes,
            Some(5) => Formula::Passes,
            Some(6 | 7) if Formula::HalfWarnings.score(&self.results) != self.badge.score_pct => {
                Formula::Passes
            }
            _ => Formula::HalfWarnings,
        }
    }

    pub fn standing(&self) -> &'static str {
        let meets_floor = self.badge.score_pct >= self.formula().floor();
        if meets_floor { "meets the floor" } else { "below the floor" }
    }

    pub fn principles(&self) -> Vec<&str> {
        let groups = self.results.iter().map(|row| &*row.group);
        groups.filter(|group| group.len() == 2).sorted().dedup().collect()
    }
}

impl Recomputable for Scorecard {
    fn mismatches(&self) -> Result<Vec<Mismatch>> {
        let Some(minor) = self.minor_version() else {
            let schema = text::clip(&self.schema_version, 20);
            let cause = format!("is a scorecard of schema {schema}, and 0.5 to 0.9 are known");
            return Err(Error::input(cause).fix("upgrade tooljury"));
        };
        let (mut again, rows) = (self.clone(), &self.results);
        again.summary = totals::summary(rows.iter());
        again.badge.score_pct = self.formula().score(rows);
        // anc also withholds a badge for reasons that the rows do not show.
        again.badge.eligible = again.badge.score_pct >= self.formula().floor()
            && (self.is_ours() || self.badge.eligible);
        let audience = totals::audience(rows);
        (again.audience, again.audience_reason) =
            (audience.ok().map(Into::into), audience.err().map(Into::into));
        let counted = totals::coverage(rows);
        if self.is_ours() {
            again.results.iter_mut().for_each(|row| row.tier = tier_of(&row.id));
            again.coverage_summary = counted;
        } else if minor > 5 {
            let stated = &mut again.coverage_summary;
            (stated.must.verified, stated.should.verified, stated.may.verified) =
                (counted.must.verified, counted.should.verified, counted.may.verified);
        }
        Ok(figures::differences(&json!(self), &json!(again)))
    }

    fn summary(&self) -> String {
        let (score, rows) = (self.badge.score_pct, text::count(self.results.len(), "row"));
        format!("{score}%, as {}. Recomputed the totals of {rows}.", self.formula().words())
    }

    fn unproven(&self) -> Vec<String> {
        vec!["that the program behaved as the rows say. `tooljury audit` tests that.".into()]
    }

    fn entry(&self) -> Entry {
        let profile =
            self.audit_profile.map_or("no profile".into(), |profile| format!("profile {profile}"));
        let layers = self.results.iter().map(|row| &row.layer).sorted().dedup().join(" and ");
        let is_deep = self.is_ours() && self.run.invocation.contains(" --subcommands");
        let depth = if is_deep { ", with subcommands" } else { "" };
        let basis = format!(
            "{}, specification {}, {profile}, {layers} rows of {}{depth}, {}",
            self.maker(),
            self.spec_version,
            self.principles().join(" "),
            self.formula().words()
        );
        Entry {
            name: self.tool.name.clone(),
            value: Some(self.badge.score_pct.into()),
            grade: Some(self.standing().into()),
            reason: (self.summary.error > 0).then(|| "some of its probes could not be run".into()),
            league: Some(League::new("Command-line audits", basis)),
            ..Entry::default()
        }
    }
}
