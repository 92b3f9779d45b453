//! Tokens on disk: one file for each server, which only its owner can read.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use url::Url;

use super::grants::Credentials;
use crate::base::files::{self, Readers};
use crate::base::{Error, Result, digest};

pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Stored {
    pub version: u32,
    pub access_token: String,
    pub refresh_token: Option<String>,
    /// A refresh token goes back to the endpoint that issued it, whatever the server names later.
    pub token_endpoint: String,
    pub resource: String,
    pub client: Credentials,
}

fn folder() -> Result<PathBuf> {
    let folder = files::config_folder().ok_or_else(|| Error::input("there is no home folder"))?;
    Ok(folder.join("tokens"))
}

fn path(server: &Url) -> Result<PathBuf> {
    Ok(folder()?.join(format!("{}.json", digest::of_bytes(server.as_str()))))
}

/// A file that cannot be read only means signing in again.
pub fn load(server: &Url) -> Option<Stored> {
    let stored: Stored = serde_json::from_slice(&files::read(&path(server).ok()?).ok()?).ok()?;
    (stored.version == FORMAT_VERSION).then_some(stored)
}

pub fn save(server: &Url, stored: &Stored) -> Result<()> {
    let json = serde_json::to_vec(stored).expect("tokens are plain JSON");
    files::write(&path(server)?, &json, Readers::Owner)
}

/// Deletes the sign-in for one server, or all of them, and says how many there were.
pub fn forget(server: Option<&Url>) -> Result<usize> {
    let paths = match server {
        Some(server) => vec![path(server)?],
        None => std::fs::read_dir(folder()?)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect(),
    };
    let mut forgotten = 0;
    for path in paths.iter().filter(|path| path.is_file()) {
        std::fs::remove_file(path).map_err(|error| {
            Error::input(format!("cannot be deleted: {error}")).about(path.display())
        })?;
        forgotten += 1;
    }
    Ok(forgotten)
}
