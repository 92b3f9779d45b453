//! Running tooljury in a folder and a home of its own.

pub mod author;
pub mod bench;
pub mod gallery;
pub mod http;
pub mod judges;
pub mod mcp;
pub mod running;
pub mod shop;
#[cfg(unix)]
pub mod stdio;
pub mod vendors;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

pub const LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tasks/library/tools.json");
pub const REQUESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tasks/library/requests.yaml");
pub const THERMOSTAT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tasks/thermostat/tools.json");

/// TOOLJURY_TEST_BINARY names a release build, for the tests that would be slow without one.
pub fn binary() -> &'static str {
    static NAMED: LazyLock<Option<String>> =
        LazyLock::new(|| std::env::var("TOOLJURY_TEST_BINARY").ok());
    NAMED.as_deref().unwrap_or(env!("CARGO_BIN_EXE_tooljury"))
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn published_reports() -> Vec<String> {
    let files = std::fs::read_dir(repository("results"))
        .unwrap()
        .map(|entry| entry.unwrap().path().display().to_string());
    let mut reports = Vec::from_iter(files.filter(|path| path.ends_with(".json")));
    reports.sort();
    assert!(reports.len() > 1);
    reports
}

pub struct Sandbox {
    folder: tempfile::TempDir,
    variables: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), variables: Vec::new() }
    }

    pub fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl ToString) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content.to_string()).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(binary());
        command.args(arguments).current_dir(self.folder.path()).stdin(Stdio::null());
        command
            .env("XDG_CONFIG_HOME", self.path("home/config"))
            .env("APPDATA", self.path("home/config"));
        command.env("TOOLJURY_CACHE_DIR", self.path("home/cache")).env("NO_COLOR", "1");
        // No test may find a real key, and so reach a real provider.
        let is_key = |name: &String| name.ends_with("_API_KEY") || name.starts_with("AWS_BEARER");
        for name in std::env::vars().map(|(name, _)| name).filter(is_key) {
            command.env_remove(name);
        }
        command.envs(self.variables.iter().cloned());
        command
    }

    /// Everything that is on disk in the sandbox but the files named, as one text.
    pub fn contents_besides(&self, inputs: &[&str]) -> String {
        let mut pending = vec![self.path("")];
        let mut contents = String::new();
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else if !inputs.iter().any(|input| path.ends_with(input)) {
                contents += &String::from_utf8_lossy(&std::fs::read(path).unwrap());
            }
        }
        contents
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.stderr.contains(words), "expected `{words}` in:\n{}", self.stderr);
        self
    }

    /// An error: its exit code and its cause, and no result.
    #[track_caller]
    pub fn fails(&self, code: i32, cause: &str) -> &Self {
        assert_eq!(self.exits(code).says(cause).stdout, "");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}", self.stderr))
    }

    /// The names that `surface` printed.
    #[track_caller]
    pub fn tool_names(&self) -> Vec<String> {
        strings(&self.exits(0).json()["tools"], "name")
    }
}

/// One field of each item of an array.
#[track_caller]
pub fn strings(items: &Value, field: &str) -> Vec<String> {
    items
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].as_str().unwrap_or("null").into())
        .collect()
}

#[track_caller]
pub fn assert_conforms(report: &Value) {
    let file = repository(&format!("schema/{}.v1.schema.json", report["kind"].as_str().unwrap()));
    jsonschema::validate(&serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap(), report)
        .unwrap();
}

/// Waits for something that another process is about to do.
#[track_caller]
pub fn eventually(mut has_happened: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if has_happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never happened");
}
