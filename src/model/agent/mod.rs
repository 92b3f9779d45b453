//! Coding agents as judges. Each preset starts the user's own program as a plain language model,
//! with its tools, servers, hooks, memory and history off, since a tool's description is untrusted.

mod claude_code;
mod codex;
mod llm;
mod opencode;

use std::path::Path;
use std::sync::Arc;

use futures_util::future::LocalBoxFuture;
use serde_json::Value;
use tokio::sync::OnceCell;

use super::config::ToolCalling;
use super::kind::Kind;
use super::program::{Invocation, Program, USUAL_CONCURRENCY, USUAL_TIMEOUT, accounted};
use super::{
    Attempt, Backend, Limits, Loaded, Message, ModelConfig, Profile, Reply, Request, Role, Sending,
    Services, Setback, Settings, Tuning, Usage,
};
use crate::base::{Console, Error, Result, document, text};

pub static PRESETS: [&Preset; 4] =
    [&claude_code::PRESET, &codex::PRESET, &opencode::PRESET, &llm::PRESET];

pub const ACCOUNT_NOTE: &str =
    "A coding agent's requests count against the account that it uses; see docs/judges.md.";

pub struct Preset {
    pub provider: &'static str,
    pub program: &'static str,
    /// Empty when the user has to name one.
    pub usual_model: &'static str,
    /// Refuses a setup in which the program could not be kept from reading more than the prompt.
    check: fn() -> Result<()>,
    invocation: fn(&Question) -> std::io::Result<Invocation>,
    /// From each JSON value that it printed.
    read: fn(&[Value]) -> Result<Reply, Refusal>,
}

impl Preset {
    /// With its usual model, which may be empty.
    pub fn judge(&self) -> ModelConfig {
        let (provider, model) = (self.provider.into(), self.usual_model.into());
        ModelConfig { provider, model, ..ModelConfig::default() }
    }
}

struct Question<'a> {
    model: &'a str,
    system: String,
    message: &'a str,
    /// For the files that the program is pointed to. It is not the folder that it runs in.
    folder: &'a Path,
}

/// Why a program gave no reply.
#[derive(Default)]
struct Refusal {
    said: String,
    /// Of the provider's answer to the program.
    status: Option<u64>,
    /// When a usage limit ends.
    until: Option<String>,
}

pub struct AgentKind;

struct Agent {
    profile: Profile,
    preset: &'static Preset,
    model: String,
    program: Program,
    version: OnceCell<String>,
}

fn preset_of(provider: &str) -> Option<&'static Preset> {
    let (name, _) = super::kind::provider(provider).ok()?;
    PRESETS.into_iter().find(|preset| preset.provider == name)
}

impl Kind for AgentKind {
    fn providers(&self) -> Vec<&'static str> {
        PRESETS.map(|preset| preset.provider).into()
    }

    fn open(&self, config: &ModelConfig, services: &Services) -> Result<Arc<dyn Backend>> {
        let preset = preset_of(&config.provider).expect("the provider chose this kind");
        let program =
            Program::find(preset.program, config.timeout_or(USUAL_TIMEOUT), &services.console)?;
        (preset.check)()?;
        let prompted = ModelConfig { tool_calling: Some(ToolCalling::Prompted), ..config.clone() };
        let profile = Profile {
            settings: Settings::default(),
            host: self.recipient(config).unwrap_or_default(),
            address: format!("{} {}", preset.provider, config.model),
            ..prompted.profile(preset.provider, Limits::USUAL, USUAL_CONCURRENCY)?
        };
        let (model, version) = (config.model.clone(), OnceCell::new());
        Ok(Arc::new(Agent { profile, preset, model, program, version }))
    }

    fn recipient(&self, config: &ModelConfig) -> Option<String> {
        Some(format!("the program {} and its provider", preset_of(&config.provider)?.program))
    }

    fn check(&self, config: &ModelConfig) -> Result<()> {
        let given = [
            ("temperature", config.temperature.is_some()),
            ("reasoning", config.reasoning.is_some()),
            ("max_output_tokens", config.max_output_tokens.is_some()),
            ("base_url", config.base_url.is_some()),
            ("api_key_env", config.api_key_env.is_some()),
            ("command", config.command.is_some()),
        ];
        match given.into_iter().find(|(_, is_given)| *is_given) {
            Some((key, _)) => Err(Error::input(format!("a coding agent takes no `{key}`"))
                .fix(r#"remove that line, or use provider = "command""#)),
            None => config.check_language_model(),
        }
    }

    fn runs_a_program(&self) -> bool {
        true
    }

    fn preset(&self, provider: &str) -> Option<ModelConfig> {
        preset_of(provider).map(Preset::judge)
    }
}

impl Backend for Agent {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn send<'a>(&'a self, request: Request<'a>, tuning: &'a Tuning) -> Sending<'a> {
        Box::pin(async move { accounted(self.reply(request).await, tuning, &self.profile) })
    }

    fn load<'a>(&'a self, _: &'a Console) -> LocalBoxFuture<'a, Result<Loaded>> {
        let ask = async || {
            let run = self.program.run(Invocation::of("--version", "")).await;
            let run = run.and_then(|run| {
                if run.succeeded() { Ok(run) } else { Err(self.program.failure(&run, &run.stderr)) }
            });
            let run = run.map_err(|(_, cause)| {
                Error::incomplete(cause).fix("check that it runs by itself")
            })?;
            Ok::<_, Error>(text::clip(run.stdout.lines().next().unwrap_or_default(), 80))
        };
        Box::pin(async move {
            let program_version = Some(self.version.get_or_try_init(ask).await?.clone());
            Ok(Loaded { program_version, ..Loaded::default() })
        })
    }
}

impl Agent {
    async fn reply(&self, request: Request<'_>) -> Attempt {
        let unwritable = |error: std::io::Error| {
            let fix = "check the folder for temporary files";
            (Setback::Lasting { fix }, format!("the prompt cannot be saved: {}", error.kind()))
        };
        let folder = tempfile::Builder::new().prefix("tooljury-").tempdir().map_err(unwritable)?;
        let (system, message) = (system_text(request), request.last_text());
        let question = Question { model: &self.model, system, message, folder: folder.path() };
        let run =
            self.program.run((self.preset.invocation)(&question).map_err(unwritable)?).await?;
        let whole = document::parse_message(run.stdout.as_bytes()).map(|value| vec![value]);
        let lines = run.stdout.lines().flat_map(|line| document::parse_message(line.as_bytes()));
        let Refusal { said, status, until } =
            match (self.preset.read)(&whole.unwrap_or_else(|_| lines.collect())) {
                Ok(reply) => return Ok(reply),
                Err(refusal) => refusal,
            };
        let said = if said.is_empty() { &run.stderr } else { &said };
        let (setback, cause) = self.program.failure(&run, said);
        let (name, lower) = (&self.program.name, said.to_lowercase());
        let mentions = |signs: &[&str]| signs.iter().any(|sign| lower.contains(sign));
        let has_status = |code: u64| {
            status == Some(code) || mentions(&[&format!("code: {code}"), &format!("status {code}")])
        };
        let (cause, fix) = match until {
            Some(until) => (
                format!(
                    "{name} has reached a usage limit that lasts until {}",
                    text::clip(&until, 60)
                ),
                "run this again then",
            ),
            None if super::http::is_spent_quota(said) => (
                format!("{name} has reached a usage limit"),
                "it does not say for how long; run this again later",
            ),
            None if has_status(429) => {
                return Err((
                    Setback::RateLimited { wait: None },
                    format!("{name} was rate-limited"),
                ));
            }
            None if has_status(401)
                || has_status(403)
                || mentions(&["not logged in", "no key found"]) =>
            {
                (format!("{name} is not signed in"), "run it once by itself")
            }
            None if has_status(404) || mentions(&["unknown model"]) => {
                (format!("{name} does not know this model"), "name another")
            }
            None => return Err((setback, cause)),
        };
        Err((Setback::Lasting { fix }, cause))
    }
}

/// These programs take one message, so the turns before it go into the system prompt.
fn system_text(request: Request) -> String {
    let (prompt, own) = (&request.prepared.prompt, request.messages.split_last());
    let turns = prompt.examples.iter().chain(own.into_iter().flat_map(|(_, earlier)| earlier));
    let turn = |Message { role, text, .. }: &Message| {
        format!(
            "\n\n{}:\n{text}",
            if *role == Role::User { "An earlier message" } else { "Your reply to it" }
        )
    };
    prompt.system.clone() + &String::from_iter(turns.map(turn))
}

impl Question<'_> {
    /// Gives the file's path.
    fn save(&self, name: &str, content: &str) -> std::io::Result<String> {
        let path = self.folder.join(name);
        std::fs::write(&path, content).map(|()| path.display().to_string())
    }
}

impl Invocation {
    /// Both have white space between their words, and each variable is `NAME=VALUE`.
    fn of(arguments: &str, variables: &str) -> Self {
        let variables = variables.split_whitespace().filter_map(|it| it.split_once('='));
        Self {
            arguments: arguments.split_whitespace().map(Into::into).collect(),
            variables: variables.map(|(name, value)| (name.into(), value.into())).collect(),
            input: String::new(),
        }
    }
}

fn last_of<'a>(events: &'a [Value], kind: &str) -> &'a Value {
    events.iter().rfind(|event| event["type"] == kind).unwrap_or(&Value::Null)
}

/// `input` holds the parts that add up to the input, the cached one last.
fn usage<const N: usize>(input: [&Value; N], output: &Value) -> Option<Usage> {
    let tokens = |count: &Value| count.as_u64().unwrap_or(0).min(u32::MAX.into());
    output.is_u64().then(|| Usage {
        input_tokens: input.into_iter().map(tokens).sum(),
        cached_input_tokens: if N > 1 { tokens(input[N - 1]) } else { 0 },
        output_tokens: tokens(output),
        ..Usage::default()
    })
}
