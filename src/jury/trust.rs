//! Consent for a judges.toml that was merely found in the working folder.
//!
//! Such a file decides who sees a private surface, and which variable is sent as a key.

use std::path::PathBuf;

use super::config::{ConfigFile, JudgeConfig};
use crate::console::Console;
use crate::error::{Error, Result};
use crate::files::{self, Readers};
use crate::http;

/// `remote` is every judge of the file that is not embedded, since one yes covers them all.
pub async fn confirm(
    file: &ConfigFile,
    remote: &[(&String, &JudgeConfig)],
    console: &Console,
) -> Result<()> {
    if !file.is_unvetted || marker(&file.hash).is_some_and(|marker| marker.is_file()) {
        return Ok(());
    }
    console.say(format!("./{} would send your tools' declarations to:", file.path.display()));
    for (id, judge) in remote {
        let key = judge
            .api_key_env
            .as_ref()
            .map(|name| format!(", with the value of ${name} as the key"));
        console.say(crate::text::inert(&format!(
            "  {} (judge {id}){}",
            http::host(&judge.url()?),
            key.unwrap_or_default()
        )));
    }
    if !console.confirm("Trust this file?").await {
        return Err(Error::input("./judges.toml names judges that you have not confirmed").fix(
            "read it, then name it with `--judges judges.toml`, or run this once in a terminal",
        ));
    }
    remember(&file.hash)
}

pub fn remember(hash: &str) -> Result<()> {
    marker(hash).map_or(Ok(()), |marker| files::write(&marker, b"", Readers::Owner))
}

fn marker(hash: &str) -> Option<PathBuf> {
    Some(files::config_folder()?.join("trusted-v1").join(hash))
}
