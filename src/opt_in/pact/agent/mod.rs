//! Sending a pact's cases to its agent. Nothing is cached or retried, since a failure is evidence.

mod a2a;
mod chat;
mod command;
mod mcp;
mod route;

use std::path::Path;
use std::time::{Duration, Instant};

pub use self::route::Route;
use super::claims::{self, Card};
use super::file::PactFile;
use super::reply::Reply;
use super::{Terms, Work};
use crate::base::{Console, Error, Result, Secrets};
use crate::surface::{Surface, Variables};
use crate::transport::process::Launch;
use crate::transport::remote::Remote;

const USUAL_SECONDS: f64 = 120.0;

pub struct Agent {
    channels: Vec<Channel>,
    secrets: Secrets,
    pub card: Option<Card>,
}

enum Channel {
    A2a(a2a::Agent),
    Mcp(mcp::Tool),
    Chat(Box<chat::Endpoint>),
    Command(command::Program),
}

/// What opening a route takes.
struct Opening<'a> {
    route: &'a Route,
    folder: &'a Path,
    variables: Variables,
    timeout: Duration,
    secrets: &'a mut Secrets,
    /// What the agent turns out to declare.
    declared: &'a mut Option<Surface>,
}

impl Agent {
    /// Fails where the fault is in the set-up, before that could count against the agent.
    /// `withheld` names the judges' keys, which a command does not get.
    pub async fn reach(pact: &PactFile, withheld: &[String]) -> Result<Self> {
        if pact.routes.is_empty() {
            return Err(Error::input("has no `via`")
                .fix("hand in its transcripts with `tooljury pact record`"));
        }
        let seconds = pact.terms.limits.runtime.as_ref().and_then(|it| it.seconds);
        let timeout = Duration::from_secs_f64(seconds.unwrap_or(USUAL_SECONDS));
        let (mut channels, mut secrets, mut declared) = (Vec::new(), Secrets::default(), None);
        for route in &pact.routes {
            let variables = Variables::new(&[] as &[&Path], &route.env, withheld)?;
            let opening = Opening {
                route,
                folder: pact.folder(),
                variables,
                timeout,
                secrets: &mut secrets,
                declared: &mut declared,
            };
            let channel = opening.open(&pact.terms).await;
            channels.push(channel.map_err(|error| {
                Error { cause: secrets.scrub_distinctive(&error.cause), ..error }.about("its agent")
            })?);
        }
        Ok(Self { channels, card: declared.map(|it| claims::card(&it, &secrets)), secrets })
    }

    /// One case at a time, so that none slows another.
    pub async fn work(mut self, terms: &Terms, console: &Console) -> Work {
        let (turns, mut replies) = (terms.turns(), Vec::new());
        let bar = console.steps(&terms.name, turns.len());
        for turn in turns {
            let (input, started) = (&turn.input, Instant::now());
            let reply = match &self.channels[usize::from(turn.is_by_second_route)] {
                Channel::A2a(agent) => agent.ask(input).await,
                Channel::Mcp(tool) => tool.ask(input, &mut self.secrets).await,
                Channel::Chat(endpoint) => endpoint.ask(input).await,
                Channel::Command(program) => program.ask(input, &mut self.secrets).await,
            };
            let mut reply = reply.unwrap_or_else(Reply::failed);
            reply.latency_ms.get_or_insert(milliseconds(started.elapsed()));
            reply.scrub(&self.secrets);
            replies.push(reply);
            bar.inc(1);
        }
        Work { self_reported: false, card: self.card, replies }
    }
}

fn unreachable(why: String) -> Error {
    Error::incomplete(format!("cannot be reached: {why}"))
        .fix("check the URL, and that the agent is running")
}

fn milliseconds(elapsed: Duration) -> f64 {
    elapsed.as_micros().div_ceil(1_000) as f64
}

impl Opening<'_> {
    async fn open(mut self, terms: &Terms) -> Result<Channel> {
        Ok(match self.route {
            Route { a2a: Some(place), .. } => {
                Channel::A2a(a2a::Agent::open(place, &mut self).await?)
            }
            Route { mcp: Some(server), .. } => {
                Channel::Mcp(mcp::Tool::open(server, terms, &mut self).await?)
            }
            Route { chat: Some(url), .. } => {
                Channel::Chat(chat::Endpoint::open(url, &mut self).await?.into())
            }
            _ => Channel::Command(command::Program::open(&mut self)?),
        })
    }

    fn expand(&mut self, template: &str) -> Result<String> {
        self.variables
            .expand(template, self.secrets)
            .map_err(|error| error.fix("set it in the environment"))
    }

    fn remote(&mut self, url: &str) -> Result<Remote> {
        let mut headers = Vec::new();
        for (name, value) in self.route.headers.iter().filter_map(|it| it.split_once(':')) {
            headers.push((name.into(), self.expand(value.trim())?));
        }
        Remote::new(url, &headers, self.timeout, self.secrets)?.staying_on_its_host()
    }

    fn launch(&mut self) -> Result<Launch> {
        let words = self.route.program().unwrap_or_default().iter().map(|word| self.expand(word));
        let mut arguments = words.collect::<Result<Vec<_>>>()?;
        Ok(Launch {
            program: arguments.remove(0),
            arguments,
            variables: self.variables.for_server().collect(),
            folder: None,
        })
    }
}
