use std::path::{Path, PathBuf};

use ed25519_dalek::VerifyingKey;
use serde::Serialize;
use serde_json::json;

use super::{output, sign};
use crate::digest;
use crate::error::{Error, Exit, Result};
use crate::render::verification::{self, SHOWN_MISMATCHES};
use crate::report::verify::{self, Mismatch};
use crate::report::{Opened, envelope};

/// Recompute a report's hashes, outcomes, findings and figures, with no key, model or network
///
/// Exits with 1 when anything differs.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury verify report.json --explain
  tooljury verify report.dsse.json --key maintainer.pub.pem")]
pub struct Args {
    /// Reports from any scanner, plain or signed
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
    let stored = match signature.and_then(|()| opened.conforming()) {
        Ok(stored) => stored,
        Err(error) => {
            let problem = error.cause.trim_start_matches(&format!("{file}: ")).to_owned();
            let text = verification::failed(&file, Some(&problem), &[]);
            return Ok(Checked { file, problem: Some(problem), text, ..Checked::default() });
        }
    };
    let mut found = verify::verify(&stored)?;
    let (report, signed_by) = (&stored.report, key.map(envelope::key_id));
    let mut unproven = vec!["that the ballots came from these models, or that no other run was thrown away. `tooljury rerun` tests that.".into()];
    if !found.checked_findings {
        unproven.push(format!("that the findings are right, since ruleset {} is not this version's. They were taken as stated.", report.rubric.ruleset));
    }
    if stored.is_signed && key.is_none() {
        unproven.push("who signed it. Give their public key with --key.".into());
    }

    let verified = found.mismatches.is_empty();
    let mut text =
        if explains { verification::arithmetic(report, &found.score) } else { String::new() };
    if verified {
        text += &verification::passed(&file, report, &found);
        text.extend(signed_by.iter().map(|id| format!("  Signed by the key {id}\n")));
        text += &verification::limits(&unproven);
    } else {
        text += &verification::failed(&file, None, &found.mismatches);
    }
    found.mismatches.truncate(10 * SHOWN_MISMATCHES);
    Ok(Checked {
        file,
        verified,
        signed_by,
        problem: None,
        mismatches: found.mismatches,
        unproven,
        text,
    })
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
