//! An agent that is a program.

use std::time::Duration;

use super::Opening;
use crate::base::document::{self, as_text};
use crate::base::{Result, Secrets};
use crate::opt_in::pact::reply::Reply;
use crate::transport::process::{Launch, Run};

pub struct Program {
    launch: Launch,
    withheld: Vec<String>,
    timeout: Duration,
}

impl Program {
    pub(super) fn open(opening: &mut Opening) -> Result<Self> {
        let (launch, timeout) = (opening.launch()?, opening.timeout);
        crate::surface::command_line::Program::find(launch.program.as_ref(), timeout)?;
        Ok(Self { launch, withheld: opening.variables.withheld().into(), timeout })
    }

    /// What it prints is the reply, unless that is a JSON object with an `output` and notes on it.
    pub async fn ask(&self, input: &str, secrets: &mut Secrets) -> Result<Reply, String> {
        let command = self.launch.command(&self.withheld, secrets);
        let run = Run::of(command, input.as_bytes(), self.timeout)
            .await
            .map_err(|error| format!("it cannot be started: {error}"))?;
        if !run.succeeded() {
            return Err(format!("it {}", run.ending));
        }
        let json = document::parse_message(run.stdout.as_bytes()).unwrap_or_default();
        Ok(match json.get("output") {
            Some(output) => Reply::new(&as_text(output), &[&json]),
            None => Reply::new(run.stdout.trim_end(), &[]),
        })
    }
}
