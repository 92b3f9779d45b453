//! Opening the reports that a command is given.

use std::path::Path;

use crate::console::Console;
use crate::error::Result;
use crate::report::{Stored, verify};

/// A report that does not verify can still be looked at, so that is only a warning.
pub fn open(path: &Path, console: &Console) -> Result<(Stored, bool)> {
    let stored = Stored::read(path)?;
    let doubt = match verify::verify(&stored) {
        Ok(found) => found.mismatches.first().map(|first| {
            format!(
                "{}: `{}` is not what it should be; see `tooljury verify`",
                stored.name, first.pointer
            )
        }),
        Err(error) => Some(error.cause),
    };
    doubt.iter().for_each(|doubt| console.warn(crate::text::inert(doubt)));
    Ok((stored, doubt.is_none()))
}
