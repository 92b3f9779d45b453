use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::fingerprint::{take, time};
use crate::base::{Console, Error, Exit, Result};
use crate::cli::any_report::AnyReport;
use crate::cli::page_args::PageArgs;
use crate::cli::{output, reports};
use crate::opt_in::pact::ledger;
use crate::opt_in::pact::sheet::comparison::Comparison;
use crate::report::Opened;

/// Set two agents' fingerprints side by side
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury pact compare converter rival.dsse.json --out both.html
  tooljury pact compare converter rival --picture both.svg")]
pub struct Args {
    /// A ledger's folder, a fingerprint or an attestation
    a: PathBuf,
    /// Another
    b: PathBuf,
    /// The time at which ledgers are read [default: now]
    #[arg(long, value_name = "TIME", value_parser = time)]
    at: Option<Timestamp>,
    /// Save the picture here, as SVG
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    page: PageArgs,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let open = |path: &Path| {
        if ledger::is_named_by(path) {
            return take(path, args.at).map(|(ledger, fingerprint)| (ledger.file, fingerprint));
        }
        let report = AnyReport::of(Opened::read(path)?)?;
        reports::is_sound(report.doubt(), path, console);
        match report {
            AnyReport::Fingerprint(fingerprint) => Ok((path.into(), *fingerprint)),
            _ => Err(Error::input("is no fingerprint")
                .about(path.display())
                .fix("name a ledger's folder")),
        }
    };
    let ((a_file, a), (b_file, b)) = (open(&args.a)?, open(&args.b)?);
    let (inputs, comparison) = ([&*a_file, &b_file], Comparison::new([a, b]));
    args.page.refuse_overwrite(&inputs)?;
    if let Some(file) = &args.picture {
        output::refuse_overwrite(file, &inputs)?;
        let svg = comparison
            .picture()
            .ok_or_else(|| Error::input("neither agent has a measured dimension to draw"))?;
        output::deliver(svg.as_bytes(), Some(file))?;
    }
    args.page.deliver(&comparison)?;
    Ok(Exit::Done)
}
