//! The kinds of model that judges.toml can name.

use std::sync::Arc;

use super::{Backend, ModelConfig, Services};
use crate::base::{Error, Result, text};

static KINDS: &[&dyn Kind] = &[
    &super::embedded::EmbeddedKind,
    &super::http::HttpKind,
    &super::command::CommandKind,
    &super::agent::AgentKind,
    &super::exchange::FilesKind,
];

pub trait Kind: Sync {
    /// The values of `provider` that choose it.
    fn providers(&self) -> Vec<&'static str>;

    /// This sends nothing and starts nothing.
    fn open(&self, config: &ModelConfig, services: &Services) -> Result<Arc<dyn Backend>>;

    /// Who would see the tools. The user is shown it before a judges.toml is trusted.
    fn recipient(&self, config: &ModelConfig) -> Option<String>;

    /// What can be checked without the environment.
    fn check(&self, config: &ModelConfig) -> Result<()> {
        config.check_language_model()
    }

    /// Only a language model can write, and only one needs the user's consent.
    fn is_language_model(&self) -> bool {
        true
    }

    /// Whether it starts a program on this machine.
    fn runs_a_program(&self) -> bool {
        false
    }

    /// The judge that `--jury PROVIDER` stands for, if it needs no judges.toml. Its model may be empty.
    fn preset(&self, _provider: &str) -> Option<ModelConfig> {
        None
    }

    /// Where the provider's own client looks for its key.
    fn key_variables(&self, _provider: &str) -> &'static [&'static str] {
        &[]
    }
}

pub fn providers() -> impl Iterator<Item = (&'static str, &'static dyn Kind)> + Clone {
    KINDS.iter().flat_map(|kind| kind.providers().into_iter().map(|name| (name, *kind)))
}

/// A provider's own spelling and its kind, in any letter case and with or without punctuation.
pub fn provider(name: &str) -> Result<(&'static str, &'static dyn Kind)> {
    let plain = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let wanted = plain(name);
    providers().find(|(known, _)| plain(known) == wanted).ok_or_else(|| {
        Error::input(format!("there is no provider `{}`", text::clip(name, 40)))
            .fix(text::suggest(name, providers().map(|(known, _)| known)))
    })
}

/// Whether a report's `protocol` is that of a language model. `None` for one that is not built in.
pub fn is_language_protocol(protocol: &str) -> Option<bool> {
    let protocol = protocol.split('+').next()?;
    let is_wire = super::Protocol::ALL.iter().any(|it| it.name() == protocol);
    is_wire.then_some(true).or_else(|| Some(provider(protocol).ok()?.1.is_language_model()))
}
