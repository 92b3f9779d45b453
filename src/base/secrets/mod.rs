//! Keeping credentials out of reports and messages.
//!
//! Reports record chosen fields only, so a secret can get in by one road: a server or a model
//! repeats it. Everything handed to one is registered here and taken out of what comes back.

mod found;
mod scrubber;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::Regex;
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

const CREDENTIAL_WORDS: [&str; 16] = [
    "jwt",
    "passphrase",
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

/// Everyone knows these passwords and switches, and a listing has the same words of its own.
const PLACEHOLDERS: &str = "password passwd secret token admin root user guest test example changeme default local \
    postgres postgresql mysql mariadb mongo mongodb redis elastic oracle true false none null basic bearer oauth";

const SETTING_WORDS: &str = "region zone location mode level model format locale lang timezone stage env environment \
    version type bytes size limit max min timeout ttl port";

static URL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"[a-zA-Z][a-zA-Z0-9+.-]*://[^\s,;'"]+"#).expect("the pattern is fixed")
});
/// In a connection string, a query or a line of options.
static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"([\w.-]+)=([^\s,;&'"]+)"#).expect("the pattern is fixed"));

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
    pub fn is_empty(&self) -> bool {
        self.by_value.is_empty()
    }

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
        let origin = format!("the variable {name}");
        self.add_embedded_credentials(&origin, value);
        let is_setting = words::split(name).iter().any(|word| words::is_among(word, SETTING_WORDS));
        if is_setting && !names_a_credential(name) && reads_as_setting(value) {
            return self.register(&origin, value, Exposure::Word);
        }
        let is_credential =
            names_a_credential(name) || (hints_at_a_credential(name) && looks_random(value));
        self.add(&origin, value, is_credential);
    }

    /// A variable that a child process gets only because this process has it.
    pub fn add_inherited_variable(&mut self, name: &str, value: &str) {
        let is_ambient = AMBIENT_NAMES.contains(&name)
            || AMBIENT_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        let may_be_secret = names_a_credential(name)
            || (!reads_as_word(value)
                && (!is_ambient || hints_at_a_credential(name) || looks_random(value)));
        match may_be_secret && !is_placeholder(value) {
            true => self.add_variable(name, value),
            false => self.add_embedded_credentials(&format!("the variable {name}"), value),
        }
    }

    /// The passwords in the URLs and the `name=value` pairs that a longer value holds.
    fn add_embedded_credentials(&mut self, origin: &str, value: &str) {
        for url in URL.find_iter(value).filter_map(|found| Url::parse(found.as_str()).ok()) {
            self.add_user(origin, &url);
        }
        for pair in ASSIGNMENT.captures_iter(value) {
            if names_a_credential(&pair[1]) || pair[1].eq_ignore_ascii_case("pwd") {
                self.add_plain(origin, &pair[2], true);
            }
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
        self.add_user(origin, url);
        for segment in url.path().split('/').chain(url.fragment()) {
            self.add_plain(origin, &decoded(segment), false);
        }
        for (name, value) in url.query_pairs() {
            let value = if value.is_empty() { &name } else { &value };
            self.add_plain(origin, value, names_a_credential(&name));
        }
    }

    fn add_user(&mut self, origin: &str, url: &Url) {
        let (user, password) = (decoded(url.username()), decoded(url.password().unwrap_or("")));
        self.add_plain(origin, &user, password.is_empty());
        self.add_plain(origin, &password, true);
        if !user.is_empty() {
            self.add_plain(origin, &BASE64_STANDARD.encode(format!("{user}:{password}")), true);
        }
        if !password.is_empty() {
            self.add_plain(origin, &format!("{user}:{password}"), true);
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
        let exposure = match (credential && !is_placeholder(value), reads_as_word(value)) {
            (true, _) => Exposure::Credential,
            (false, true) => Exposure::Word,
            (false, false) => Exposure::Unknown,
        };
        self.register(origin, value, exposure);
    }

    fn register(&mut self, origin: &str, value: &str, exposure: Exposure) {
        if value.len() < MIN_LENGTH {
            return;
        }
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

    /// Takes out only the credentials that a listing could also hold by chance.
    pub fn ordinary_credentials(&self) -> Scrubber<'_> {
        self.scrubber(|value, exposure| {
            exposure == Exposure::Credential
                && reads_as_word(value)
                && value.chars().all(|c| c.is_ascii_lowercase())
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

fn decoded(part: &str) -> String {
    percent_decode_str(part).decode_utf8_lossy().into_owned()
}

fn is_credential_word(word: &str) -> bool {
    CREDENTIAL_WORDS.contains(&word)
        || ["password", "secret", "token"].iter().any(|it| word.ends_with(it))
}

/// By its last word that is no number: `AUTH_TOKEN_2` is one, and `AUTH_MODE` is not.
fn names_a_credential(name: &str) -> bool {
    words::split(name)
        .iter()
        .rfind(|word| word.parse::<u64>().is_err())
        .is_some_and(|word| is_credential_word(word))
}

/// By any word, as in `GITHUB_TOKEN_READONLY`.
fn hints_at_a_credential(name: &str) -> bool {
    words::split(name).iter().any(|word| is_credential_word(word))
}

fn is_placeholder(value: &str) -> bool {
    words::is_among(&value.to_lowercase(), PLACEHOLDERS)
}

fn looks_random(value: &str) -> bool {
    let mut runs = value.split(|c: char| !c.is_ascii_alphanumeric());
    !value.starts_with('/')
        && runs.any(|run| {
            run.len() >= 16 && run.contains(char::is_numeric) && run.contains(char::is_alphabetic)
        })
}

/// A size, a region or a mode, such as 10485760, us-east-1 or read_only.
pub fn reads_as_setting(value: &str) -> bool {
    let is_plain = |part: &str| {
        part.len() <= 3
            || (part.len() <= LONGEST_WORD && part.chars().all(|c| c.is_ascii_alphabetic()))
    };
    let parts = Vec::from_iter(value.split(['-', '_', '.']));
    value.parse::<u32>().is_ok()
        || (parts.len() <= 4 && parts.into_iter().all(is_plain) && value == value.to_lowercase())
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
