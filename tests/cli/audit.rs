//! `audit` and `surface --cli`, on scripts.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, binary, repository};

fn script(body: &str) -> Sandbox {
    let sandbox = Sandbox::new().with_variable("PRIVATE_TOKEN", "hunter2");
    // A shell writes it: a file that this process had open could still be busy in another test's child.
    let text = format!("#!/bin/sh\nLOG={}\n{body}\n", sandbox.path("log").display());
    Run::of(
        Command::new("sh")
            .args(["-c", "printf %s \"$0\" > \"$1\"", &text])
            .arg(sandbox.path("shelf")),
    )
    .exits(0);
    std::fs::set_permissions(sandbox.path("shelf"), PermissionsExt::from_mode(0o755)).unwrap();
    sandbox
}

/// cobra's style, with a page for `lend` alone.
fn shelf() -> Sandbox {
    let page =
        |style: &str| repository(&format!("tests/fixtures/help/{style}.txt")).display().to_string();
    script(&format!(
        r#"echo "$* $PRIVATE_TOKEN$(ls -A . "$HOME" | grep -v -e : -e '^$')$(cat)" >> $LOG
        case "$1" in
          --help|-h) cat {};;
          --version) echo "shelf 1.2.3 from $LOG";;
          lend) cat {};;
          *) echo "unknown; try --help" >&2; exit 2;;
        esac"#,
        page("cobra"),
        page("clap")
    ))
}

fn audit(sandbox: &Sandbox, more: &[&str]) -> Value {
    sandbox.run(&[&["audit", "shelf", "--json"], more].concat()).exits(0).json()
}

fn status<'a>(card: &'a Value, id: &str) -> &'a str {
    card["results"].as_array().unwrap().iter().find(|row| row["id"] == id).unwrap()["status"]
        .as_str()
        .unwrap()
}

#[test]
fn a_program_is_asked_only_for_help_and_told_nothing() {
    let sandbox = shelf();
    let card = audit(&sandbox, &[]);
    assert_eq!(
        sandbox.read("log"),
        "--help \n--tooljury-no-such-flag \n--version \n--help \n-h \n"
    );
    assert_eq!(card["tool"], json!({"name": "shelf", "binary": "shelf", "version": "1.2.3"}));
    assert_eq!(card["target"], json!({"kind": "binary", "path": "shelf", "command": null}));
    assert!(!card.to_string().contains(sandbox.path("").to_str().unwrap()));
    assert!(
        card["anc"]["version"].as_str().unwrap().starts_with("tooljury ")
            && card["badge"]["badge_url"].is_null()
    );
    assert_eq!(
        card["coverage_summary"],
        json!({"must": {"total": 28, "verified": 19}, "should": {"total": 22, "verified": 14}, "may": {"total": 10, "verified": 10}})
    );

    let rows = [
        "p2-must-output-flag",
        "p2-must-schema-print",
        "p3-must-subcommand-examples",
        "p3-must-version",
        "p3-should-version-short",
        "p8-must-bundle-install",
    ];
    assert_eq!(rows.map(|id| status(&card, id)), ["skip", "skip", "skip", "pass", "skip", "n_a"]);
    let deeper = audit(&sandbox, &["--subcommands"]);
    assert_eq!(
        rows.map(|id| status(&deeper, id)),
        ["opt_out", "n_a", "pass", "pass", "skip", "n_a"]
    );
    let [pass, warn, fail] =
        ["pass", "warn", "fail"].map(|status| deeper["summary"][status].as_f64().unwrap());
    assert_eq!(deeper["badge"]["score_pct"], (100.0 * pass / (pass + warn + fail)).round() as u64);
    sandbox.run(&["audit", "shelf", "--fail-under", "80"]).exits(1);
}

#[test]
fn a_profile_or_a_principle_narrows_the_audit() {
    let sandbox = shelf();
    assert_eq!(audit(&sandbox, &[])["audience"], "agent-optimized");
    let utility = audit(&sandbox, &["--audit-profile", "posix-utility"]);
    assert_eq!(
        (
            status(&utility, "p1-must-no-interactive"),
            &utility["audience"],
            &utility["audience_reason"]
        ),
        ("skip", &Value::Null, &json!("suppressed"))
    );
    assert_eq!(utility["coverage_summary"]["must"]["verified"], 18);
    let errors = audit(&sandbox, &["--principle", "P4"]);
    assert_eq!(
        (&errors["summary"]["total"], &errors["audience_reason"], &errors["badge"]["eligible"]),
        (&json!(3), &json!("insufficient_signal"), &json!(true))
    );
    sandbox.run(&["audit", "--command", "tooljury-no-such-program"]).fails(2, "no such program");
    sandbox.run(&["audit", "."]).fails(2, "is a folder");
}

#[test]
fn a_program_that_hangs_prompts_floods_or_forks_gets_a_scorecard_and_leaves_nothing() {
    let daemon = if cfg!(target_os = "linux") {
        "setsid sh -c \"echo \\$\\$ >> $LOG; exec sleep 600\" & sleep 0.2"
    } else {
        ":"
    };
    let cases = [
        ("trap '' TERM; exec sleep 600", "p1-must-no-interactive", "warn"),
        (
            "printf 'Go on? [y/N] '; read answer < /dev/tty || read answer",
            "p1-must-no-interactive",
            "warn",
        ),
        ("exec yes", "p7-must-quiet", "error"),
        (
            &format!("sleep 600 & echo $! >> $LOG; {daemon}; echo usage: shelf"),
            "p4-must-exit-code-mapping",
            "fail",
        ),
    ];
    for (body, row, expected) in cases {
        let sandbox = script(&format!("echo $$ >> $LOG\n{body}"));
        assert_eq!(status(&audit(&sandbox, &["--timeout", "1"]), row), expected, "{body}");
        for pid in sandbox.read("log").lines() {
            assert_eq!(
                Run::of(Command::new("ps").args(["-o", "pid=", "-p", pid])).stdout,
                "",
                "{body}"
            );
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs unshare, and the right to make namespaces"]
fn a_daemon_is_ended_in_a_container_where_there_is_no_session() {
    let sandbox = script("setsid sleep 600 & sleep 0.2; echo usage: shelf");
    // The shell outlives tooljury, since the end of a namespace's first process ends them all.
    let audit_then_list = r#""$0" audit "$1" >/dev/null && ps -e -o comm=; exit"#;
    let run = Run::of(
        Command::new("unshare")
            .args(["--map-root-user", "--pid", "--fork", "--mount-proc", "sh", "-c"])
            .args([audit_then_list, binary()])
            .arg(sandbox.path("shelf")),
    );
    assert_eq!(run.exits(0).stdout, "sh\nps\n");
}

#[test]
fn scorecards_of_each_schema_verify_render_and_rank() {
    let sandbox = shelf();
    let ours = audit(&sandbox, &["--subcommands", "--out", "ours.json"]);
    let [pass, warn, fail, opt_out] =
        ["pass", "warn", "fail", "opt_out"].map(|status| ours["summary"][status].as_f64().unwrap());
    let mut later = ours.clone();
    (later["schema_version"], later["anc"]["version"], later["results"][0]["label"]) =
        (json!("0.9"), json!("0.7.0"), json!("<script>"));
    sandbox.write("later.json", &later).run(&["verify", "later.json"]).exits(1);
    later["badge"]["score_pct"] =
        json!((100.0 * (pass + warn / 2.0) / (pass + warn + fail + opt_out)).round() as u64);
    sandbox.write("later.json", &later).run(&["verify", "ours.json", "later.json"]).exits(0);
    assert!(sandbox.run(&["render", "later.json"]).exits(0).stdout.contains("&lt;script&gt;"));
    assert_eq!(
        sandbox.run(&["rank", "ours.json", "later.json", "--json"]).exits(0).json()["groups"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    later["results"][0]["status"] = json!("fail");
    sandbox.write("edited.json", &later).run(&["verify", "edited.json"]).exits(1);
    later["schema_version"] = json!("0.12");
    sandbox
        .write("future.json", &later)
        .run(&["verify", "future.json"])
        .fails(2, "upgrade tooljury");
}

#[test]
fn help_becomes_a_surface_once_the_user_agrees() {
    let sandbox = shelf();
    sandbox.run(&["surface", "--cli", "./shelf"]).fails(2, "--yes");
    assert_eq!(
        sandbox.run(&["surface", "--cli", "./shelf", "--depth", "0"]).tool_names(),
        ["shelf_lend", "shelf_take_back_all"]
    );
    assert_eq!(sandbox.read("log"), "--help \n--help \n");
    let surface = sandbox
        .run(&["surface", "--cli", "./shelf", "--yes"])
        .says("`shelf take-back-all` gave no help")
        .json();
    let input = &surface["tools"][0]["inputSchema"];
    assert_eq!(input["required"], json!(["title", "member"]));
    assert_eq!(
        (&input["properties"]["desk"]["enum"], &input["properties"]["copies"]["type"]),
        (&json!(["front", "back"]), &json!("array"))
    );

    let saved = repository("tests/fixtures/help/click.txt");
    let days = &sandbox.run(&["surface", saved.to_str().unwrap()]).exits(0).json()["tools"][0]["inputSchema"]
        ["properties"]["days"];
    assert_eq!((&days["type"], &days["default"]), (&json!("integer"), &json!(21)));
}
