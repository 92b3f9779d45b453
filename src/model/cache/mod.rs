//! Replies on disk, so that a vote is paid for once. Any number of scans may share the file.

mod submissions;
#[cfg(feature = "embedded-models")]
mod vectors;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};
use std::time::Duration;

use etcetera::BaseStrategy;
use rusqlite::{Connection, ErrorCode, params};
use serde::Serialize;

pub use self::submissions::Submission;
use super::Reply;
use crate::base::{Console, Error, Result, files, locked};

/// The format's version is in the name, so that releases of different formats can share a folder.
const FILE_NAME: &str = "replies-v1.sqlite";
const BUSY_WAIT: Duration = Duration::from_secs(30);

/// A commit in WAL mode survives a kill without waiting for the disk.
const SCHEMA: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS replies (
        key TEXT PRIMARY KEY, host TEXT NOT NULL, model TEXT NOT NULL,
        stored_at INTEGER NOT NULL, cost REAL, reply TEXT NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS vectors (
        key BLOB PRIMARY KEY, model TEXT NOT NULL, stored_at INTEGER NOT NULL, vector BLOB NOT NULL
    );
    CREATE TABLE IF NOT EXISTS submissions (token TEXT PRIMARY KEY, submission TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS submitted (key TEXT PRIMARY KEY, token TEXT NOT NULL) WITHOUT ROWID;";

pub struct Cache {
    connection: Mutex<Connection>,
    console: Console,
    warned: Once,
    /// Stands before every key.
    scope: String,
}

/// The replies of one model on one host.
#[derive(Serialize)]
pub struct Holding {
    pub host: String,
    pub model: String,
    pub replies: i64,
    /// What they cost when they were asked, in US dollars.
    pub cost: Option<f64>,
    pub newest: String,
}

impl Cache {
    pub fn path() -> Result<PathBuf> {
        let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("tooljury"));
        let folder = files::path_from_env("TOOLJURY_CACHE_DIR").or_else(usual);
        Ok(folder
            .ok_or_else(|| {
                Error::input("there is no home folder for the reply cache")
                    .fix("set TOOLJURY_CACHE_DIR")
            })?
            .join(FILE_NAME))
    }

    pub fn open(console: &Console) -> Result<Self> {
        let path = Self::path()?;
        let connection = connect(&path).map_err(|cause| {
            Error::input(format!("the reply cache cannot be opened: {cause}"))
                .fix("run `tooljury cache clear`, move it with TOOLJURY_CACHE_DIR, or add --no-cache")
                .about(path.display())
        })?;
        Ok(Self {
            connection: Mutex::new(connection),
            console: console.clone(),
            warned: Once::new(),
            scope: String::new(),
        })
    }

    /// A scope sees no reply but its own.
    pub fn within(self, scope: Option<u64>) -> Self {
        Self { scope: scope.map(|scope| format!("{scope:016x}:")).unwrap_or_default(), ..self }
    }

    /// Deletes a scope's replies, so that the next run in it starts afresh.
    pub fn end_scope(&self, scope: u64) -> Result<()> {
        let delete = "DELETE FROM replies WHERE key GLOB ?";
        locked(&self.connection)
            .execute(delete, [format!("{scope:016x}:*")])
            .map(drop)
            .map_err(damaged)
    }

    fn scoped(&self, key: &str) -> String {
        format!("{}{key}", self.scope)
    }

    /// An entry that cannot be read is asked for again.
    pub fn get(&self, key: &str) -> Option<Reply> {
        let connection = locked(&self.connection);
        let stored: String = connection
            .prepare_cached("SELECT reply FROM replies WHERE key = ?")
            .ok()?
            .query_row([self.scoped(key)], |row| row.get(0))
            .ok()?;
        serde_json::from_str(&stored).ok()
    }

    /// A failure costs the resumption, not the scan.
    pub fn put(&self, key: &str, host: &str, model: &str, reply: &Reply) {
        let json = serde_json::to_string(reply).expect("a reply is plain JSON");
        let key = self.scoped(key);
        let row = params![key, host, model, reply.usage.and_then(|usage| usage.cost), json];
        let insert = "INSERT OR REPLACE INTO replies VALUES (?, ?, ?, unixepoch(), ?, ?)";
        if let Err(error) = locked(&self.connection)
            .prepare_cached(insert)
            .and_then(|mut insert| insert.execute(row))
        {
            self.warn(&error);
        }
    }

    fn warn(&self, error: &rusqlite::Error) {
        self.warned
            .call_once(|| self.console.warn(format!("replies are not being cached: {error}")));
    }

    pub fn remove(&self, key: &str) {
        locked(&self.connection)
            .execute("DELETE FROM replies WHERE key = ?", [self.scoped(key)])
            .ok();
    }

    pub fn holdings(&self) -> Result<Vec<Holding>> {
        let query = "SELECT host, model, count(*), round(sum(cost), 9), date(max(stored_at), 'unixepoch') FROM replies GROUP BY 1, 2
            UNION ALL SELECT 'embedded', model, count(*), NULL, date(max(stored_at), 'unixepoch') FROM vectors GROUP BY 2";
        let holding = |row: &rusqlite::Row| {
            Ok(Holding {
                host: row.get(0)?,
                model: row.get(1)?,
                replies: row.get(2)?,
                cost: row.get(3)?,
                newest: row.get(4)?,
            })
        };
        locked(&self.connection)
            .prepare(query)
            .and_then(|mut query| query.query_map([], holding)?.collect())
            .map_err(damaged)
    }

    /// Deletes the replies and vectors that match, and gives the space back. Open batches stay.
    pub fn clear(&self, model: Option<&str>, older_than_days: u32) -> Result<usize> {
        let connection = locked(&self.connection);
        let delete = |table| {
            let delete = format!(
                "DELETE FROM {table} WHERE model = coalesce(?, model) AND stored_at <= unixepoch() - 86400 * ?"
            );
            connection.execute(&delete, params![model, older_than_days]).map_err(damaged)
        };
        let deleted = delete("replies")? + delete("vectors")?;
        connection.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);").ok();
        Ok(deleted)
    }

    /// For a file that SQLite can no longer read.
    pub fn discard() -> Result<()> {
        let path = Self::path()?;
        for ending in ["-wal", "-shm"] {
            std::fs::remove_file(format!("{}{ending}", path.display())).ok();
        }
        std::fs::remove_file(&path).map_err(|error| {
            Error::input(format!("cannot be deleted: {error}")).about(path.display())
        })
    }
}

fn connect(path: &Path) -> Result<Connection, Box<dyn std::error::Error>> {
    std::fs::create_dir_all(files::folder_of(path))?;
    // Replies repeat parts of private surfaces.
    let mut create = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut create, 0o600);
    create.write(true).create_new(true).open(path).ok();

    let connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_WAIT)?;
    // SQLite does not wait when two processes switch a new file to WAL at once.
    let deadline = std::time::Instant::now() + BUSY_WAIT;
    while let Err(error) = connection.execute_batch(SCHEMA) {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy)
            || std::time::Instant::now() > deadline
        {
            return Err(error.into());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(connection)
}

fn damaged(error: rusqlite::Error) -> Error {
    Error::input(format!("the reply cache cannot be read: {error}"))
        .fix("run `tooljury cache clear`")
}
