//! `audit` and `surface --cli` on real programs, and beside the real `anc`. `.ci/run` installs them.

use std::process::Command;

use serde_json::Value;

use crate::support::{Run, Sandbox, binary};

/// anc runs a program with no arguments too, so it gets a folder and a home of its own.
fn anc(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    Run::of(
        Command::new("anc")
            .args(arguments)
            .current_dir(sandbox.path(""))
            .env("HOME", sandbox.path("")),
    )
    .json()
}

/// The id and status of each row that gives a judgement.
fn judged(card: &Value) -> Vec<(&Value, &Value)> {
    let rows = card["results"].as_array().unwrap().iter();
    let is_judged = |row: &&Value| {
        ["pass", "warn", "fail", "opt_out"].iter().any(|status| row["status"] == *status)
    };
    rows.filter(is_judged).map(|row| (&row["id"], &row["status"])).collect()
}

#[test]
#[ignore = "needs anc, and the programs that it names"]
fn scorecards_agree_with_those_of_anc() {
    let sandbox = Sandbox::new();
    let schema = jsonschema::validator_for(&anc(&sandbox, &["emit", "schema"])).unwrap();
    let (mut agreed, mut compared) = (0, 0);
    // anc would follow the link from `cargo` to rustup.
    let usual = ["git", env!("CARGO"), "curl", "rg", "jq", "fd", "tar", "pip", "ruff", binary()];
    let others = std::env::var("TOOLJURY_TEST_PROGRAMS").ok();
    for name in others.as_ref().map_or(usual.into(), |names| Vec::from_iter(names.split(' '))) {
        let path = which::which(name).unwrap().display().to_string();
        let theirs = anc(&sandbox, &["audit", &path, "--output", "json"]);
        sandbox.write("theirs.json", &theirs).run(&["verify", "theirs.json"]).exits(0);
        let ours = sandbox.run(&["audit", &path, "--subcommands", "--json"]).exits(0).json();
        schema.validate(&ours).unwrap();
        for (id, status) in judged(&ours) {
            let Some((_, other)) = judged(&theirs).into_iter().find(|row| row.0 == id) else {
                continue;
            };
            (agreed, compared) = (agreed + usize::from(status == other), compared + 1);
            if status != other {
                println!("{} {id}: {status} here, {other} in anc", ours["tool"]["name"]);
            }
        }
    }
    println!("{agreed} of {compared} rows agree");
    assert!(compared > 200 && agreed * 10 >= compared * 9);
}

#[test]
#[ignore = "needs anc"]
fn anc_gives_tooljury_90_or_more() {
    let card = anc(&Sandbox::new(), &["audit", binary(), "--output", "json"]);
    println!("anc gives tooljury {}", card["badge"]["score_pct"]);
    assert!(card["badge"]["score_pct"].as_u64() >= Some(90), "{:?}", judged(&card));
}

#[test]
#[ignore = "needs pip"]
fn the_help_of_real_programs_is_scanned() {
    for (program, tool, parameter) in [
        ("cargo", "cargo_build", "release"),
        ("pip", "pip_install", "upgrade"),
        (binary(), "tooljury_scan", "fail_under"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&["surface", "--cli", program, "--yes", "--out", "tools.json"]).exits(0);
        let report =
            sandbox.run(&["scan", "tools.json", "--jury", "lexical", "--json"]).exits(0).json();
        assert!(!report["defects"].to_string().contains("name-opaque"), "{program}");
        let found = report["surface"]["tools"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == tool)
            .unwrap();
        assert!(
            found["inputSchema"]["properties"][parameter]["description"].is_string(),
            "{found}"
        );
    }
}
