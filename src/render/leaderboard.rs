//! A ranking, as a site's front page and as a table.

use serde_json::json;

use super::format::Table;
use super::sheet::{Block, Line, Section, Sheet, Tone, gauge, link, name, own, quote};
use crate::report::ranking::{Entry, Group, League, Ranking};
use crate::text::count;

pub const ENTRIES: &str = "entries";

pub fn sheet(ranking: &Ranking, title: &str) -> Sheet {
    let ranked: usize = ranking.groups.iter().map(|group| group.entries.len()).sum();
    let mut sections = Vec::new();
    for (index, it) in ranking.groups.iter().enumerate() {
        let namesakes = ranking.groups[..index]
            .iter()
            .filter(|other| other.league.title == it.league.title)
            .count();
        sections.push(group(
            it,
            if namesakes > 0 { format!(" ({})", namesakes + 1) } else { String::new() },
        ));
    }
    let unranked = ranking
        .unranked
        .iter()
        .map(|it| [label(it), quote(it.reason.as_deref().unwrap_or_default())]);
    sections.push(Section::new("Not ranked", [Block::table(["Entry", "Why"], unranked)]));
    let method = [
        "Each ranked report was verified: its figures follow from its own evidence.",
        "Entries are ranked only against those with the same rubric, jury and kind of suite, and a similar number of tools. Scores in different tables do not compare.",
        "An entry's rank is one more than the number of entries that are better at the 95% level, so entries tie where no difference is established. The levels are not corrected for the number of pairs.",
        "A screening is by small models that match requests to names and descriptions. It is not a grade.",
        "To contest a score, open its page.",
    ];
    sections.push(Section::new("How to read it", [Block::List(method.map(own).into())]).aside());
    let lead = format!(
        "{} in {}, and {} not ranked.",
        count(ranked, "report"),
        count(ranking.groups.len(), "group"),
        ranking.unranked.len()
    );
    Sheet {
        kind: "Leaderboard",
        subject: title.into(),
        mark: None,
        lead: vec![own(lead)],
        sections,
    }
}

fn label(entry: &Entry) -> Line {
    entry
        .slug
        .as_ref()
        .map_or(quote(&entry.name), |slug| link(&entry.name, format!("{ENTRIES}/{slug}.html")))
}

fn group(Group { league, entries }: &Group, suffix: String) -> Section {
    let row = |it: &Entry| {
        let (rank, lowest) = (it.rank.unwrap_or_default(), it.lowest_rank.unwrap_or_default());
        let is_tied = entries.iter().filter(|other| other.rank == it.rank).count() > 1;
        let mut grade = own(it.grade.as_deref().unwrap_or_default());
        if it.provisional {
            grade = grade
                .own(" ")
                .tag(if league.screening { "screening" } else { "provisional" }, Tone::Quiet);
        }
        let place = format!("{}{rank}", if is_tied { "=" } else { "" });
        [
            own(place),
            label(it),
            gauge(it.value, it.interval, "none"),
            grade,
            own(it.tools.map_or("–".into(), |tools| tools.to_string())),
            own(lowest),
        ]
    };
    let table = Block::table(
        ["Rank", "Entry", "Score", "Grade", "Tools", "At worst"],
        entries.iter().map(row),
    );
    Section::new(format!("{}{suffix}", league.title), [table, Block::Note(name(&league.basis))])
}

pub fn table(ranking: &Ranking) -> Table {
    let row = |league: Option<&League>, it: &Entry| {
        let [low, high] = [0, 1].map(|end| it.interval.map(|interval| interval[end]));
        let (id, title) = league.map(|league| (&league.id, &league.title)).unzip();
        let page = it.slug.as_ref().map(|slug| format!("{ENTRIES}/{slug}.html"));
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
            page,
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
