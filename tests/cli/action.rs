//! The GitHub Action's scripts, as a runner would start them.

use std::path::Path;
use std::process::Command;

use crate::support::{LIBRARY, Run, Sandbox, binary, repository};

fn step(sandbox: &Sandbox, script: &str, inputs: &[(&str, &str)]) -> Run {
    let folder = Path::new(binary()).parent().unwrap();
    let mut command = Command::new(repository("action").join(script));
    command
        .current_dir(sandbox.path(""))
        .env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
    sandbox.write("summary", "").write("outputs", "");
    command.envs(
        [("GITHUB_STEP_SUMMARY", "summary"), ("GITHUB_OUTPUT", "outputs")]
            .map(|(name, file)| (name, sandbox.path(file))),
    );
    Run::of(command.envs(inputs.iter().map(|(name, value)| (format!("INPUT_{name}"), value))))
}

#[test]
#[ignore = "needs bash, git and jq"]
fn the_action_fails_a_collapse_that_the_suite_is_too_small_to_confirm() {
    let gate = crate::gates::Gate::new(10);
    let inputs = [("SOURCE", "api.json"), ("JUDGES", "jury.toml"), ("SUITE", "suite.json")];
    let with_baseline = [&inputs[..], &[("BASELINE", "main.json")]].concat();
    gate.scan("--suite suite.json -o main.json").exits(0);
    step(&gate.sandbox, "scan.sh", &with_baseline).exits(0);
    gate.set_missed(crate::gates::FIVE_FLIPS);
    step(&gate.sandbox, "scan.sh", &with_baseline).exits(1).says("--max-drop 10");
}

#[test]
#[ignore = "needs bash, git and jq"]
fn the_action_scans_renders_and_then_fails_with_the_gate() {
    let sandbox = Sandbox::new();
    sandbox.write("my tools.json", std::fs::read_to_string(LIBRARY).unwrap());
    let inputs = [
        ("SOURCE", "my tools.json\n"),
        ("JURY", "lexical"),
        ("ARGS", "--exclude '$(touch ran)' --seed 3"),
    ];
    step(&sandbox, "scan.sh", &[&inputs[..], &[("FAIL_UNDER", "99")]].concat())
        .exits(1)
        .says("below --fail-under");
    let score = &sandbox.json("tooljury-report/report.json")["score"];
    assert!(sandbox.read("outputs").contains(&format!(
        "score={}\ngrade={}\n",
        score["value"],
        score["grade"].as_str().unwrap()
    )));
    assert!(sandbox.read("summary").contains("### Fix first") && !sandbox.path("ran").exists());
    assert_eq!(sandbox.json("tooljury-report/report.sarif")["version"], "2.1.0");

    step(
        &sandbox,
        "scan.sh",
        &[&inputs[..], &[("BASELINE", "tooljury-report/report.json")]].concat(),
    )
    .exits(0);
    assert!(sandbox.read("summary").contains("No real change"));
    step(&sandbox, "scan.sh", &[("COMMAND", "tooljury serve --root '.'"), ("JURY", "lexical")])
        .exits(0)
        .says("Read 4 tools");
    step(&sandbox, "scan.sh", &[("SOURCE", "missing.json")]).exits(2);
    assert_eq!(sandbox.read("outputs"), "");
    step(&sandbox, "identify.sh", &[]).exits(0);
    assert_eq!(Vec::from_iter(sandbox.read("outputs").lines().map(str::len)), [47, 47]);
}
