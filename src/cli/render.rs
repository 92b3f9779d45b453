use std::path::PathBuf;

use super::any_report::AnyReport;
use super::shown::Shown;
use super::{output, reports};
use crate::base::{Console, Error, Exit, Result, text};
use crate::render::format::{Format, Presentable};
use crate::report::Opened;

/// Turn a report into a page, Markdown, SARIF, JUnit, CSV or a badge
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury render report.json --open
  tooljury render report.json --format markdown >> \"$GITHUB_STEP_SUMMARY\"
  tooljury render report.json --out badge.svg
  tooljury render report.json --format csv --table ballots")]
pub struct Args {
    /// A report of any kind, plain or signed, or - for standard input
    report: PathBuf,
    /// The format [default: by the extension of --out, else html]
    #[arg(long, short, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Save it here instead of printing it
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Open it in a browser. Without --out, the page is saved beside the report
    #[arg(long)]
    open: bool,
    /// Which table a CSV holds. A scan has tools, ballots, defects and judges [default: the first]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let of_file = args.out.as_deref().and_then(Format::of_file);
    let format = args
        .format
        .or(args.table.as_ref().map(|_| Format::Csv))
        .or(of_file)
        .unwrap_or(Format::Html);
    if args.table.is_some() && format != Format::Csv {
        return Err(Error::input("--table is for CSV").fix("leave it out, or use --format csv"));
    }
    if args.open && format != Format::Html && args.out.is_none() {
        return Err(Error::input("--open needs a file to open").fix("name one with --out"));
    }
    let out = args.out.or_else(|| args.open.then(|| output::page_beside(&args.report)));
    out.iter().try_for_each(|out| output::refuse_overwrite(out, &[&args.report]))?;
    let report = AnyReport::of(Opened::read(&args.report)?)?;
    let shown = Shown::new(&report, reports::is_sound(report.doubt(), &args.report, console));
    let rendered = match &args.table {
        None => format.render(&shown),
        Some(name) => {
            let tables = shown.tables();
            let unknown = || {
                Error::input(format!("this report has no table `{name}`"))
                    .fix(text::suggest(name, tables.iter().map(|it| it.name)))
            };
            tables
                .iter()
                .find(|table| table.name.eq_ignore_ascii_case(name))
                .ok_or_else(unknown)?
                .to_csv()
        }
    };
    output::deliver_text(&rendered, out.as_deref())?;
    out.iter().filter(|_| args.open).for_each(|out| output::open(out, console));
    Ok(Exit::Done)
}
