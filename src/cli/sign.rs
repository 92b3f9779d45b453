use std::path::{Path, PathBuf};

use ed25519_dalek::SigningKey;
use serde_json::Value;

use super::any_report::AnyReport;
use super::{output, reports};
use crate::base::{About, Console, Error, Exit, Result};
use crate::report::envelope::{self, Envelope};
use crate::report::{Opened, Recomputable};

/// Sign a report with an Ed25519 key, as an in-toto statement in a DSSE envelope
///
/// The envelope holds the report whole, and every command that takes a report takes it too.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury keygen --out key.pem
  tooljury sign report.json --key key.pem")]
pub struct Args {
    /// A report that verifies
    report: PathBuf,
    /// The private key, in PEM
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// Where to save the envelope [default: NAME.dsse.json beside the report]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn usual_name(report: &Path) -> PathBuf {
    report.with_extension("dsse.json")
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let (key, opened) = (envelope::private_key(&args.key)?, Opened::read(&args.report)?);
    let (name, json) = (opened.name.clone(), opened.document.value.clone());
    let report = AnyReport::of(opened)?;
    if !reports::recomputable(&report).and_then(Recomputable::mismatches).about(&name)?.is_empty() {
        let error = Error::failed_check("does not verify, so it was not signed").about(&name);
        return Err(error.fix("`tooljury verify` names the differences"));
    }
    let out = args.out.unwrap_or_else(|| usual_name(&args.report));
    output::refuse_overwrite(&out, &[&args.key])?;
    save(&json, &key, &out, console)
}

pub fn save(report: &Value, key: &SigningKey, out: &Path, console: &Console) -> Result<Exit> {
    output::deliver(&output::json(&Envelope::sign(report, key)), Some(out))?;
    console.note(format!(
        "Signed as {} with the key {}",
        out.display(),
        envelope::key_id(&key.verifying_key())
    ));
    Ok(Exit::Done)
}
