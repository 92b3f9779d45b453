//! Keeping credentials out of reports and messages.
//!
//! Reports record chosen fields only, so a secret can get in by one road: a server or a model
//! repeats it. Everything handed to one is registered here and taken out of what comes back.

mod found;
mod scrubber;

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;
use url::Url;

use self::scrubber::Scrubber;
use super::text::{self, words};

pub const REDACTED: &str = "[redacted]";

/// Shorter values would match by accident more often than by echo.
const MIN_LENGTH: usize = 4;
/// From this length on, a value is found inside longer words too.
const DISTINCTIVE_LENGTH: usize = 8;
/// A run of small letters up to this length is taken for an ordinary word.
const LONGEST_WORD: usize = 13;

const CREDENTIAL_WORDS: [&str; 14] = [
    "key",
    "apikey",
    "token",
    "secret",
    "pass",
    "password",
    "passwd",
    "pat",
    "auth",
    "authorization",
    "credential",
    "credentials",
    "cookie",
    "signature",
];

/// Variables that describe the shell, the locale or a build, and that listings rightly mention.
const AMBIENT_NAMES: [&str; 12] = [
    "_",
    "PATH",
    "LANG",
    "LANGUAGE",
    "TZ",
    "TERM",
    "COLORTERM",
    "SHELL",
    "EDITOR",
    "PAGER",
    "NODE_ENV",
    "HOSTNAME",
];
const AMBIENT_PREFIXES: [&str; 8] =
    ["LC_", "XDG_", "TERM_", "CARGO_", "npm_", "GITHUB_", "RUNNER_", "CI_"];

#[derive(Clone, Default)]
pub struct Secrets {
    by_value: BTreeMap<String, Secret>,
}

#[derive(Clone)]
struct Secret {
    /// Where the value came from, in words that are safe to show.
    origin: String,
    exposure: Exposure,
}

/// How likely a value is to be a credential, which decides where it is taken out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exposure {
    /// Reads as an ordinary word: taken out of quoted errors, left in a listing.
    Word,
    /// Could be anything: taken out everywhere, except where it is one of the listing's own names.
    Unknown,
    /// Stood where credentials stand: taken out everywhere.
    Credential,
}

impl Secrets {
    pub fn add_credential(&mut self, origin: &str, value: &str) {
        self.add(origin, value, true);
    }

    /// A judge's key may be a placeholder such as "ollama", which a reply may rightly hold.
    pub fn add_key(&mut self, key: &str) {
        self.add("the API key", key, false);
    }

    pub fn add_header(&mut self, name: &str, value: &str) {
        let origin = format!("the header {name}");
        let credential = names_a_credential(name);
        self.add(&origin, value, credential);
        // "Bearer abc" and "a=1; b=2" are echoed without their scheme or cookie name.
        for part in value.split([' ', ';', ',', '=']).skip(1) {
            self.add(&origin, part, credential);
        }
        let basic = value.strip_prefix("Basic ").and_then(|text| BASE64_STANDARD.decode(text).ok());
        for part in String::from_utf8_lossy(&basic.unwrap_or_default()).split(':') {
            self.add(&origin, part, true);
        }
    }

    pub fn add_variable(&mut self, name: &str, value: &str) {
        self.add(&format!("the variable {name}"), value, names_a_credential(name));
    }

    /// A variable that a child process gets only because this process has it.
    pub fn add_inherited_variable(&mut self, name: &str, value: &str) {
        let ambient = AMBIENT_NAMES.contains(&name)
            || AMBIENT_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        let setting = value.len() < DISTINCTIVE_LENGTH && value.chars().all(char::is_alphabetic);
        if !setting && (names_a_credential(name) || (!ambient && !reads_as_word(value))) {
            self.add_variable(name, value);
        }
    }

    pub fn add_arguments(&mut self, arguments: &[String]) {
        let mut after_credential_flag = false;
        for (index, argument) in arguments.iter().enumerate() {
            let origin = format!("argument {} of the command", index + 1);
            if let Some((name, value)) = argument.split_once('=') {
                self.add(&origin, value, names_a_credential(name));
            }
            if let Some((name, value)) = argument.split_once(':').filter(|_| !is_url(argument)) {
                self.add_header(name.rsplit(['=', ' ']).next().unwrap_or(name), value.trim());
            }
            let is_flag = argument.starts_with('-') && !argument.contains(char::is_numeric);
            if !is_flag {
                self.add(&origin, argument, after_credential_flag);
            }
            after_credential_flag =
                is_flag && !argument.contains('=') && names_a_credential(argument);
        }
    }

    /// Every part of a URL but its scheme, host and port.
    pub fn add_url(&mut self, origin: &str, url: &Url) {
        let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let (user, password) = (decoded(url.username()), decoded(url.password().unwrap_or("")));
        self.add_plain(origin, &user, password.is_empty());
        self.add_plain(origin, &password, true);
        if !user.is_empty() {
            self.add_plain(origin, &BASE64_STANDARD.encode(format!("{user}:{password}")), true);
        }
        for segment in url.path().split('/').chain(url.fragment()) {
            self.add_plain(origin, &decoded(segment), false);
        }
        for (name, value) in url.query_pairs() {
            let value = if value.is_empty() { &name } else { &value };
            self.add_plain(origin, value, names_a_credential(&name));
        }
    }

    /// Registers a value and, when it is a URL or a JSON object, the values inside it.
    fn add(&mut self, origin: &str, value: &str, credential: bool) {
        let value = value.trim();
        if let Some(url) = Url::parse(value).ok().filter(Url::has_host) {
            self.add_url(origin, &url);
            if !credential {
                return;
            }
        }
        if let Ok(Value::Object(fields)) = serde_json::from_str(value) {
            for (name, field) in &fields {
                field.as_str().into_iter().for_each(|field| self.add_header(name, field));
            }
        }
        self.add_plain(origin, value, credential);
    }

    fn add_plain(&mut self, origin: &str, value: &str, credential: bool) {
        if value.len() < MIN_LENGTH {
            return;
        }
        let exposure = match (credential, reads_as_word(value)) {
            (true, _) => Exposure::Credential,
            (false, true) => Exposure::Word,
            (false, false) => Exposure::Unknown,
        };
        let quoted = Value::from(value).to_string();
        let spellings = [
            value.to_owned(),
            quoted[1..quoted.len() - 1].to_owned(),
            utf8_percent_encode(value, NON_ALPHANUMERIC).to_string(),
            url::form_urlencoded::byte_serialize(value.as_bytes()).collect(),
        ];
        for spelling in spellings {
            let secret = Secret { origin: origin.to_owned(), exposure };
            let known = self.by_value.entry(spelling).or_insert(secret);
            known.exposure = known.exposure.max(exposure);
        }
    }

    /// Text from a server or a model, cleaned and shortened for an error message.
    pub fn quote(&self, foreign: &str) -> String {
        text::clip(&self.scrub(foreign), 300)
    }

    pub fn scrub(&self, foreign: &str) -> String {
        self.scrubber(|_, _| true).text(foreign)
    }

    /// For a message of our own with foreign text somewhere in it.
    pub fn scrub_distinctive(&self, message: &str) -> String {
        self.for_listing(&[]).text(message)
    }

    pub fn scrub_credentials(&self, text: &str) -> String {
        self.scrubber(|_, exposure| exposure == Exposure::Credential).text(text)
    }

    /// For a model's reply, which may rightly hold a password that is an ordinary word.
    pub fn scrub_keys(&self, text: &str) -> String {
        self.scrubber(|value, exposure| exposure == Exposure::Credential && !reads_as_word(value))
            .text(text)
    }

    /// `names` are the listing's own: `--enable read_file` does not make `read_file` a secret.
    pub fn for_listing(&self, names: &[String]) -> Scrubber<'_> {
        self.scrubber(|value, exposure| match exposure {
            Exposure::Word => false,
            Exposure::Unknown => !is_part_of_a_name(value, names),
            Exposure::Credential => true,
        })
    }

    fn scrubber(&self, applies: impl Fn(&str, Exposure) -> bool) -> Scrubber<'_> {
        let applying =
            self.by_value.iter().filter(|(value, secret)| applies(value, secret.exposure));
        Scrubber::new(applying.collect())
    }
}

fn is_url(text: &str) -> bool {
    text.contains("://")
}

/// By its last word: `AUTH_TOKEN` is one, and `AUTH_MODE` is not.
fn names_a_credential(name: &str) -> bool {
    words::split(name).last().is_some_and(|word| CREDENTIAL_WORDS.contains(&word.as_str()))
}

fn reads_as_word(value: &str) -> bool {
    let is_lower = |text: &str| text.chars().all(|c| c.is_ascii_lowercase());
    // Host and file names, such as openapi.json, are words with dots between.
    if value.contains('.')
        && value.split('.').all(|part| part.len() <= LONGEST_WORD && is_lower(part))
    {
        return true;
    }
    let rest = value.strip_prefix(|c: char| c.is_ascii_uppercase()).unwrap_or(value);
    value.len() < DISTINCTIVE_LENGTH || (value.len() <= LONGEST_WORD && is_lower(rest))
}

/// True for `pull_requests` beside a tool `list_pull_requests`; never for a value with a digit or
/// a capital, which no longer reads as the name of a feature.
fn is_part_of_a_name(value: &str, names: &[String]) -> bool {
    let plain = value.chars().all(|c| c.is_ascii_lowercase() || c == '_' || c == '-');
    names.iter().any(|name| name == value || (plain && name.contains(value)))
}

#[cfg(test)]
mod tests;
