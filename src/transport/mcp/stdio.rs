//! A server that runs as a child process.

use std::process::ExitStatus;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::connection::{Failure, Received, Transport};
use crate::base::{Error, Result, Secrets, document};
use crate::transport::process::{Launch, Tree};

/// How much output that is not MCP is skipped before the program is taken for something else.
const MAX_STRAY_BYTES: usize = 1 << 20;
const KEPT_LOG_BYTES: usize = 16 << 10;
const SHOWN_LOG_LINES: usize = 6;
/// How long a server gets to end by itself, at each step of stopping it.
const GRACE: Duration = Duration::from_millis(300);

pub struct Stdio {
    process: Tree,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    line: Vec<u8>,
    received: Received,
    stray_lines: usize,
    stray_bytes: usize,
    log: Arc<Mutex<Vec<u8>>>,
    logger: JoinHandle<()>,
}

/// What is known about a server once it has been stopped.
pub struct Stopped {
    pub stray_lines: usize,
    status: Option<ExitStatus>,
    log: String,
}

impl Stdio {
    pub fn start(launch: &Launch, withheld: &[String], secrets: &mut Secrets) -> Result<Self> {
        let mut process = Tree::in_this_session(launch.command(withheld, secrets))
            .map_err(|error| unstartable(launch, &error))?;
        let child = &mut process.child;
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin().take(), child.stdout().take(), child.stderr().take())
        else {
            unreachable!("all three streams are piped above")
        };
        let log = Arc::default();
        Ok(Self {
            process,
            input,
            output: BufReader::new(output),
            line: Vec::new(),
            received: Received::up_to(crate::base::files::MAX_BYTES),
            stray_lines: 0,
            stray_bytes: 0,
            logger: tokio::spawn(keep_tail(errors, Arc::clone(&log))),
            log,
        })
    }

    /// Closes the server's input, then asks it to end, then ends it. The polite steps let a
    /// launcher such as `docker run` clean up.
    pub async fn stop(self) -> Stopped {
        let Self { mut process, input, stray_lines, log, logger, .. } = self;
        drop(input);
        let status = timeout(GRACE, process.child.wait()).await.ok().and_then(Result::ok);
        #[cfg(unix)]
        if status.is_none() {
            const SIGTERM: i32 = 15;
            process.child.signal(SIGTERM).ok();
            timeout(GRACE, process.child.wait()).await.ok();
        }
        process.child.start_kill().ok();
        timeout(GRACE, process.child.wait()).await.ok();
        timeout(GRACE, logger).await.ok();
        let log = log.lock().map(|log| String::from_utf8_lossy(&log).into()).unwrap_or_default();
        Stopped { stray_lines, status, log }
    }

    async fn next_line(&mut self) -> Result<Vec<u8>, Failure> {
        loop {
            // A helper of a crashed server can keep the pipe open, so its end is not enough.
            let Ok(filled) = timeout(GRACE, self.output.fill_buf()).await else {
                match self.process.child.try_wait() {
                    Ok(Some(status)) if !status.success() => return Err(Failure::Closed),
                    _ => continue,
                }
            };
            let buffer = filled.map_err(|_| Failure::Closed)?;
            if buffer.is_empty() && self.line.is_empty() {
                return Err(Failure::Closed);
            }
            let end = buffer.iter().position(|byte| *byte == b'\n');
            let taken = end.map_or(buffer.len(), |end| end + 1);
            self.received.add(taken)?;
            self.line.extend_from_slice(&buffer[..taken]);
            self.output.consume(taken);
            if end.is_some() || taken == 0 {
                return Ok(std::mem::take(&mut self.line));
            }
        }
    }
}

impl Transport for Stdio {
    async fn send(&mut self, message: &Value, _: Option<&str>) -> Result<(), Failure> {
        self.input.write_all(format!("{message}\n").as_bytes()).await.map_err(|_| Failure::Closed)
    }

    async fn receive(&mut self) -> Result<Value, Failure> {
        loop {
            let line = self.next_line().await?;
            let line = line.trim_ascii();
            let message = message_in(line)?;
            let is_clean = message.is_some() && matches!(line[0], b'{' | b'[');
            self.stray_lines += usize::from(!is_clean && !line.is_empty());
            if let Some(message) = message {
                return Ok(message);
            }
            self.stray_bytes += line.len() + 1;
            if self.stray_bytes > MAX_STRAY_BYTES {
                let cause =
                    format!("wrote more than {} MiB that is not MCP", MAX_STRAY_BYTES >> 20);
                return Err(Error::incomplete(cause)
                    .fix("a server has to log to standard error")
                    .into());
            }
        }
    }
}

/// The JSON-RPC message on a line, even behind a banner that lacks its newline.
fn message_in(line: &[u8]) -> Result<Option<Value>> {
    let is_message = |value: &Value| {
        let is_reply = value.get("result").or(value.get("error")).is_some();
        value.get("jsonrpc").is_some() || (is_reply && value.get("id").is_some())
    };
    let brace = line.iter().position(|byte| *byte == b'{').filter(|at| *at > 0);
    for start in std::iter::once(0).chain(brace) {
        let parsed = document::parse_if_message(&line[start..])?;
        if let Some(message) = parsed.filter(|value| is_message(value) || is_message(&value[0])) {
            return Ok(Some(message));
        }
    }
    Ok(None)
}

/// Keeps the end of the server's log, in whole lines so that no secret in it is cut in half.
async fn keep_tail(mut errors: ChildStderr, log: Arc<Mutex<Vec<u8>>>) {
    let mut chunk = [0; 4096];
    while let Ok(read @ 1..) = errors.read(&mut chunk).await {
        let Ok(mut log) = log.lock() else { return };
        log.extend_from_slice(&chunk[..read]);
        if let Some(excess) = log.len().checked_sub(KEPT_LOG_BYTES) {
            let line_end = log[excess..].iter().position(|byte| *byte == b'\n');
            let cut = line_end.map_or(log.len(), |end| excess + end);
            log.drain(..cut);
        }
    }
}

fn unstartable(launch: &Launch, error: &std::io::Error) -> Error {
    if launch.folder.as_ref().is_some_and(|folder| !folder.is_dir()) {
        return Error::input("cannot be started: its working folder does not exist");
    }
    match error.kind() {
        std::io::ErrorKind::NotFound => Error::input("cannot be started: no such program")
            .fix("check that it is installed, and give each argument as a word of its own"),
        kind => Error::input(format!("cannot be started: {kind}"))
            .fix("check that it is executable, or start it through its interpreter"),
    }
}

impl Stopped {
    pub fn explain(&self, failure: Failure, secrets: &Secrets) -> Error {
        let closed = match self.status {
            Some(status) => format!("the server exited ({status})"),
            None => "the server closed its output".into(),
        };
        let mut error = failure.into_error(&closed, secrets);
        let log = secrets.scrub(&self.log);
        let lines: Vec<_> = log.lines().filter(|line| is_informative(line)).collect();
        if !lines.is_empty() {
            error.cause += "\nthe end of its log:";
        }
        for line in &lines[lines.len().saturating_sub(SHOWN_LOG_LINES)..] {
            error.cause += &format!("\n| {}", crate::base::text::clip(line, 200));
        }
        error
    }
}

/// Stack frames would push the line that says what went wrong out of view.
fn is_informative(line: &str) -> bool {
    let line = line.trim();
    line.contains(char::is_alphanumeric) && !line.starts_with("at ") && !line.starts_with("File \"")
}
