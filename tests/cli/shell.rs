//! Behaving well in a shell.

use std::process::Stdio;

use crate::support::{LIBRARY, Run, Sandbox, repository};

#[test]
fn completions_and_manual_pages_know_the_commands() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        assert!(
            sandbox.run(&["completions", shell]).exits(0).stdout.contains("fail-on-regression"),
            "{shell}"
        );
    }
    assert!(sandbox.run(&["man"]).exits(0).stdout.contains(".TH tooljury 1"));
    sandbox.run(&["man", "--out-dir", "man1"]).exits(0);
    assert!(sandbox.read("man1/tooljury-scan.1").contains(r"\-\-baseline"));
}

#[test]
fn a_closed_pipe_is_a_clean_end() {
    let report = repository("results/library.embedded.json");
    for arguments in [
        &["render", report.to_str().unwrap()][..],
        &["completions", "zsh"],
        &["man"],
        &["explain"],
        &["--help"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(Sandbox::new().command(arguments).stdout(Stdio::from(writer)));
        assert_eq!(run.exits(0).stderr, "", "{arguments:?}");
    }
}

#[test]
fn no_color_wins_over_a_forced_colour_and_quiet_leaves_only_the_result() {
    let sandbox = Sandbox::new().with_variable("CLICOLOR_FORCE", "1");
    assert!(
        Run::of(sandbox.command(&["lint", LIBRARY]).env_remove("NO_COLOR"))
            .stdout
            .contains('\u{1b}')
    );
    let run = sandbox.run(&["lint", LIBRARY, "--quiet"]);
    assert!(
        run.stderr.is_empty()
            && !run.stdout.contains('\u{1b}')
            && run.stdout.contains("name-vague")
    );
}

#[test]
fn the_pre_commit_hook_lints_each_file_alone() {
    let hook = std::fs::read_to_string(repository(".pre-commit-hooks.yaml")).unwrap();
    let entry = hook.lines().find_map(|line| line.strip_prefix("  entry: tooljury ")).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("bad.json", r#"[{"name": "find_book", "inputSchema": {"type": "object"}}]"#);
    let run = |files: [&str; 2]| {
        sandbox.run(&Vec::from_iter(entry.split(' ').chain(["--fail-on", "error"]).chain(files)))
    };
    assert!(!run([LIBRARY, LIBRARY]).exits(0).stdout.contains("name-collision"));
    assert!(run(["bad.json", LIBRARY]).exits(1).stdout.contains("bad.json:1"));
}
