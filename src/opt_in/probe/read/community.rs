//! Community signals from a file that the user supplies.

use std::path::Path;

use serde::Deserialize;

use crate::base::{About, Document, Error, Result};
use crate::opt_in::probe::Community;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of counts")]
struct File {
    version: Option<u32>,
    stars: Option<u64>,
    chat_sessions: Option<u64>,
    feedback_count: Option<u64>,
    feedback_mean: Option<f64>,
    reviewers: Option<u64>,
    age_days: Option<u64>,
}

pub fn read(path: &Path) -> Result<Community> {
    of_document(&Document::read(path)?).about(path.display())
}

fn of_document(document: &Document) -> Result<Community> {
    let File { version, stars, chat_sessions, feedback_count, feedback_mean, reviewers, age_days } =
        document.typed()?;
    if let Some(version) = version.filter(|version| *version != 1) {
        return Err(Error::input(format!("is of version {version}")).fix("upgrade tooljury"));
    }
    if feedback_mean.is_some_and(|mean| !(0.0..=100.0).contains(&mean) || reviewers.is_none()) {
        return Err(document
            .error_at("/feedback_mean", "`feedback_mean` is from 0 to 100, and needs `reviewers`")
            .fix("give both"));
    }
    Ok(Community {
        from_registry: false,
        stars,
        chat_sessions,
        feedback_count,
        feedback_mean,
        reviewers,
        age_days,
    })
}
