use std::path::{Path, PathBuf};

use super::page_args::PageArgs;
use super::{output, reports};
use crate::analysis::study::{Case, Study, files};
use crate::base::{Console, Error, Exit, Result, text};
use crate::render::format::Format;

/// Measure how much scores depend on the choice of judges
///
/// Reports on the same tools and tasks are pooled, so judges that were run apart can be compared.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury study report.json --out study.html
  tooljury study results/*.json --out-dir study")]
pub struct Args {
    /// Reports of scans, plain or signed
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    page: PageArgs,
    /// Write a page, tidy CSV tables and SVG plots into this folder
    #[arg(long, value_name = "FOLDER")]
    out_dir: Option<PathBuf>,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    args.page.refuse_overwrite(&Vec::from_iter(args.reports.iter().map(PathBuf::as_path)))?;
    let reports = args.reports.iter().map(|path| match reports::open(path, console)?.0 {
        stored if stored.report.is_check() => {
            Err(Error::input("is a check, which has no ballots to study")
                .about(stored.name)
                .fix("scan with a --jury, such as embedded"))
        }
        stored => Ok(stored),
    });
    let cases = Case::pool(reports.collect::<Result<_>>()?);
    let found = Study::of(&cases);
    args.out_dir.iter().try_for_each(|folder| save(&found, &cases, folder, console))?;
    args.page.deliver(&found)?;
    Ok(Exit::Done)
}

pub fn save(study: &Study, cases: &[Case], folder: &Path, console: &Console) -> Result<()> {
    let mut files = files::files(study, cases);
    files.push(("index.html".into(), Format::Html.render(study).into_bytes()));
    files.iter().try_for_each(|(name, bytes)| output::deliver(bytes, Some(&folder.join(name))))?;
    console.note(format!("Wrote {} to {}", text::count(files.len(), "file"), folder.display()));
    Ok(())
}
