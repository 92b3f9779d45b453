//! Adding to a ledger. Writers take turns, and the file is replaced in one step, so a kill leaves
//! it as it was or with all of the addition.

use std::fs::File;
use std::path::Path;

use jiff::Timestamp;
use serde_json::json;

use super::{Entry, Event, Ledger, Until, entry, file_of, hash_of, open, text_of};
use crate::base::files::{self, Readers};
use crate::base::{Error, Result};

impl Ledger {
    /// `decide` sees the ledger as it is while no other writer can change it.
    pub fn append(path: &Path, decide: impl FnOnce(&Self) -> Result<Vec<Event>>) -> Result<Self> {
        let file = file_of(path);
        files::check_writable(&file)?;
        let lock = File::create(file.with_extension("lock")).and_then(|it| it.lock().map(|()| it));
        let _lock = lock.map_err(|error| {
            Error::incomplete(format!("cannot be locked: {error}")).about(file.display())
        })?;
        let mut text = if file.exists() { text_of(&file)? } else { String::new() };
        let mut ledger = Self::parse(&file, &text, Until::End)?;
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        for event in decide(&ledger)? {
            let at = format!("{:.0}", Timestamp::now().max(ledger.last_at.unwrap_or_default()));
            let (number, previous) = (ledger.head.entries + 1, ledger.head.hash.clone());
            let (version, hash) = (entry::VERSION, String::new());
            let mut json = json!(Entry { version, number, at, previous, event, hash });
            json["hash"] = hash_of(&json).into();
            // Read back, so that nothing is written that a reader would refuse.
            let line = json.to_string();
            let (entry, at) = open(&line)?;
            ledger.follow(entry, at).map_err(|cause| Error::input(cause).about(file.display()))?;
            text.extend([&line, "\n"]);
        }
        if text.len() > files::MAX_BYTES {
            return Err(files::too_large()
                .fix("attest it, and start another")
                .about(file.display()));
        }
        files::write(&file, text.as_bytes(), Readers::Anyone).map(|()| ledger)
    }
}
