//! Batches that were handed to a provider and not yet collected.

use std::fs::{File, TryLockError};
use std::time::Duration;

use rusqlite::{OptionalExtension, TransactionBehavior};
use serde::{Deserialize, Serialize};

use super::{Cache, damaged};
use crate::base::{Error, Result, locked};
use crate::model::Settings;

/// Written before the provider is asked, so that no kill can leave a batch unknown.
#[derive(Clone, Serialize, Deserialize)]
pub struct Submission {
    pub token: String,
    /// In seconds since 1970.
    pub made_at: i64,
    pub requests: usize,
    pub settings: Settings,
    /// The provider's ids: none until it has answered, and several where its answer was lost and these all fit.
    pub batches: Vec<String>,
    /// The uploaded file, where the provider wants one.
    pub file: Option<String>,
}

impl Cache {
    /// Held while batches are submitted, so that two scans never submit the same request.
    pub async fn submitting(&self) -> Result<File> {
        let unusable = |error| Error::input(format!("the cache cannot be locked: {error}"));
        let file = File::create(Self::path()?.with_extension("lock")).map_err(unusable)?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => {
                    tokio::time::sleep(Duration::from_millis(50)).await
                }
                Err(TryLockError::Error(error)) => return Err(unusable(error)),
            }
        }
    }

    pub fn submission_of(&self, key: &str) -> Result<Option<Submission>> {
        let query = "SELECT submission FROM submitted JOIN submissions USING (token) WHERE key = ?";
        let stored: Option<String> = locked(&self.connection)
            .query_row(query, [self.scoped(key)], |row| row.get(0))
            .optional()
            .map_err(damaged)?;
        Ok(stored.and_then(|stored| serde_json::from_str(&stored).ok()))
    }

    /// Adds or updates it, with any further requests that it holds.
    pub fn note_submission(&self, submission: &Submission, keys: &[&str]) -> Result<()> {
        let json = serde_json::to_string(submission).expect("a submission is plain JSON");
        let store = || {
            let mut connection = locked(&self.connection);
            let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            change.execute(
                "INSERT OR REPLACE INTO submissions VALUES (?, ?)",
                [&submission.token, &json],
            )?;
            for key in keys {
                change
                    .prepare_cached("INSERT OR REPLACE INTO submitted VALUES (?, ?)")?
                    .execute([&self.scoped(key), &submission.token])?;
            }
            change.commit()
        };
        store().map_err(damaged)
    }

    pub fn is_submitted_in(&self, key: &str, token: &str) -> bool {
        let query = "SELECT 1 FROM submitted WHERE key = ? AND token = ?";
        locked(&self.connection).query_row(query, [&self.scoped(key), token], |_| Ok(())).is_ok()
    }

    /// False when another scan has done so first.
    pub fn close_submission(&self, token: &str) -> Result<bool> {
        let connection = locked(&self.connection);
        let closed = connection
            .execute("DELETE FROM submissions WHERE token = ?", [token])
            .map_err(damaged)?;
        connection.execute("DELETE FROM submitted WHERE token = ?", [token]).map_err(damaged)?;
        Ok(closed > 0)
    }
}
