//! `${NAME}` in headers, URLs and client configurations, and the files that give variables.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::{About, Error, Result, Secrets, document, files};

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{(?:env:|input:)?([\w.-]+)(?::-([^}]*))?\}").expect("the pattern is fixed")
});

/// The variables that the user gave, on top of the environment.
#[derive(Clone, Default)]
pub struct Variables {
    /// The last of a name wins.
    given: Vec<(String, String)>,
    /// Names that a server gets neither by inheritance nor from an env file, which may be shared
    /// with the judges. Only `--env` or a client configuration hands one on.
    withheld: Vec<String>,
    set_by_name: Vec<String>,
}

impl Variables {
    /// Each setting is `NAME=VALUE`, or `NAME` to hand on the value that it has now.
    pub fn new(
        env_files: &[impl AsRef<Path>],
        settings: &[String],
        withheld: &[String],
    ) -> Result<Self> {
        let mut variables = Self { withheld: withheld.to_vec(), ..Self::default() };
        for file in env_files {
            variables.given.extend(read_env_file(file.as_ref())?);
        }
        for (index, setting) in settings.iter().enumerate() {
            let pair = match setting.split_once('=') {
                Some((name, value)) => Some((name.into(), value.into())),
                None => variables.get(setting).map(|value| (setting.clone(), value)),
            };
            // The setting itself is not repeated: it may be a value without its name.
            let unset = || {
                Error::input(format!("--env number {} names no variable that is set", index + 1))
                    .fix("write NAME=VALUE")
            };
            let (name, value): (String, _) =
                pair.filter(|(name, _): &(String, _)| !name.is_empty()).ok_or_else(unset)?;
            variables.set_by_name.push(name.clone());
            variables.given.push((name, value));
        }
        Ok(variables)
    }

    pub fn withhold(&mut self, name: &str) {
        self.withheld.push(name.into());
    }

    pub fn withheld(&self) -> &[String] {
        &self.withheld
    }

    /// What a stdio server gets besides the environment.
    pub fn for_server(&self) -> impl Iterator<Item = (String, String)> {
        let is_handed_on = |name| self.set_by_name.contains(name) || !self.withheld.contains(name);
        self.given.iter().filter(move |(name, _)| is_handed_on(name)).cloned()
    }

    /// With further variables that the given ones override.
    pub fn over(&self, fallbacks: impl Iterator<Item = (String, String)>) -> Self {
        Self { given: fallbacks.chain(self.given.clone()).collect(), ..self.clone() }
    }

    pub fn get(&self, name: &str) -> Option<String> {
        let given = self.given.iter().rev().find(|(known, _)| known == name);
        given.map(|(_, value)| value.clone()).or_else(|| std::env::var(name).ok())
    }

    /// Fills in `${NAME}`, `${env:NAME}`, `${input:NAME}` and `${NAME:-default}`.
    pub fn expand(&self, template: &str, secrets: &mut Secrets) -> Result<String> {
        let mut expanded = String::new();
        let mut done = 0;
        for found in PLACEHOLDER.captures_iter(template) {
            let (name, place) = (&found[1], found.get_match().range());
            let value = self.get(name).filter(|value| !value.is_empty());
            value.iter().for_each(|value| secrets.add_variable(name, value));
            let unset = || {
                Error::input(format!("the variable {name} is not set"))
                    .fix(format!("set it, or give --env {name}=VALUE or --env-file"))
            };
            let value = value.or_else(|| Some(found.get(2)?.as_str().into())).ok_or_else(unset)?;
            expanded += &(template[done..place.start].to_owned() + &value);
            done = place.end;
        }
        Ok(expanded + &template[done..])
    }
}

/// The variables that a text would read.
pub fn names_in(template: &str) -> impl Iterator<Item = &str> {
    PLACEHOLDER.captures_iter(template).filter_map(|found| Some(found.get(1)?.as_str()))
}

pub fn read_env_file(path: &Path) -> Result<Vec<(String, String)>> {
    let text = document::decode(files::read(path)?).about(path.display())?;
    let pairs: Result<_, _> = dotenvy::from_read_iter(text.as_bytes()).collect();
    // dotenvy's message quotes the line, and so the secret.
    pairs.map_err(|error| {
        let line = match error {
            dotenvy::Error::LineParse(quoted, _) => text
                .lines()
                .position(|line| line.contains(quoted.lines().next().unwrap_or_default())),
            _ => None,
        };
        let place = line.map(|index| format!("line {}: ", index + 1)).unwrap_or_default();
        Error::input(format!("{place}not a setting"))
            .fix("write NAME=VALUE, in quotes if the value has spaces")
            .about(path.display())
    })
}
