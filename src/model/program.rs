//! Running a judge that is a program: once for each request, in an empty folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use itertools::Itertools;

use super::backend::received;
use super::{Attempt, Profile, Setback, Tuning, Usage};
use crate::base::{Console, Error, Result, Secrets, locked, text, trace};
use crate::transport::process::{Ending, Launch, Run};

pub const USUAL_CONCURRENCY: usize = 4;
pub const USUAL_TIMEOUT: Duration = Duration::from_secs(300);
const SHOWN_LINES: usize = 6;
/// A program that fails in the same way for every task should not fill the terminal.
const MOST_WARNINGS: usize = 3;

pub struct Program {
    path: PathBuf,
    /// Its file's name, which is all that a report says of it.
    pub name: String,
    timeout: Duration,
    console: Console,
    warned: Mutex<HashSet<String>>,
}

/// What one run gets besides the user's own environment.
#[derive(Default)]
pub struct Invocation {
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
    pub input: String,
}

/// A run that failed may still have been charged for.
pub fn accounted(attempt: Attempt, tuning: &Tuning, profile: &Profile) -> (Option<Usage>, Attempt) {
    match attempt {
        Ok(reply) => received(reply, &tuning.settings, profile.price),
        Err(failure) => (Some(Usage::default()), Err(failure)),
    }
}

impl Program {
    pub fn find(named: &str, timeout: Duration, console: &Console) -> Result<Self> {
        let name = text::inert(&Path::new(named).file_name().unwrap_or_default().to_string_lossy());
        let path = which::which(named).ok().and_then(|path| std::path::absolute(path).ok());
        let path = path.ok_or_else(|| {
            Error::input(format!("there is no program `{}`", text::clip(named, 200)))
                .fix("install it, and check that it is executable and on PATH")
        })?;
        Ok(Self { path, name, timeout, console: console.clone(), warned: Mutex::default() })
    }

    /// Its output, free of keys, once it has exited by itself.
    pub async fn run(&self, invocation: Invocation) -> Result<Run, (Setback, String)> {
        let Invocation { arguments, variables, input } = invocation;
        let unstartable = |error: std::io::Error| {
            let fix = "check that it runs on this machine";
            (Setback::Lasting { fix }, format!("{} cannot be started: {}", self.name, error.kind()))
        };
        let folder = tempfile::Builder::new().prefix("tooljury-").tempdir().map_err(unstartable)?;
        let program = self.path.to_string_lossy().into();
        let launch = Launch { program, arguments, variables, folder: Some(folder.path().into()) };
        let (mut secrets, started) = (Secrets::default(), std::time::Instant::now());
        let command = launch.command(&[], &mut secrets);
        let run = Run::of(command, input.as_bytes(), self.timeout).await.map_err(unstartable)?;
        trace::timed(started, || format!("{} {}", self.name, run.ending));
        let [stdout, stderr] = [&run.stdout, &run.stderr].map(|text| secrets.scrub_keys(text));
        let run = Run { stdout, stderr, ..run };
        match run.ending {
            Ending::Exited(_) => Ok(run),
            _ => Err(self.failure(&run, &run.stderr)),
        }
    }

    /// `said` may name files and accounts, so it goes to the console and not into the report.
    pub fn failure(&self, run: &Run, said: &str) -> (Setback, String) {
        let cause = match run.ending {
            Ending::TimedOut => {
                format!("{} did not end within {} s", self.name, self.timeout.as_secs_f64())
            }
            Ending::Exited(0) => format!("{} gave no answer", self.name),
            ending => format!("{} {ending}", self.name),
        };
        self.show(&cause, said);
        let setback = match run.ending {
            Ending::TimedOut => Setback::TimedOut,
            Ending::Flooded => Setback::Rejected { fix: None },
            _ => Setback::Unreachable,
        };
        (setback, cause)
    }

    fn show(&self, cause: &str, said: &str) {
        let lines = said.lines().filter(|line| !line.trim().is_empty()).tail(SHOWN_LINES);
        let end = String::from_iter(lines.map(|line| format!("\n| {}", text::clip(line, 300))));
        let (message, mut warned) = (format!("{cause}{end}"), locked(&self.warned));
        if warned.len() < MOST_WARNINGS && warned.insert(message.clone()) {
            self.console.warn(message);
        }
    }
}
