use std::path::{Path, PathBuf};

use ed25519_dalek::VerifyingKey;
use serde::Serialize;
use serde_json::json;

use super::{output, reports, sign};
use crate::error::{Error, Exit, Result};
use crate::render::format::Presentable;
use crate::render::shown::Shown;
use crate::render::verification::{self, SHOWN_MISMATCHES};
use crate::report::verify::Mismatch;
use crate::report::{Any, Opened, envelope};
use crate::{digest, score};

/// Recompute a report's hashes, outcomes, findings and figures, with no key, model or network
///
/// Exits with 1 when anything differs.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury verify report.json --explain
  tooljury verify report.dsse.json --key maintainer.pub.pem")]
pub struct Args {
    /// Reports of any kind and from any scanner, plain or signed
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
    let checked = args.reports.iter().map(|path| check(path, key.as_ref(), args.explain));
    let checked = checked.collect::<Result<Vec<_>>>()?;
    let verified = checked.iter().all(|report| report.verified);
    let result = json!({"kind": "agent-tool-verification", "schema_version": "1.0", "verified": verified, "reports": checked});
    output::show(args.json, &result, || {
        checked.iter().map(|report| report.text.as_str()).collect()
    })?;
    Ok(if verified { Exit::Done } else { Exit::GateFailed })
}

fn check(path: &Path, key: Option<&VerifyingKey>, explains: bool) -> Result<Checked> {
    let opened = Opened::read(path)?;
    let file = opened.name.clone();
    let signature = key.map_or(Ok(()), |key| check_signature(path, &opened, key));
    let is_signed = opened.envelope.is_some();
    let any = match signature.and_then(|()| Any::of(opened)) {
        Ok(any) => any,
        Err(error) => {
            let problem = error.cause.trim_start_matches(&format!("{file}: ")).to_owned();
            let text = verification::failed(&file, Some(&problem), &[]);
            return Ok(Checked { file, problem: Some(problem), text, ..Checked::default() });
        }
    };
    let report = reports::recomputable(&any).map_err(|error| error.about(&file))?;
    let mut mismatches = report.mismatches().map_err(|error| error.about(&file))?;
    let (mut unproven, signed_by) = (report.unproven(), key.map(envelope::key_id));
    if is_signed && key.is_none() {
        unproven.push("who signed it. Give their public key with --key.".into());
    }

    let verified = mismatches.is_empty();
    let mut text = match &any {
        _ if !explains => String::new(),
        Any::Scan(stored) => {
            verification::arithmetic(&stored.report, &score::compute(&stored.evidence()))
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
