//! A server in another language, which prints its URL once it listens.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::{Sandbox, repository};

pub struct Running {
    process: Child,
    pub url: String,
}

impl Running {
    /// It runs in the sandbox's folder.
    pub fn start(sandbox: &Sandbox, command: &[String]) -> Self {
        let mut process = Command::new(&command[0])
            .args(&command[1..])
            .current_dir(sandbox.path(""))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next();
        Self { process, url: url.expect("the server starts").unwrap() }
    }

    pub fn python(sandbox: &Sandbox, script: &str) -> Self {
        Self::start(sandbox, &["python".into(), repository(script).display().to_string()])
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
