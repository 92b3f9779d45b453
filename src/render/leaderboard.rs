//! A ranking, as a site's front page and as a table.

use serde_json::json;

use super::format::{Presentable, Table};
use super::sheet::{Block, Line, Section, Sheet, Tone, gauge, link, name, own, quote, remark};
use crate::base::text::count;
use crate::report::ranking::{Entry, Group, League, Ranking};

pub const ENTRIES: &str = "entries";

pub struct Leaderboard<'a> {
    pub ranking: &'a Ranking,
    pub title: Option<&'a str>,
}

impl Presentable for Leaderboard<'_> {
    fn sheet(&self) -> Sheet {
        sheet(self.ranking, self.title)
    }

    fn tables(&self) -> Vec<Table> {
        vec![table(self.ranking)]
    }
}

fn sheet(ranking: &Ranking, title: Option<&str>) -> Sheet {
    let of_scans = ranking.groups.iter().all(Group::holds_scans);
    let title = title.unwrap_or(if of_scans { "Tool use" } else { "Agents and tools" });
    let ranked: usize = ranking.groups.iter().map(|group| group.entries.len()).sum();
    let mut sections = Vec::new();
    for (index, it) in ranking.groups.iter().enumerate() {
        let earlier = ranking.groups[..index].iter();
        let namesakes = earlier.filter(|other| other.league.title == it.league.title).count();
        let suffix = if namesakes > 0 { format!(" ({})", namesakes + 1) } else { String::new() };
        sections.push(group(it, suffix));
    }
    let reason = |it: &Entry| remark(it.reason.as_deref().unwrap_or_default());
    let unranked = ranking.unranked.iter().map(|it| [label(it), reason(it)]);
    sections.push(Section::new("Not ranked", [Block::table(["Entry", "Why"], unranked)]));
    sections.push(Section::new("How to read it", [Block::List(method(ranking))]).aside());
    let lead = format!(
        "{} in {}, and {} not ranked.",
        count(ranked, "report"),
        count(ranking.groups.len(), "group"),
        ranking.unranked.len()
    );
    let subject = title.into();
    Sheet { kind: "Leaderboard", subject, mark: None, lead: vec![own(lead)], sections }
}

/// Only the notes that bear on the tables above them.
fn method(ranking: &Ranking) -> Vec<Line> {
    let any = |holds: fn(&Group) -> bool| ranking.groups.iter().any(holds);
    let notes = [
        (
            true,
            "Each ranked report was verified: its figures follow from its own evidence. Scores in different tables do not compare.",
        ),
        (
            any(|it| it.holds_scans() && !it.holds_checks()),
            "Scans are ranked only against those with the same rubric, jury and kind of suite, and a similar number of tools.",
        ),
        (
            any(Group::has_intervals),
            "A rank is one more than the number of entries that are better at the 95% level, so entries tie where no difference is established. The levels are not corrected for the number of pairs.",
        ),
        (
            any(|it| !it.has_intervals()),
            "A score with no interval is one measurement, and is ranked as it stands.",
        ),
        (
            any(|it| it.entries.iter().any(|entry| entry.class > 0)),
            "A higher tier comes first whatever the score, since gates have a say in it.",
        ),
        (
            any(Group::holds_checks),
            "A check is what the declared rules leave of 100. No agent was asked, so it is not a grade. Most rules read English only.",
        ),
        (
            any(|it| it.league.screening && !it.holds_checks()),
            "A screening is by small models that match requests to names and descriptions. It is not a grade.",
        ),
        (
            !ranking.groups.is_empty(),
            "A ranked entry's page has the Markdown for its badge. An entry that is not ranked gets no letter and no badge.",
        ),
        (any(Group::holds_scans), "To contest a score, open its page."),
    ];
    notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| own(note)).collect()
}

fn label(entry: &Entry) -> Line {
    page(entry).map_or(quote(&entry.name), |page| link(&entry.name, page))
}

fn page(entry: &Entry) -> Option<String> {
    entry.slug.as_ref().map(|slug| format!("{ENTRIES}/{slug}.html"))
}

fn group(group: &Group, suffix: String) -> Section {
    let Group { league, entries } = group;
    let row = |it: &Entry| {
        let (rank, lowest) = (it.rank.unwrap_or_default(), it.lowest_rank.unwrap_or_default());
        let is_tied = entries.iter().filter(|other| other.rank == it.rank).count() > 1;
        let mut grade = own(it.grade.as_deref().unwrap_or_default());
        if it.provisional {
            let caveat = if league.screening { "screening" } else { "provisional" };
            grade = grade.own(" ").tag(caveat, Tone::Quiet);
        }
        let place = format!("{}{rank}", if is_tied { "=" } else { "" });
        let score = gauge(it.value, it.interval, "none");
        [own(place), label(it), score, grade, own(it.tools.unwrap_or_default()), own(lowest)]
    };
    let rows = entries.iter().map(row);
    let table = match group.holds_scans() {
        true if group.holds_checks() => Block::table(
            ["Rank", "Entry", "Declaration", "Tools"],
            rows.map(|[place, label, score, _, tools, _]| [place, label, score, tools]),
        ),
        true => Block::table(["Rank", "Entry", "Score", "Grade", "Tools", "At worst"], rows),
        false => Block::table(
            ["Rank", "Entry", "Score", "Result"],
            rows.map(|[place, label, score, grade, ..]| [place, label, score, grade]),
        ),
    };
    let has_ties = entries.windows(2).any(|pair| pair[0].rank == pair[1].rank);
    let ties = has_ties.then(|| {
        let worst = if group.has_intervals() { " “At worst” is the lowest rank that an entry could have." } else { "" };
        Block::Note(own(format!("A rank with = is shared, because the evidence does not show which of those entries is better.{worst}")))
    });
    let blocks = [table].into_iter().chain(ties).chain([Block::Note(name(&league.basis))]);
    Section::new(format!("{}{suffix}", league.title), blocks)
}

fn table(ranking: &Ranking) -> Table {
    let row = |league: Option<&League>, it: &Entry| {
        let [low, high] = [0, 1].map(|end| it.interval.map(|interval| interval[end]));
        let (id, title) = league.map(|league| (&league.id, &league.title)).unzip();
        json!([
            title,
            id,
            it.rank,
            it.lowest_rank,
            it.name,
            it.value,
            low,
            high,
            it.grade,
            it.provisional,
            league.map(|it| it.screening),
            it.tools,
            page(it),
            it.reason
        ])
    };
    let ranked = ranking
        .groups
        .iter()
        .flat_map(|group| group.entries.iter().map(|entry| row(Some(&group.league), entry)));
    Table {
        name: "ranking",
        headings: "group group_id rank lowest_rank name score low high grade provisional screening tools page not_ranked",
        rows: ranked.chain(ranking.unranked.iter().map(|entry| row(None, entry))).collect(),
    }
}
