//! `probe`: whether the agent behind a card answers. Evidence is gathered once, and the score is a function of it.

mod evidence;
mod guard;
mod openapi;
mod read;
pub mod report;
pub mod score;
mod sheet;
mod visit;
mod web;
mod x402;

use std::path::PathBuf;
use std::time::Duration;

use futures_util::future::join_all;
use indexmap::IndexMap;
use itertools::Itertools;

pub use self::evidence::*;
pub use self::read::chain::{Address, Registries};
use self::read::{Card, Target};
use self::visit::Visit;
use self::web::Web;
use crate::base::{Console, Error, Result, Secrets, text};
use crate::transport::http;

/// The most services of one card that are visited.
const MOST_VISITS: usize = 8;

pub struct Options {
    pub is_offline: bool,
    pub allows_private: bool,
    pub timeout: Duration,
    /// Tools that may be called though they are not declared read-only.
    pub callable: Vec<String>,
    pub ipfs_gateway: String,
    pub registries: Registries,
    pub community_file: Option<PathBuf>,
    pub spam_hosts: Vec<String>,
}

pub async fn gather(source: &str, options: &Options, console: &Console) -> Result<Evidence> {
    let (web, mut secrets) = (Web::new(options)?, Secrets::default());
    let supplied = options.community_file.as_deref().map(read::community).transpose()?;
    let read = read::source(source, options, &web, &mut secrets, console).await;
    let Card { mut profile, targets, community } =
        read.map_err(|error| Error { cause: secrets.scrub_distinctive(&error.cause), ..error })?;
    let mut hosts = targets.iter().filter_map(|target| target.url.host_str());
    profile.spam_host = hosts.find(|host| is_listed(host, &options.spam_hosts)).map(Into::into);

    // A bare endpoint has no card, so its metadata is what it says of itself.
    let is_bare = profile.form == Form::Endpoint;
    let is_visited = !options.is_offline && (is_bare || score::unlocks(&profile));
    let visits =
        if is_visited { visit_all(targets, &web, options, console).await } else { Vec::new() };
    if is_bare && let Some(Visit { about: (name, description), .. }) = visits.first() {
        profile.name = name.clone().unwrap_or(profile.name);
        profile.description = description.clone().unwrap_or_default();
    }
    let endpoints = Vec::from_iter(visits.into_iter().map(|visit| visit.found));
    for endpoint in endpoints.iter().filter(|endpoint| endpoint.refused) {
        console.warn(text::inert(&format!("{} is or leads to a private address, and was left alone; if it is yours, add --allow-private", endpoint.host)));
    }
    let mut called = endpoints.iter().filter_map(|it| it.mcp.as_ref()?.called.as_ref());
    let was_offered = called.any(|name| options.callable.contains(name));
    if is_visited && !options.callable.is_empty() && !was_offered {
        console.warn("--call names no tool that is listed and needs no argument");
    }
    profile.name = secrets.scrub_distinctive(&profile.name);
    profile.description = secrets.scrub_distinctive(&profile.description);
    let community = supplied.or(community);
    Ok(Evidence { profile, offline: options.is_offline, endpoints, community })
}

/// Hosts side by side, and one host's services in turn, so that they do not slow each other.
async fn visit_all(
    targets: Vec<Target>,
    web: &Web,
    options: &Options,
    console: &Console,
) -> Vec<Visit> {
    let mut by_host = IndexMap::<_, Vec<_>>::new();
    let distinct = targets.into_iter().unique_by(|it| (it.url.clone(), it.kind));
    let targets = distinct.sorted_by_key(|it| it.kind == Kind::Other);
    for target in targets.take(MOST_VISITS) {
        by_host.entry(http::host(&target.url)).or_default().push(target);
    }
    if !by_host.is_empty() {
        console.note(format!("Probing {}", text::list(by_host.keys())));
    }
    let in_turn = async |targets: Vec<Target>| {
        let mut visits = Vec::new();
        for target in targets {
            visits.push(visit::visit(&target, web, options).await);
        }
        visits
    };
    join_all(by_host.into_values().map(in_turn)).await.into_iter().flatten().collect()
}

fn is_listed(host: &str, listed: &[String]) -> bool {
    let host = format!(".{}", host.trim_end_matches('.'));
    listed.iter().any(|domain| {
        host.ends_with(&format!(".{}", domain.trim_start_matches(['*', '.']).to_lowercase()))
    })
}
