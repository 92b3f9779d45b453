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

#[test]
fn with_json_an_error_is_json_too() {
    let sandbox = Sandbox::new();
    for (arguments, said) in
        [(["lint", "gone.json", "--json"], "gone.json"), (["lint", "--jsno", "--json"], "--jsno")]
    {
        let run = sandbox.run(&arguments);
        let error: serde_json::Value = serde_json::from_str(&run.exits(2).stderr).unwrap();
        assert_eq!(
            (&*run.stdout, error["kind"].as_str(), error["exit_code"].as_u64()),
            ("", Some("bad-input"), Some(2))
        );
        assert!(error["message"].as_str().unwrap().contains(said), "{error}");
    }
    assert!(sandbox.run(&["lint", "gone.json", "--", "x", "--json"]).stderr.starts_with("error: "));
}

#[test]
fn colour_can_be_forced_and_refused() {
    let is_coloured = |sandbox: Sandbox, when| {
        sandbox.run(&["lint", "gone.json", "--color", when]).stderr.contains('\x1b')
    };
    assert!(is_coloured(Sandbox::new(), "always") && !is_coloured(Sandbox::new(), "auto"));
    assert!(!is_coloured(Sandbox::new().with_variable("CLICOLOR_FORCE", "1"), "never"));
}

#[test]
fn verbose_traces_each_request_and_no_secret() {
    let server = crate::support::http::Server::start(|request| {
        crate::support::mcp::answer(request, "Gives the time.")
    });
    let url = format!("{}/hunter2hunter2/mcp?key=hunter2", server.url);
    let arguments = ["surface", &url, "--header", "Authorization: Bearer hunter2hunter2"];
    assert!(!Sandbox::new().run(&arguments).exits(0).stderr.contains("trace"));
    let run = Sandbox::new().with_variable("TOOLJURY_VERBOSE", "1").run(&arguments);
    run.exits(0).says("trace: MCP tools/list").says("trace: POST 127.0.0.1:");
    assert!(!run.stderr.contains("hunter2"), "{}", run.stderr);
}

#[test]
fn the_schema_that_is_printed_is_the_published_one() {
    let published = std::fs::read_to_string(crate::support::repository(
        "schema/agent-tool-report.v1.schema.json",
    ));
    assert!(Sandbox::new().run(&["schema"]).exits(0).stdout == published.unwrap());
    Sandbox::new().run(&["schema", "report"]).fails(2, "agent-probe-report");
}
