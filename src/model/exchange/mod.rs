//! A judge that is a folder: requests are written to it, and a later run reads the replies.

mod replies;
mod requests;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use self::replies::Replies;
use self::requests::Pending;
use super::backend::received;
use super::kind::Kind;
use super::{Backend, Limits, ModelConfig, Profile, Request, Sending, Services, Setback, Tuning};
use crate::base::text::{self, count};
use crate::base::{Error, Result, digest, files, locked};

const PRESET_FOLDER: &str = "tooljury-exchange";
const ID_LENGTH: usize = 12;

pub struct FilesKind;

struct Exchange {
    profile: Profile,
    folder: PathBuf,
    services: Services,
    replies: Replies,
    asked: Mutex<HashSet<String>>,
    /// By id, whose order says nothing about the tasks.
    pending: Mutex<BTreeMap<String, Pending>>,
}

fn folder(config: &ModelConfig) -> Result<&PathBuf> {
    let lacking = || Error::input("needs a `path`").fix(r#"for example, path = "exchange""#);
    config.path.as_ref().ok_or_else(lacking)
}

impl Kind for FilesKind {
    fn providers(&self) -> Vec<&'static str> {
        vec!["files"]
    }

    fn open(&self, config: &ModelConfig, services: &Services) -> Result<Arc<dyn Backend>> {
        let folder = folder(config)?.clone();
        if !services.options.is_dry {
            files::check_writable(&folder.join(requests::BATCH_FILE))?;
        }
        let whole = folder.canonicalize().or_else(|_| std::path::absolute(&folder));
        let profile = Profile {
            host: format!("the folder {}", folder.file_name().unwrap_or_default().display()),
            address: whole.unwrap_or(folder.clone()).display().to_string(),
            is_free: true,
            is_deferred: true,
            price: None,
            ..config.profile("files", Limits::USUAL, 1)?
        };
        let (replies, services) = (Replies::read(&folder, &services.console)?, services.clone());
        let (asked, pending) = Default::default();
        Ok(Arc::new(Exchange { profile, folder, services, replies, asked, pending }))
    }

    fn recipient(&self, config: &ModelConfig) -> Option<String> {
        Some(format!("the folder {}", config.path.as_ref()?.display()))
    }

    fn check(&self, config: &ModelConfig) -> Result<()> {
        folder(config).and(config.check_language_model())
    }

    fn preset(&self, provider: &str) -> Option<ModelConfig> {
        Some(ModelConfig {
            provider: provider.into(),
            path: Some(PRESET_FOLDER.into()),
            ..ModelConfig::default()
        })
    }
}

impl Backend for Exchange {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn holds_reply(&self, request: Request) -> bool {
        let id = self.id(request);
        let is_held = self.replies.holds(&id);
        locked(&self.asked).insert(id);
        is_held
    }

    fn send<'a>(&'a self, request: Request<'a>, tuning: &'a Tuning) -> Sending<'a> {
        let id = self.id(request);
        let sent = match self.replies.to(&id, request) {
            Some(reply) => received(reply, &tuning.settings, None),
            None => {
                locked(&self.pending).insert(id, Pending::of(request));
                (None, Err((Setback::Awaited, "its reply is still to be supplied".into())))
            }
        };
        Box::pin(async { sent })
    }
}

impl Exchange {
    /// From the content alone, so that it holds on any machine and gives nothing away.
    fn id(&self, request: Request) -> String {
        let (body, scope) = (request.body(&self.tuning()), self.services.options.scope);
        let hash = digest::of_bytes(format!("{} {} {body}", scope.unwrap_or(0), request.repeat));
        hash[..ID_LENGTH].into()
    }

    fn finish(&self) -> Result<()> {
        let (pending, console) = (locked(&self.pending), &self.services.console);
        let mut known = requests::write(&self.folder, &pending, self)?;
        known.extend(locked(&self.asked).drain());
        self.replies.warn_of_unknown(&known, console);
        if !pending.is_empty() {
            let [batch, instructions, replies] =
                [requests::BATCH_FILE, requests::INSTRUCTIONS_FILE, replies::FILE]
                    .map(|name| text::inert(&self.folder.join(name).display().to_string()));
            let (requests, model) =
                (count(pending.len(), "request"), text::inert(&self.profile.model));
            console.say(format!(
                "{batch} holds {requests} for {model}. Put the replies in {replies}, and run the same command again.\n\
                 A batch runner takes that file as it is. An agent in a new conversation can follow {instructions}."
            ));
        }
        Ok(())
    }
}

/// Only at the end of a command is it known what is still unanswered, however the command ends.
impl Drop for Exchange {
    fn drop(&mut self) {
        if !self.services.options.is_dry && !locked(&self.asked).is_empty() {
            self.finish().unwrap_or_else(|error| self.services.console.error(&error));
        }
    }
}
