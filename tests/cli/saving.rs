//! No command loses what was typed or paid for, and what it saves says what it is.

use serde_json::{Value, json};

use crate::support::stdio::{page, script};
use crate::support::vendors::{judge, pause, pauses, strict, with_jury};
use crate::support::{LIBRARY, Sandbox, THERMOSTAT, repository};

#[test]
fn the_extension_of_out_decides_the_format_and_the_report_is_kept_beside_it() {
    let sandbox = Sandbox::new();
    sandbox.write("r.json", "mine").run(&["scan", LIBRARY, "--out", "r.html"]).exits(0);
    assert!(sandbox.read("r.html").starts_with("<!") && sandbox.read("r.json") == "mine");
    sandbox.run(&["verify", "r-2.json"]).exits(0);
}

#[test]
fn no_input_is_written_over() {
    let sandbox = with_jury("default = 'lexical'", pauses(1));
    sandbox.write("judges.toml", "default = 'lexical'").write("a.env", "A=1");
    for out in ["suite.json", "jury.toml", "judges.toml", "a.env"] {
        sandbox
            .scan_suite(&[THERMOSTAT, "--env-file", "a.env", "--out", out])
            .fails(2, "is also an input");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_saved_is_printed() {
    let run = Sandbox::new().run(&["scan", LIBRARY, "--out", "/dev/full"]);
    assert_eq!(run.exits(2).says("standard output").json()["kind"], "agent-tool-report");
}

#[test]
fn a_report_that_verify_could_not_read_is_refused_before_any_request() {
    let server = strict(pause);
    let sandbox = with_jury(&judge("j", &server, "provider = 'vllm'"), pauses(3_000));
    sandbox
        .scan_suite(&[THERMOSTAT, "--repeats", "100"])
        .fails(2, "300000 ballots would be too large");
    assert!(server.requests().is_empty());
}

#[test]
fn a_password_that_is_a_word_of_a_tools_name_is_refused() {
    let sandbox = Sandbox::new().with_variable("DB_PASSWORD", "vineyard");
    sandbox.write("s.sh", script("", &[("tools/list", &page(&["list_vineyard"], Value::Null))]));
    let run = sandbox.run(&["surface", "--", "sh", "s.sh"]);
    assert!(!run.fails(2, "the variable DB_PASSWORD is a credential").stderr.contains("vineyard"));
}

#[test]
fn every_rendering_carries_the_doubt_about_its_report() {
    let sandbox = Sandbox::new();
    let sound: Value = std::fs::read_to_string(repository("results/library.embedded.json"))
        .unwrap()
        .parse()
        .unwrap();
    let (mut forged, mut foreign) = (sound.clone(), sound);
    forged["score"]["value"] = json!(99);
    foreign["rubric"]["ruleset"] = json!("other");
    foreign.as_object_mut().unwrap().remove("circumstances_hash");
    for (report, warning) in
        [(forged, "Do not rely on this report"), (foreign, "findings unchecked")]
    {
        sandbox.write("r.json", report);
        for format in ["html", "markdown", "sarif", "junit", "csv", "text"] {
            assert!(
                sandbox.run(&["render", "r.json", "--format", format]).stdout.contains(warning),
                "{format}"
            );
        }
    }
    let ranking = sandbox.run(&["rank", "r.json", "--json"]).json();
    assert!(
        ranking["unranked"][0]["reason"].as_str().unwrap().contains("findings and a score of 95.0")
    );
}

#[test]
fn a_named_file_of_judges_sits_in_a_rerun_and_a_study_counts_each_judge_once() {
    let server = strict(pause);
    let sandbox = with_jury(&judge("j", &server, "provider = 'vllm'"), pauses(3));
    sandbox
        .run(&["scan", THERMOSTAT, "--suite", "suite.json", "--jury", "lexical", "--out", "a.json"])
        .exits(0);
    let again = sandbox
        .run(&["rerun", "a.json", "--judges", "jury.toml", "--json", "--out", "b.json"])
        .json();
    assert_eq!(again["jury"]["judges"][0]["id"], "j");
    let study = sandbox.run(&["study", "a.json", "b.json", "b.json", "--json"]).json();
    assert_eq!(study["cases"][0]["summary"]["judges"], 3);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_a_command_that_is_blocked() {
    use std::io::Write;
    let sandbox = Sandbox::new();
    let mut child =
        sandbox.command(&["verify", "-"]).stdin(std::process::Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    // More than a pipe holds, so the command is reading by now.
    input.write_all(&vec![b' '; 2 << 20]).unwrap();
    std::process::Command::new("sh")
        .args(["-c", &format!("kill {}", child.id())])
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
