//! Asking a program for its help: in an empty folder and home, with closed input, a bare environment, and bounded time and output.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use process_wrap::tokio::CommandWrap;

use crate::base::{About, Error, Result, files, text, trace};
use crate::transport::process::Run;

/// What a launcher needs to find the program that it stands for.
const KEPT_VARIABLES: [&str; 10] = [
    "PATH",
    "PATHEXT",
    "SystemRoot",
    "RUSTUP_HOME",
    "RUSTUP_TOOLCHAIN",
    "PYENV_ROOT",
    "PYENV_VERSION",
    "ASDF_DATA_DIR",
    "MISE_DATA_DIR",
    "JAVA_HOME",
];
const SET_VARIABLES: [(&str, &str); 7] = [
    ("NO_COLOR", "1"),
    ("TERM", "dumb"),
    ("LANG", "C.UTF-8"),
    ("PAGER", "cat"),
    ("COLUMNS", "100"),
    ("RUSTUP_AUTO_INSTALL", "0"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
];

pub struct Program {
    path: PathBuf,
    /// Its file's name, which is all that a report says of where it is.
    pub name: String,
    timeout: Duration,
}

impl Program {
    /// By its path or, if it has no folder in it, on `PATH`.
    pub fn find(named: &Path, timeout: Duration) -> Result<Self> {
        let unfound = |_| match named {
            _ if named.is_dir() => {
                Error::input("is a folder, and no source is read").fix("name the built program")
            }
            _ if named.is_file() => Error::input("is not a program that can be run")
                .fix("make it executable, and write ./ before its name"),
            _ => Error::input("no such program").fix("check its name, and PATH"),
        };
        let path = which::which(named).map_err(unfound).about(named.display())?;
        let name = text::inert(&path.file_name().unwrap_or_default().to_string_lossy())
            .trim_end_matches(".exe")
            .to_owned();
        Ok(Self { path: std::path::absolute(&path).unwrap_or(path), name, timeout })
    }

    pub async fn run(&self, arguments: &[&str]) -> Result<Run> {
        self.run_into(arguments, Stdio::piped()).await
    }

    /// As when `head` has seen enough.
    pub async fn run_into_closed_pipe(&self, arguments: &[&str]) -> Result<Run> {
        let (_, writer) = std::io::pipe().map_err(|error| self.unstartable(&error))?;
        self.run_into(arguments, writer.into()).await
    }

    async fn run_into(&self, arguments: &[&str], stdout: Stdio) -> Result<Run> {
        let folder = tempfile::Builder::new().prefix("tooljury-").tempdir();
        let folder = folder.map_err(|error| self.unstartable(&error))?;
        let [work, home, temporary] = ["work", "home", "tmp"].map(|name| folder.path().join(name));
        for inner in [&work, &home, &temporary] {
            std::fs::create_dir(inner).map_err(|error| self.unstartable(&error))?;
        }
        let command = CommandWrap::with_new(&self.path, |command| {
            command.args(arguments).current_dir(&work);
            command.stdin(Stdio::null()).stdout(stdout).stderr(Stdio::piped());
            command.env_clear().envs(kept_variables()).envs(SET_VARIABLES);
            command.env("HOME", &home).env("USERPROFILE", &home);
            command.env("TMPDIR", &temporary).env("TEMP", &temporary);
        });
        let started = Instant::now();
        let run =
            Run::of(command, b"", self.timeout).await.map_err(|error| self.unstartable(&error))?;
        trace::timed(started, || format!("`{} {}` {}", self.name, arguments.join(" "), run.ending));
        // Help may name the folders that it was run in, and those differ from run to run.
        let shown = |text: &str| {
            text.replace(&*home.to_string_lossy(), "~")
                .replace(&*work.to_string_lossy(), ".")
                .replace(&*temporary.to_string_lossy(), "$TMPDIR")
                .replace(&*self.path.to_string_lossy(), &self.name)
        };
        Ok(Run { stdout: shown(&run.stdout), stderr: shown(&run.stderr), ..run })
    }

    fn unstartable(&self, error: &std::io::Error) -> Error {
        Error::input(format!("cannot be started: {error}"))
            .about(&self.name)
            .fix("check that it runs on this machine")
    }
}

fn kept_variables() -> impl Iterator<Item = (&'static str, PathBuf)> {
    // rustup's launchers look for their toolchains in the home folder.
    let rustup =
        std::env::home_dir().map(|home| home.join(".rustup")).filter(|folder| folder.is_dir());
    let given =
        KEPT_VARIABLES.into_iter().filter_map(|name| Some((name, files::path_from_env(name)?)));
    rustup.map(|folder| ("RUSTUP_HOME", folder)).into_iter().chain(given)
}
