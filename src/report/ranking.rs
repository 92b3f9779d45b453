//! Reports in order, as far as the evidence goes, and only among those that compare.

use std::cmp::Reverse;

use indexmap::IndexMap;
use serde::Serialize;

use super::Report;
use crate::base::{digest, text};
use crate::score::statistics::exceeds;
use crate::suite::TYPED;

/// The first number of tools in each band. Choosing among more is harder.
const BANDS: [usize; 6] = [1, 2, 5, 15, 40, 129];

const CHECKS: &str = "Checks";
const ENGLISH_ONLY: &str = "its rules and judges read English only";

#[derive(Serialize)]
pub struct Ranking {
    kind: &'static str,
    schema_version: &'static str,
    pub groups: Vec<Group>,
    pub unranked: Vec<Entry>,
}

#[derive(Serialize)]
pub struct Group {
    #[serde(flatten)]
    pub league: League,
    pub entries: Vec<Entry>,
}

/// What entries must share to be ranked together.
#[derive(Clone, Serialize)]
pub struct League {
    /// A hash of all of it.
    pub id: String,
    /// Our own words.
    pub title: String,
    /// Untrusted.
    pub basis: String,
    pub screening: bool,
    #[serde(skip)]
    pub band: usize,
}

#[derive(Default, Serialize)]
pub struct Entry {
    /// One more than the number of entries that are shown to be better.
    pub rank: Option<usize>,
    /// The number of entries that are not shown to be worse.
    pub lowest_rank: Option<usize>,
    pub name: String,
    /// The name of its files on the site, without an extension.
    pub slug: Option<String>,
    pub value: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub grade: Option<String>,
    pub provisional: bool,
    pub tools: Option<usize>,
    /// Why it is not ranked.
    pub reason: Option<String>,
    /// A tier that gates have a say in. It comes before the value.
    #[serde(skip)]
    pub class: u8,
    #[serde(skip)]
    pub league: Option<League>,
}

impl Ranking {
    pub fn of(entries: Vec<Entry>) -> Self {
        let (mut groups, mut unranked) = (IndexMap::<_, Group>::new(), Vec::new());
        for mut entry in entries {
            match entry.league.take().filter(|_| entry.reason.is_none()) {
                Some(league) => groups
                    .entry(league.id.clone())
                    .or_insert(Group { league, entries: Vec::new() })
                    .entries
                    .push(entry),
                None => unranked.push(entry),
            }
        }
        let mut groups = Vec::from_iter(groups.into_values());
        groups.iter_mut().for_each(Group::place);
        groups.sort_by_cached_key(|Group { league, .. }| {
            (league.screening, league.basis.clone(), Reverse(league.band), league.id.clone())
        });
        unranked.sort_by(|a, b| a.name.cmp(&b.name));
        Self { kind: "agent-tool-ranking", schema_version: "1.0", groups, unranked }
    }
}

impl League {
    pub fn new(title: &str, basis: String) -> Self {
        Self {
            id: digest::of_json(&(title, &basis)),
            title: title.into(),
            basis,
            screening: false,
            band: 0,
        }
    }
}

impl Group {
    pub fn holds_scans(&self) -> bool {
        self.entries.iter().any(|entry| entry.tools.is_some())
    }

    pub fn holds_checks(&self) -> bool {
        self.league.title == CHECKS
    }

    pub fn has_intervals(&self) -> bool {
        self.entries.iter().any(|entry| entry.interval.is_some())
    }

    fn place(&mut self) {
        let count = |holds: &dyn Fn(&Entry) -> bool| {
            self.entries.iter().filter(|other| holds(other)).count()
        };
        let ranks = self
            .entries
            .iter()
            .map(|it| (1 + count(&|other| other.beats(it)), count(&|other| !it.beats(other))));
        for ((rank, lowest), entry) in Vec::from_iter(ranks).into_iter().zip(&mut self.entries) {
            (entry.rank, entry.lowest_rank) = (Some(rank), Some(lowest));
        }
        let value = |entry: &Entry| entry.value.unwrap_or_default();
        self.entries.sort_by(|a, b| {
            a.rank.cmp(&b.rank).then(value(b).total_cmp(&value(a))).then(a.name.cmp(&b.name))
        });
    }
}

impl Entry {
    /// The declaration value is the same whoever else was asked, and does not grow harder with more tools.
    fn of_check(report: &Report) -> Self {
        let (score, rubric) = (&report.score, &report.rubric);
        let league = League::new(
            CHECKS,
            format!("rubric {}, ruleset {}{}", rubric.version, rubric.ruleset, shown_in(report)),
        );
        Self {
            name: report.subject(),
            value: score.value,
            grade: score.grade.map(|grade| format!("{grade:?}")),
            provisional: score.provisional,
            tools: Some(score.tools.len()),
            reason: report.is_beyond_its_judges().then(|| ENGLISH_ONLY.into()),
            league: Some(League { screening: true, ..league }),
            ..Self::default()
        }
    }

    fn beats(&self, other: &Self) -> bool {
        let estimate = |entry: &Self| {
            let value = entry.value.unwrap_or_default();
            (value, entry.interval.unwrap_or([value; 2]))
        };
        self.class > other.class
            || (self.class == other.class && exceeds(estimate(self), estimate(other)))
    }
}

/// The server's own name is left out, since that differs for every entry.
fn setting_hashed(league: &impl Serialize, Report { setting, .. }: &Report) -> String {
    match setting.is_plain() {
        true => digest::of_json(league),
        false => digest::of_json(&(league, &setting.client, &setting.beside)),
    }
}

fn shown_in(Report { setting, .. }: &Report) -> String {
    let client = setting.client.as_ref().map(|it| format!(", in {}", text::slug(&it.name)));
    client.unwrap_or_default()
        + if setting.beside.is_empty() { "" } else { ", beside other servers" }
}

impl From<&Report> for Entry {
    fn from(report: &Report) -> Self {
        let (score, jury, suite) = (&report.score, &report.jury, &report.suite);
        if score.screening {
            return Self::of_check(report);
        }
        let (tools, screening) = (score.tools.len(), report.is_screening());
        let band = BANDS.iter().rposition(|first| tools >= *first).unwrap_or(0);
        let size = match (BANDS[band], BANDS.get(band + 1)) {
            (1, _) => "1 tool".into(),
            (first, Some(next)) => format!("{first} to {} tools", next - 1),
            (first, None) => format!("{first} tools or more"),
        };
        let tasks = if suite.protocol == TYPED { &suite.hash } else { &suite.protocol };
        let short = |hash: &str| String::from_iter(hash.chars().take(8));
        let league = League {
            id: setting_hashed(&(&report.rubric, &jury.fingerprint, tasks, band), report),
            title: format!(
                "{}, {size}{}",
                if screening { "Screenings" } else { "Grades" },
                shown_in(report)
            ),
            basis: format!(
                "jury {} ({}), suite {}, rubric {}, ruleset {}",
                short(&jury.fingerprint),
                text::list(itertools::sorted(jury.judges.iter().map(|judge| &judge.model))),
                short(tasks),
                report.rubric.version,
                report.rubric.ruleset
            ),
            screening,
            band,
        };
        Self {
            name: report.subject(),
            value: score.value,
            interval: score.interval,
            grade: score.grade.map(|grade| format!("{grade:?}")),
            provisional: score.provisional,
            tools: Some(tools),
            reason: if score.withheld.is_some() {
                Some("its tasks are too poorly written or checked for a grade".into())
            } else if !score.complete || score.value.is_none() {
                Some("it is incomplete".into())
            } else {
                report.is_beyond_its_judges().then(|| ENGLISH_ONLY.into())
            },
            league: Some(league),
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rank_is_lost_only_to_an_established_difference() {
        let league = League::new("", String::new());
        let entry = |value: f64| Entry {
            value: Some(value),
            interval: Some([value - 4.0, value + 3.0]),
            league: Some(league.clone()),
            ..Entry::default()
        };
        let ranking = Ranking::of([84.0, 90.0, 60.0, 85.1].map(entry).into());
        let ranks = ranking.groups[0]
            .entries
            .iter()
            .map(|it| (it.value.unwrap(), it.rank.unwrap(), it.lowest_rank.unwrap()));
        assert_eq!(Vec::from_iter(ranks), [(90.0, 1, 2), (85.1, 1, 3), (84.0, 2, 3), (60.0, 4, 4)]);
    }
}
