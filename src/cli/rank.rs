use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::any_report::AnyReport;
use super::output;
use super::shown::Shown;
use crate::base::{Console, Error, Exit, Result, digest, files, text};
use crate::render::format::{Format, Presentable};
use crate::render::leaderboard::{ENTRIES, Leaderboard};
use crate::render::sheet::link;
use crate::report::Opened;
use crate::report::ranking::{Entry, Ranking};

/// Verify reports and rank those that compare, as a static site and a CSV table
///
/// Exits with 1 when a report does not verify. The site holds each report, and so each tool listing, whole.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury rank reports/*.json
  tooljury rank reports --out site --title 'Our MCP servers'")]
pub struct Args {
    /// Reports, or folders of them
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// The folder for the site
    #[arg(long, short, value_name = "FOLDER", default_value = "leaderboard", alias = "out-dir")]
    out: PathBuf,
    /// The site's heading [default: by the kind of report]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Print the ranking as JSON
    #[arg(long)]
    json: bool,
}

pub struct Site<'a> {
    folder: &'a Path,
    title: Option<&'a str>,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let (ranking, exit) =
        Site { folder: &args.out, title: args.title.as_deref() }.build(&args.files()?, console)?;
    output::show(args.json, &ranking, || {
        Leaderboard { ranking: &ranking, title: args.title.as_deref() }.text()
    })?;
    Ok(exit)
}

impl<'a> Site<'a> {
    pub fn at(folder: &'a Path) -> Self {
        Self { folder, title: None }
    }

    pub fn build(&self, reports: &[PathBuf], console: &Console) -> Result<(Ranking, Exit)> {
        let index = self.folder.join("index.html");
        files::check_writable(&index)?;
        let (mut entries, mut seen, mut exit) = (Vec::new(), HashSet::new(), Exit::Done);
        for path in reports {
            let entered = Opened::read(path).and_then(|opened| {
                let hash = digest::of_json(&opened.document.value);
                seen.insert(hash.clone()).then(|| self.enter(opened, &hash)).transpose()
            });
            let doubt = match entered {
                Ok(None) => continue,
                Ok(Some((entry, doubt))) => {
                    entries.push(entry);
                    doubt.map(|doubt| format!("{}: {doubt}", path.display()))
                }
                Err(error) if !path.is_file() => return Err(error),
                Err(error) => {
                    // The cause may name a folder, which is not for the site.
                    let reason = Some("it is not a report that can be read".into());
                    entries.push(Entry {
                        name: files::publishable_name(path),
                        reason,
                        ..Entry::default()
                    });
                    Some(error.cause)
                }
            };
            if let Some(doubt) = doubt {
                console.warn(text::inert(&format!("{doubt}, so it is not ranked")));
                exit = Exit::GateFailed;
            }
        }
        let ranking = Ranking::of(entries);
        let board = Leaderboard { ranking: &ranking, title: self.title };
        output::deliver(Format::Html.render(&board).as_bytes(), Some(&index))?;
        output::deliver(
            Format::Csv.render(&board).as_bytes(),
            Some(&self.folder.join("ranking.csv")),
        )?;
        console.note(format!("The site starts at {}", index.display()));
        Ok((ranking, exit))
    }

    /// Writes a report's page, badge and copy. The text says why it does not verify.
    fn enter(&self, opened: Opened, hash: &str) -> Result<(Entry, Option<String>)> {
        let copy = opened
            .envelope
            .as_ref()
            .map_or_else(|| output::json(&opened.document.value), output::json);
        let report = AnyReport::of(opened)?;
        let (mut entry, doubt) = (report.entry(), report.doubt());
        // By content, so that an entry keeps its address from one build to the next.
        let slug = format!("{}-{}", text::slug(&entry.name), &hash[..10])
            .trim_start_matches('-')
            .to_owned();
        let mut shown = Shown::new(&report, doubt.is_none());
        entry.reason =
            doubt.as_ref().map(|doubt| format!("it does not verify: {doubt}")).or(entry.reason);
        let is_ranked = entry.reason.is_none();
        entry.grade = entry.grade.filter(|_| is_ranked);
        (shown.unranked, shown.address) =
            (entry.reason.clone(), is_ranked.then(|| format!("{ENTRIES}/{slug}")));
        let links =
            [("The leaderboard", "../index.html".into()), ("The report", format!("{slug}.json"))];
        let links =
            links.into_iter().chain(is_ranked.then(|| ("Its badge", format!("{slug}.svg"))));
        shown.preface = links
            .map(|(label, address)| link(label, address))
            .reduce(|all, next| all.own(" · ").then(next));
        let badge = is_ranked.then(|| ("svg", Format::Badge.render(&shown).into()));
        for (extension, bytes) in
            [("html", Format::Html.render(&shown).into()), ("json", copy)].into_iter().chain(badge)
        {
            output::deliver(
                &bytes,
                Some(&self.folder.join(ENTRIES).join(format!("{slug}.{extension}"))),
            )?;
        }
        entry.slug = Some(slug);
        Ok((entry, doubt))
    }
}

impl Args {
    fn files(&self) -> Result<Vec<PathBuf>> {
        let within = |path: &Path| {
            let unreadable =
                |error| Error::input(format!("cannot be read: {error}")).about(path.display());
            let found = std::fs::read_dir(path)
                .map_err(unreadable)?
                .filter_map(|entry| Some(entry.ok()?.path()));
            let is_json = |file: &PathBuf| {
                file.is_file() && file.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"))
            };
            let found = Vec::from_iter(itertools::sorted(found.filter(is_json)));
            if found.is_empty() {
                return Err(Error::input("holds no .json file")
                    .about(path.display())
                    .fix("name the folder that `scan` wrote to"));
            }
            Ok(found)
        };
        let each = self
            .reports
            .iter()
            .map(|path| if path.is_dir() { within(path) } else { Ok(vec![path.clone()]) });
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }
}
