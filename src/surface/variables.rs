//! `${NAME}` in headers, URLs and client configurations.

use std::path::Path;

use super::env_file;
use crate::base::{Error, Result, Secrets, placeholders};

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
            variables.given.extend(env_file::read(file.as_ref())?);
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

    /// What is filled in becomes secret.
    pub fn expand(&self, template: &str, secrets: &mut Secrets) -> Result<String> {
        placeholders::expand(template, |name| {
            self.get(name).inspect(|value| secrets.add_variable(name, value))
        })
    }
}
