//! Consent for a judges.toml that was merely found in the working folder.
//!
//! Such a file decides who sees a private surface, which variable is sent as a key, and which program is run.

use std::path::PathBuf;

use super::Config;
use crate::base::files::{self, Readers};
use crate::base::{Console, Error, Result, text};

/// `asked` are the language models about to be asked. One yes covers the whole file, so all of its own are shown too.
pub async fn confirm(config: &Config, asked: &[&String], console: &Console) -> Result<()> {
    let Some(file) = config.file.as_ref().filter(|file| file.is_unvetted && !asked.is_empty())
    else {
        return Ok(());
    };
    if marker(&file.hash).is_some_and(|marker| marker.is_file()) {
        return Ok(());
    }
    console.say("./judges.toml can send your tools' declarations to:");
    for (id, judge) in
        config.judges.iter().filter(|(id, _)| asked.contains(id) || file.judges.contains(id))
    {
        let Some(recipient) = judge.kind()?.recipient(judge) else { continue };
        let variables: Vec<_> =
            judge.key_variables().iter().map(|name| format!("${name}")).collect();
        let key = if variables.is_empty() {
            String::new()
        } else {
            format!(", with {} as the key", variables.join(" or "))
        };
        let headers = String::from_iter(
            judge.header_variables().map(|name| format!(", with ${name} in a header")),
        );
        console.say(text::inert(&format!("  {recipient} (judge {id}){key}{headers}")));
    }
    if config.judges.iter().any(|(id, it)| file.judges.contains(id) && it.runs_a_program()) {
        console.say("A command runs as you, and can do all that you can.");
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
