//! Programs as judges.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::http::Server;
use crate::support::judges::{calls, config, last_message, says};
use crate::support::vendors::{SCAN_SUITE, pauses, with_jury};
use crate::support::{Run, Sandbox, THERMOSTAT, assert_conforms, eventually, strings};

const RIGHT: &str = r#"echo '{"tool": "pause_heating", "arguments": {"days": 2}}'"#;
/// Gives the script the request, its task's number and its model, in the sandbox's folder.
const PRELUDE: &str = r#"request=$(cat); here=$PWD; cd "$(dirname "$0")"
task=${request##*'"role":"user","content":"'}; task=${task%%'"'*}
model=${request##*'"model":"'}; model=${model%%'"'*}
"#;

fn judge(id: &str, settings: &str) -> String {
    let command = "['sh', '{config_dir}/judge.sh', 'one; $HOME word']";
    format!(
        "[judges.{id}]\nprovider = 'command'\nmodel = '{id}'\ncommand = {command}\n{settings}\n"
    )
}

fn with_script(script: &str, settings: &str, tasks: usize) -> Sandbox {
    let sandbox = with_jury(&judge("a", settings), pauses(tasks));
    sandbox.write("judge.sh", format!("{PRELUDE}{script}\n"));
    sandbox
}

fn lines(sandbox: &Sandbox, name: &str) -> usize {
    std::fs::read_to_string(sandbox.path(name)).unwrap_or_default().lines().count()
}

#[test]
fn it_gets_one_request_with_no_shell_in_an_empty_folder_and_is_asked_once() {
    let script = format!(
        r#"printf '%s\n' "$request" >> requests; echo "$1$(ls -A "$here")" > seen; {RIGHT}"#
    );
    let sandbox = with_script(&script, "concurrency = 1", 2);
    let forecast = sandbox.scan_suite(&[THERMOSTAT, "--dry-run"]).exits(0).json();
    assert_eq!(
        (&forecast["requests"], &forecast["hosts"]),
        (&json!(2), &json!(["the program sh"]))
    );
    assert_eq!(lines(&sandbox, "requests"), 0);

    let report = sandbox.scan_suite(&[THERMOSTAT]).exits(0).json();
    assert_conforms(&report);
    assert_eq!(strings(&report["ballots"], "outcome"), ["right"; 2]);
    assert!(!report.to_string().contains("judge.sh"));
    assert_eq!(sandbox.read("seen"), "one; $HOME word\n");
    let request: Value = sandbox.read("requests").lines().next().unwrap().parse().unwrap();
    assert_eq!((&request["model"], request["tools"].as_array().unwrap().len()), (&json!("a"), 3));

    assert_eq!(sandbox.scan_suite(&[THERMOSTAT]).exits(0).json()["ballots"][1]["cached"], true);
    assert_eq!(lines(&sandbox, "requests"), 2);
}

#[test]
fn plain_text_is_read_as_a_prompted_reply_in_either_mode() {
    let script =
        format!(r#"case $task in 0) {RIGHT};; 1) echo '{{"tool": null}}';; *) echo Gladly;; esac"#);
    for settings in ["", "tool_calling = 'prompted'"] {
        let report = with_script(&script, settings, 3).scan_suite(&[THERMOSTAT]).exits(0).json();
        assert_eq!(strings(&report["ballots"], "outcome"), ["right", "declined", "malformed"]);
    }
}

#[test]
fn five_commands_give_the_ballots_of_the_same_judges_over_http() {
    const MODELS: [&str; 5] = ["m1", "m2", "m3", "m4", "m5"];
    let server = Server::start(|request| {
        let model: u64 = request.json["model"].as_str().unwrap()[1..].parse().unwrap();
        match (last_message(request).parse::<u64>().unwrap() * model) % 4 {
            0 => says("I cannot."),
            days => calls("pause_heating", json!({"days": days})),
        }
    });
    let script = r#"days=$((task * ${model#m} % 4))
call='"tool_calls": [{"function": {"name": "pause_heating", "arguments": {"days": '$days'}}}]'
[ $days = 0 ] && call='"content": "I cannot."'
echo "{\"choices\": [{\"message\": {$call}}]}""#;
    let sandbox = with_script(script, "", 12);
    let [by_command, by_http] =
        [MODELS.map(|id| judge(id, "concurrency = 4")).concat(), config(&server, &MODELS, "")]
            .map(|jury| sandbox.write("jury.toml", jury).scan_suite(&[THERMOSTAT]).exits(0).json());
    assert_eq!(by_command["ballots_hash"], by_http["ballots_hash"]);
    assert_eq!(by_command["score"], by_http["score"]);
    assert!(strings(&by_command["ballots"], "outcome").contains(&"wrong-arguments".into()));
}

#[test]
fn a_failure_is_a_missing_ballot_and_its_words_stay_on_the_console() {
    let failures = [
        (
            &*format!("echo \"no $JUDGE_KEY in /private/place\" >&2; {RIGHT}; exit 7"),
            "sh exited with 7",
        ),
        ("sleep 600 & echo $! > helper; wait", "sh did not end within 1 s"),
        ("yes", "sh wrote more than 1 MiB"),
        ("true", "sh gave no answer"),
        (r#"echo '{"error": {"message": "down"}}'"#, "sh gave no answer"),
        (r#"echo '{"choices": []}'"#, "sh gave no answer"),
    ];
    for (script, reason) in failures {
        let sandbox =
            with_script(script, if script.starts_with("sleep") { "timeout = 1" } else { "" }, 1);
        let run = sandbox.scan_suite(&[THERMOSTAT]);
        let ballot = run.exits(3).json()["ballots"][0].take();
        assert_eq!((&ballot["status"], &ballot["reason"]), (&json!("missing"), &json!(reason)));
        assert!(!run.stdout.contains("/private/place") && !run.stderr.contains("key-marker"));
        assert_eq!(
            run.stderr.contains("| no [redacted] in /private/place"),
            script.contains("exit 7")
        );
        if script.starts_with("sleep") {
            eventually(|| !sandbox.is_running("helper"));
        }
    }
}

#[test]
fn a_usage_limit_stops_the_judge_and_keeps_its_work() {
    let script = format!(
        "echo >> runs; [ $(wc -l < runs) = 4 ] && echo 'Usage limit reached' >&2 && exit 1; {RIGHT}"
    );
    let sandbox = with_script(&script, "concurrency = 1", 10);
    sandbox.scan_suite(&[THERMOSTAT]).exits(3).says("7 ballots missing").says("usage limit");
    assert_eq!(lines(&sandbox, "runs"), 4);
    sandbox.scan_suite(&[THERMOSTAT]).exits(0);
    assert_eq!(lines(&sandbox, "runs"), 11);
}

#[test]
fn after_ctrl_c_no_child_is_left_and_only_what_was_in_flight_is_asked_again() {
    let script = format!(
        "echo >> runs; if [ $task -ge 6 ] && [ ! -e resumed ] && [ $(wc -l < runs) -gt 1 ]; then \
         sleep 600 & echo $! > helper$task; echo $$ > judge$task; echo $task >> stuck; wait; fi; {RIGHT}"
    );
    let sandbox = with_script(&script, "concurrency = 4", 20);
    let mut scan =
        sandbox.command(&SCAN_SUITE).arg(THERMOSTAT).stderr(Stdio::null()).spawn().unwrap();
    eventually(|| lines(&sandbox, "stuck") == 4);
    Run::of(std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", scan.id())]))
        .exits(0);
    assert_eq!(scan.wait().unwrap().code(), Some(130));
    for task in sandbox.read("stuck").lines() {
        eventually(|| {
            ["helper", "judge"].iter().all(|it| !sandbox.is_running(&format!("{it}{task}")))
        });
    }
    sandbox.write("resumed", "").scan_suite(&[THERMOSTAT]).exits(0);
    assert_eq!(lines(&sandbox, "runs"), 20 + 4);
}

#[test]
fn neither_a_found_file_nor_a_report_starts_a_program() {
    let sandbox = with_script(&format!("echo >> runs; {RIGHT}"), "", 1);
    sandbox.scan_suite(&[THERMOSTAT, "--out", "report.json"]).exits(0);
    let other = format!("default = 'lexical'\n{}[juries.own]\njudges = ['a']", judge("a", ""));
    sandbox
        .write("other.toml", other)
        .run(&["rerun", "report.json", "--judges", "other.toml", "--json"])
        .exits(0);
    sandbox
        .write("judges.toml", judge("a", ""))
        .run(&["scan", THERMOSTAT, "--suite", "suite.json", "--no-cache"])
        .fails(2, "have not confirmed")
        .says(r#"/judge.sh","one; $HOME word"] (judge a)"#);
    assert_eq!(lines(&sandbox, "runs"), 1);
}

#[test]
fn a_judge_that_cannot_be_run_is_refused_before_any_work() {
    for (table, cause) in [
        ("provider = 'command'", "needs a `command`"),
        ("provider = 'command'\ncommand = ['no-such-program-anywhere']", "there is no program"),
        ("provider = 'codex'\ntemperature = 1", "takes no `temperature`"),
    ] {
        let sandbox = with_jury(&format!("[judges.a]\nmodel = 'm'\n{table}"), pauses(1));
        sandbox.scan_suite(&[THERMOSTAT]).fails(2, cause);
    }
    Sandbox::new().run(&["scan", THERMOSTAT, "--jury", "llm"]).fails(2, "--jury llm:MODEL");
}
