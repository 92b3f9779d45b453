//! The hash-chained record of one agent's pacts.

mod entry;
mod history;
mod writer;

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::entry::{Entry, Event};
pub use self::history::{History, Pact, Settled};
use super::rubric::RUBRIC;
use crate::base::{About, Error, Result, digest, document, files, text};
use crate::report::unknown_rubric;

const FILE: &str = "ledger.jsonl";

pub struct Ledger {
    pub file: PathBuf,
    pub history: History,
    pub head: Head,
    last_at: Option<Timestamp>,
}

/// The end of a ledger, which vouches for all before it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Head {
    /// How many entries there are.
    pub entries: usize,
    /// The hash of the last.
    pub hash: Option<String>,
}

/// How much of a ledger counts. All of it is checked.
#[derive(Clone, Copy)]
pub enum Until {
    End,
    Time(Timestamp),
    Entry(usize),
}

impl Until {
    fn admits(self, number: usize, at: Timestamp) -> bool {
        match self {
            Self::End => true,
            Self::Time(last) => at <= last,
            Self::Entry(last) => number <= last,
        }
    }
}

/// Whether `path` means a ledger rather than a report.
pub fn is_named_by(path: &Path) -> bool {
    path.is_dir() || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jsonl"))
}

fn file_of(path: &Path) -> PathBuf {
    if path.is_file() { path.into() } else { path.join(FILE) }
}

impl Ledger {
    pub fn read(path: &Path, until: Until) -> Result<Self> {
        let file = file_of(path);
        if !file.exists() {
            return Err(Error::input("holds no ledger")
                .about(path.display())
                .fix("check --ledger; `tooljury pact commit` starts one"));
        }
        let text = text_of(&file)?;
        let whole = Self::parse(&file, &text, Until::End)?;
        let counts_whole = whole.last_at.is_none_or(|at| until.admits(whole.head.entries, at));
        if counts_whole { Ok(whole) } else { Self::parse(&file, &text, until) }
    }

    fn parse(file: &Path, text: &str, until: Until) -> Result<Self> {
        let mut ledger = Self {
            file: file.into(),
            history: History::default(),
            head: Head::default(),
            last_at: None,
        };
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let placed = |error: Error| error.about(format!("{}: line {number}", file.display()));
            let (entry, at) = open(line).map_err(placed)?;
            if !until.admits(entry.number, at) {
                break;
            }
            ledger.follow(entry, at).map_err(|cause| placed(damaged(cause)))?;
        }
        Ok(ledger)
    }

    fn follow(&mut self, entry: Entry, at: Timestamp) -> Result<(), String> {
        let expected = self.head.entries + 1;
        if entry.number != expected {
            return Err(format!("entry {} stands where entry {expected} belongs", entry.number));
        }
        if entry.previous != self.head.hash {
            return Err("it does not follow from the entry before it".into());
        }
        if self.last_at > Some(at) {
            return Err("it is older than the entry before it".into());
        }
        self.history.follow(expected, at, entry.event)?;
        (self.head, self.last_at) = (Head { entries: expected, hash: Some(entry.hash) }, Some(at));
        Ok(())
    }

    /// The pact with these terms that can be worked on, under its number.
    pub fn open_pact(&self, terms: &super::Terms) -> Result<(usize, &Pact)> {
        let (hash, all) = (terms.hash(), || self.history.0.iter().rev());
        if let Some((number, pact)) = all().find(|(_, it)| it.hash == hash && it.is_open()) {
            return Ok((*number, pact));
        }
        Err(match all().find(|(_, it)| it.terms.name == terms.name) {
            Some((number, it)) if it.hash != hash => {
                Error::failed_check(format!("has changed since entry {number} committed it"))
                    .fix("undo the edit, or commit it as a new pact")
            }
            Some((_, it)) => {
                let fate = if it.verdict.is_some() {
                    "has been settled"
                } else {
                    "has been started, and is running or was abandoned"
                };
                Error::input(fate).fix("commit it again for another run; both count")
            }
            None => Error::input(format!("is not committed in {}", self.file.display()))
                .fix("run `tooljury pact commit` first"),
        })
    }
}

fn text_of(file: &Path) -> Result<String> {
    document::decode(files::read(file)?).about(file.display())
}

fn damaged(cause: impl Into<String>) -> Error {
    Error::failed_check(cause).fix("a ledger cannot be edited; restore it from a copy")
}

/// Of the line as it was written, with any field that this version does not know.
fn hash_of(entry: &Value) -> String {
    let mut fields = entry.as_object().cloned().unwrap_or_default();
    fields.shift_remove("hash");
    digest::of_json(&fields)
}

fn open(line: &str) -> Result<(Entry, Timestamp)> {
    let json =
        document::parse_message(line.as_bytes()).map_err(|_| damaged("it is not a whole entry"))?;
    if let Some(version) = json["version"].as_u64().filter(|it| *it > entry::VERSION.into()) {
        return Err(
            Error::input(format!("is an entry of version {version}")).fix("upgrade tooljury")
        );
    }
    if json["hash"] != hash_of(&json) {
        return Err(damaged("the entry does not have its hash"));
    }
    let entry: Entry = serde_json::from_value(json)
        .map_err(|error| damaged(text::clip(&error.to_string(), 200)))?;
    if let Event::Settled { rubric, .. } = &entry.event {
        unknown_rubric(rubric, RUBRIC)?;
    }
    let at = entry.at.parse().map_err(|_| damaged("its time cannot be read"))?;
    Ok((entry, at))
}
