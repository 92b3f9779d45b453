//! One line of a ledger.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::opt_in::pact::grading::Grading;
use crate::opt_in::pact::{Terms, Verdict, Work};

pub const VERSION: u32 = 1;

/// One line of a ledger. docs/pact.md explains it.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(title = "agent-pact-entry v1", extend("$id" = "urn:tooljury:agent-pact-entry:v1"))]
pub struct Entry {
    /// The version of this format.
    #[schemars(range(min = 1, max = 1))]
    pub version: u32,
    /// Its place in the ledger, from 1.
    pub number: usize,
    /// When it was written, in RFC 3339. Never earlier than the entry before.
    #[schemars(extend("format" = "date-time"))]
    pub at: String,
    /// The hash of the entry before; null in the first.
    pub previous: Option<String>,
    /// What happened.
    pub event: Event,
    /// SHA-256 over the RFC 8785 form of the entry without this field.
    pub hash: String,
}

/// The four steps of a pact.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "step", rename_all = "lowercase")]
pub enum Event {
    /// The terms were fixed.
    Committed {
        /// SHA-256 over the RFC 8785 form of the terms.
        pact_hash: String,
        /// The terms.
        terms: Box<Terms>,
    },
    /// The first case was about to be sent.
    Started {
        /// The number of the entry that committed the pact.
        pact: usize,
    },
    /// All replies were in.
    Worked {
        /// The number of the entry that committed the pact.
        pact: usize,
        /// The replies.
        work: Work,
    },
    /// They were judged.
    Settled {
        /// The number of the entry that committed the pact.
        pact: usize,
        /// The version of the formulas.
        rubric: String,
        /// The ballots on prose criteria.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[serde(rename = "hearing")]
        grading: Option<Box<Grading>>,
        /// What follows from terms, work and ballots.
        verdict: Verdict,
    },
}
