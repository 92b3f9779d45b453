//! Showing what a server's entry would do, without showing its secrets.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};

use super::entry::Entry;
use crate::base::Secrets;
use crate::base::secrets::REDACTED;

/// A person at a terminal needs the whole command to consent to it, so only what stands where
/// credentials stand is hidden. In a log, anything that looks like a token is hidden too.
pub fn of(entry: &Entry, is_interactive: bool) -> String {
    let mut secrets = Secrets::default();
    let literal =
        |argument: &String| if argument.contains("${") { "x".into() } else { argument.clone() };
    secrets.add_arguments(&entry.arguments.iter().map(literal).collect::<Vec<_>>());
    let shown = |word: &String| {
        let word = secrets.scrub_credentials(word);
        let word = if is_interactive { word } else { without_tokens(&hosts_only(&word)) };
        if word.contains(' ') { format!("'{word}'") } else { word }
    };
    let mut line = match &entry.url {
        Some(url) => hosts_only(url),
        None => [&entry.command].into_iter().chain(&entry.arguments).map(shown).join(" "),
    };
    let names =
        |pairs: &[(String, String)]| pairs.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>();
    let mut variables = names(&entry.variables);
    variables.extend(entry.env_file.iter().map(|file| format!("those of {file}")));
    let notes = [
        ("in", Vec::from_iter(Some(shown(&entry.folder)).filter(|folder| !folder.is_empty()))),
        ("sets", variables),
        ("sends", names(&entry.headers)),
        ("reads", entry.reads().into_iter().map(|name| format!("${name}")).collect()),
    ];
    for (verb, items) in notes.into_iter().filter(|(_, items)| !items.is_empty()) {
        line += &format!(" ({verb} {})", items.join(", "));
    }
    line
}

fn hosts_only(text: &str) -> String {
    static URL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\w+://)(?:[^/?#\s]*@)?([^/?#\s]*)(\S*)").expect("the pattern is fixed")
    });
    let shorten = |url: &Captures| {
        format!("{}{}{}", &url[1], &url[2], if url[3].len() > 1 { "/…" } else { "" })
    };
    URL.replace_all(text, shorten).into()
}

fn without_tokens(text: &str) -> String {
    static RUN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$\{[^}]*\}|[\w+-]{8,}").expect("the pattern is fixed"));
    let hide = |run: &Captures| {
        let is_token = !run[0].starts_with('$')
            && run[0].contains(|c: char| c.is_numeric() || c.is_uppercase());
        if is_token { REDACTED.to_owned() } else { run[0].to_owned() }
    };
    RUN.replace_all(text, hide).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_terminal_sees_more_than_a_log_and_neither_sees_a_credential() {
        let arguments = [
            "-y",
            "notes-server",
            "--token",
            "letmein",
            "Team4471aa",
            "--key=${KEY}",
            "pg://u:pw4471@db/a1",
        ];
        let entry = Entry::read(
            &json!({"command": "npx", "args": arguments, "env": {"MODE": "x4471"}}),
            "".as_ref(),
        )
        .unwrap();
        let notes = "(sets MODE) (reads $KEY)";
        assert_eq!(
            of(&entry, true),
            format!(
                "npx -y notes-server --token [redacted] Team4471aa --key=${{KEY}} pg://[redacted]@db/a1 {notes}"
            )
        );
        assert_eq!(
            of(&entry, false),
            format!(
                "npx -y notes-server --token [redacted] [redacted] --key=${{KEY}} pg://db/… {notes}"
            )
        );
    }
}
