//! What release 1e58804 wrote, read and accepted, put to today's code.
//!
//! The expected values are the ones that the release itself gave.

mod cache;
mod command_line;
mod inputs;
mod pacts;
mod reports;
mod scans;
mod signatures;

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, repository};

const SAMPLES: &str = "tests/released/1e58804";

/// A copy of the samples, since some commands write to them.
fn samples() -> Sandbox {
    let sandbox = Sandbox::new().with_variable("JUDGE_KEY", "unused");
    copy_folder(&repository(SAMPLES), &sandbox.path(""));
    sandbox
}

fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (source, target) = (entry.path(), to.join(entry.file_name()));
        if source.is_dir() {
            copy_folder(&source, &target);
        } else {
            std::fs::copy(source, target).unwrap();
        }
    }
}

fn run(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.run(&Vec::from_iter(line.split_whitespace()))
}

#[track_caller]
fn json_of(sandbox: &Sandbox, line: &str) -> Value {
    run(sandbox, &format!("{line} --json")).exits(0).json()
}

#[track_caller]
fn assert_prints(sandbox: &Sandbox, line: &str, words: &str) {
    let run = run(sandbox, line);
    assert!(run.exits(0).stdout.contains(words), "`{line}` lacks `{words}`:\n{}", run.stdout);
}

/// Two scans that agree in this put the same tasks to the same jury, and got the same answers.
#[track_caller]
fn assert_same_scan(new: &Value, old: &Value) {
    let places =
        ["/surface/hash", "/suite/hash", "/jury/fingerprint", "/ballots_hash", "/score/value"];
    for place in places {
        let [new, old] = [new, old].map(|report| json!({place: report.pointer(place).unwrap()}));
        assert_eq!(new, old);
    }
}
