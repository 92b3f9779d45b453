//! Any program as a judge: a chat-completions request on its input, and a reply on its output.

use std::sync::Arc;

use super::kind::Kind;
use super::program::{Invocation, Program, USUAL_CONCURRENCY, USUAL_TIMEOUT, accounted};
use super::{
    Attempt, Backend, Limits, ModelConfig, Profile, Protocol, Reply, Request, Sending, Services,
    Setback, Tuning, http, prompted,
};
use crate::base::{Error, Result, document};

pub struct CommandKind;

struct Command {
    profile: Profile,
    program: Program,
    arguments: Vec<String>,
}

fn words(config: &ModelConfig) -> Result<(&String, &[String])> {
    let words = config.command.as_deref().unwrap_or_default().split_first();
    words.ok_or_else(|| {
        Error::input("needs a `command`")
            .fix(r#"for example, command = ["python3", "{config_dir}/judge.py"]"#)
    })
}

impl Kind for CommandKind {
    fn providers(&self) -> Vec<&'static str> {
        vec!["command"]
    }

    fn open(&self, config: &ModelConfig, services: &Services) -> Result<Arc<dyn Backend>> {
        let (named, arguments) = words(config)?;
        let program = Program::find(named, config.timeout_or(USUAL_TIMEOUT), &services.console)?;
        let profile = Profile {
            host: format!("the program {}", program.name),
            address: serde_json::json!(config.command).to_string(),
            ..config.profile("command", Limits::USUAL, USUAL_CONCURRENCY)?
        };
        Ok(Arc::new(Command { profile, program, arguments: arguments.into() }))
    }

    /// As JSON, so that no word can pass for two, or hide behind another.
    fn recipient(&self, config: &ModelConfig) -> Option<String> {
        Some(format!("the command {}", serde_json::json!(config.command)))
    }

    fn check(&self, config: &ModelConfig) -> Result<()> {
        words(config).and(config.check_language_model())
    }

    fn runs_a_program(&self) -> bool {
        true
    }
}

impl Backend for Command {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn send<'a>(&'a self, request: Request<'a>, tuning: &'a Tuning) -> Sending<'a> {
        Box::pin(async move { accounted(self.reply(request, tuning).await, tuning, &self.profile) })
    }
}

impl Command {
    async fn reply(&self, request: Request<'_>, tuning: &Tuning) -> Attempt {
        let (arguments, input) = (self.arguments.clone(), request.body(tuning) + "\n");
        let run =
            self.program.run(Invocation { arguments, input, ..Invocation::default() }).await?;
        let json = document::parse_message(run.stdout.as_bytes()).unwrap_or_default();
        let is_completion = json.get("choices").is_some();
        let completion = Protocol::Chat.reply(&json);
        let is_error = json.get("tool").is_none() && !json["error"].is_null();
        if !run.succeeded()
            || run.stdout.trim().is_empty()
            || (completion.is_none() && (is_error || is_completion))
        {
            let said = format!("{}\n{}", run.stderr, if is_error { &*run.stdout } else { "" });
            let (setback, cause) = self.program.failure(&run, &said);
            let fix = "it reports a usage limit; run this again when that is lifted";
            return Err((
                if http::is_spent_quota(&said) { Setback::Lasting { fix } } else { setback },
                cause,
            ));
        }
        Ok(completion.unwrap_or_else(|| {
            let mut reply = Reply { text: run.stdout.trim().into(), ..Reply::default() };
            prompted::read_if_offered(&mut reply, request);
            reply
        }))
    }
}
