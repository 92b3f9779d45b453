//! Opening the reports that a command is given.

use std::path::Path;

use super::any_report::AnyReport;
use crate::base::{Console, Error, Result};
use crate::report::{Recomputable, Stored, verify};

/// A report that does not verify can still be looked at, so that is only a warning.
pub fn open(path: &Path, console: &Console) -> Result<(Stored, bool)> {
    let stored = Stored::read(path)?;
    let verifies = is_sound(verify::doubt(&stored), path, console);
    Ok((stored, verifies))
}

pub fn recomputable(report: &AnyReport) -> Result<&dyn Recomputable> {
    report.recomputable().ok_or_else(|| {
        Error::input("is a lint, which does not hold its tools and so cannot be recomputed")
            .fix("`tooljury scan --out FILE` writes a report that can")
    })
}

pub fn is_sound(doubt: Option<String>, path: &Path, console: &Console) -> bool {
    if let Some(doubt) = &doubt {
        console.warn(crate::base::text::inert(&format!(
            "{}: {doubt}; see `tooljury verify`",
            path.display()
        )));
    }
    doubt.is_none()
}
