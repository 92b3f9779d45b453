use std::path::{Path, PathBuf};

use ed25519_dalek::VerifyingKey;
use serde::Serialize;
use serde_json::json;

use super::any_report::AnyReport;
use super::shown::Shown;
use super::{output, reports, sign};
use crate::base::text::count;
use crate::base::{About, Error, Exit, Result, digest};
use crate::opt_in::pact::ledger::{self, Ledger, Until};
use crate::render::format::Presentable;
use crate::render::verification::{self, SHOWN_MISMATCHES};
use crate::report::verify::Mismatch;
use crate::report::{Opened, envelope};
use crate::score;

/// Recompute everything in a report, with no key, model or network
///
/// Exits with 1 when anything differs.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury verify report.json --explain
  tooljury verify report.dsse.json --key maintainer.pub.pem")]
pub struct Args {
    /// Reports of any kind and from any scanner, plain, signed or as a page, or the folders of ledgers
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// Print the arithmetic step by step
    #[arg(long, conflicts_with = "json")]
    explain: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Require a signature by this public key, in the file or in NAME.dsse.json beside it
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Work a fingerprint or attestation out again from this ledger, which finds a cut tail
    #[arg(long, value_name = "DIR")]
    ledger: Option<PathBuf>,
}

#[derive(Default, Serialize)]
struct Checked {
    file: String,
    verified: bool,
    /// The id of the key that was found to have signed it.
    signed_by: Option<String>,
    /// What kept it from being recomputed at all.
    problem: Option<String>,
    /// The first few.
    mismatches: Vec<Mismatch>,
    /// What even a verified report does not show.
    unproven: Vec<String>,
    #[serde(skip)]
    text: String,
}

pub fn run(args: Args) -> Result<Exit> {
    let key = args.key.as_deref().map(envelope::public_key).transpose()?;
    let checked = args.reports.iter().map(|path| match ledger::is_named_by(path) {
        true => check_ledger(path, &args),
        false => check(path, key.as_ref(), &args),
    });
    let checked = checked.collect::<Result<Vec<_>>>()?;
    let verified = checked.iter().all(|report| report.verified);
    let result = json!({"kind": "agent-tool-verification", "schema_version": "1.0", "verified": verified, "reports": checked});
    output::show(args.json, &result, || {
        checked.iter().map(|report| report.text.as_str()).collect()
    })?;
    Ok(if verified { Exit::Done } else { Exit::GateFailed })
}

impl Checked {
    fn failed(file: String, error: &Error) -> Self {
        let problem = error.cause.trim_start_matches(&format!("{file}: ")).to_owned();
        let text = verification::failed(&file, Some(&problem), &[]);
        Self { file, problem: Some(problem), text, ..Self::default() }
    }
}

fn check_ledger(path: &Path, args: &Args) -> Result<Checked> {
    let file = path.display().to_string();
    if args.key.is_some() || args.ledger.is_some() {
        return Err(Error::input("--key and --ledger are not for a ledger")
            .about(file)
            .fix("name its attestation instead"));
    }
    let ledger = match Ledger::read(path, Until::End) {
        Err(error) if error.exit == Exit::GateFailed => return Ok(Checked::failed(file, &error)),
        read => read?,
    };
    let (entries, verdicts) =
        (ledger.head.entries, count(ledger.history.settled().len(), "verdict"));
    let unproven = vec!["that its end has not been cut off, or all of it written anew. Verify an attestation with --ledger for that.".into()];
    let text = verification::passed(
        &file,
        &format!("its chain holds to entry {entries}. Recomputed {verdicts}."),
    ) + &verification::limits(&unproven);
    Ok(Checked { file, verified: true, unproven, text, ..Checked::default() })
}

fn check(path: &Path, key: Option<&VerifyingKey>, args: &Args) -> Result<Checked> {
    let opened = Opened::read(path)?;
    let file = opened.name.clone();
    let signature = key.map_or(Ok(()), |key| check_signature(path, &opened, key));
    let (is_signed, is_page) = (opened.envelope.is_some(), opened.is_page);
    let any = match signature.and_then(|()| AnyReport::of(opened)) {
        Ok(any) => any,
        Err(error) => return Ok(Checked::failed(file, &error)),
    };
    let report = reports::recomputable(&any).about(&file)?;
    let mut mismatches = report.mismatches().about(&file)?;
    let (mut unproven, signed_by) = (report.unproven(), key.map(envelope::key_id));
    match (&any, &args.ledger) {
        (AnyReport::Fingerprint(fingerprint), Some(ledger)) => {
            match fingerprint.mismatches_with(ledger) {
                Err(error) if error.exit == Exit::GateFailed => {
                    return Ok(Checked::failed(file, &error));
                }
                found => mismatches.extend(found?),
            }
        }
        (AnyReport::Fingerprint(_), None) => unproven
            .push("that its dimensions follow from that ledger. Give it with --ledger.".into()),
        (_, Some(_)) => {
            return Err(Error::input("is no fingerprint").about(file).fix("leave out --ledger"));
        }
        _ => {}
    }
    unproven.extend(is_page.then(|| {
        "that the page's visible text is right. Only the report that it carries was checked, so compare the score above with the page's.".into()
    }));
    if is_signed && key.is_none() {
        unproven.push("who signed it. Give their public key with --key.".into());
    }

    let verified = mismatches.is_empty();
    let mut text = match &any {
        _ if !args.explain => String::new(),
        AnyReport::Scan(stored) => {
            verification::arithmetic(&stored.report, &score::reported(&stored.evidence()))
        }
        _ => Shown::new(&any, verified).text() + "\n",
    };
    if verified {
        text += &verification::passed(&file, &report.summary());
        text.extend(signed_by.iter().map(|id| format!("  Signed by the key {id}\n")));
        text += &verification::limits(&unproven);
    } else {
        text += &verification::failed(&file, None, &mismatches);
    }
    mismatches.truncate(10 * SHOWN_MISMATCHES);
    Ok(Checked { file, verified, signed_by, problem: None, mismatches, unproven, text })
}

fn check_signature(path: &Path, opened: &Opened, key: &VerifyingKey) -> Result<()> {
    let beside =
        Some(sign::usual_name(path)).filter(|name| opened.envelope.is_none() && name.is_file());
    let beside = beside.as_deref().map(Opened::read).transpose()?;
    let signed = beside.as_ref().unwrap_or(opened);
    let fault = match &signed.envelope {
        None => "it is not signed".into(),
        Some(envelope) if !envelope.is_signed_by(key) => {
            "it has no valid signature by this key".into()
        }
        _ if digest::of_json(&signed.document.value) != digest::of_json(&opened.document.value) => {
            format!("it is not the report that {} signs", signed.name)
        }
        _ => return Ok(()),
    };
    Err(Error::input(fault))
}
