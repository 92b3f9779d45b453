//! What a ledger detects, and what it survives.

use std::process::Stdio;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{LEDGER, by_chat, chatting, dimension, terms};
use crate::support::{Sandbox, eventually, repository};

#[test]
fn an_edited_pact_is_not_run_and_a_reformatted_one_is() {
    let (agent, sandbox) = (chatting(|_| "ok".into()), Sandbox::new());
    let terms = terms("first", json!({"via": by_chat(&agent)}));
    sandbox.commit(terms.clone());
    for (from, to) in [("\"ok\"", "\"no\""), ("abacus", "other")] {
        sandbox.write("edited.json", terms.to_string().replace(from, to));
        sandbox.pact("run edited.json").fails(1, "has changed since entry 1 committed it");
    }
    assert!(agent.requests().is_empty());
    sandbox
        .write("pact.yaml", format!("\u{feff}# The same.\r\n{terms:#}"))
        .pact("run pact.yaml")
        .exits(0);
    sandbox.pact("run pact.json").fails(2, "has been settled");
    sandbox
        .write("new.json", super::terms("second", json!({})))
        .pact("run new.json")
        .fails(2, "is not committed");
    sandbox
        .write("new.json", super::terms("second", json!({"agent": "Other"})))
        .pact("commit new.json")
        .fails(2, "holds no other agent");
}

#[test]
fn an_edited_reordered_or_removed_entry_is_found() {
    let sandbox = Sandbox::with_pacts(2);
    let whole = sandbox.read(LEDGER);
    let lines = Vec::from_iter(whole.lines());
    let pick =
        |numbers: &[usize]| String::from_iter(numbers.iter().flat_map(|it| [lines[it - 1], "\n"]));
    for (damaged, cause) in [
        (whole.replacen("50.0", "5.0", 1), "line 3: the entry does not have its hash"),
        (pick(&[5, 6, 7, 8, 1, 2, 3, 4]), "line 1: entry 5 stands where entry 1 belongs"),
        (pick(&[1, 2, 4, 5, 6, 7, 8]), "line 3: entry 4 stands where entry 3 belongs"),
        (whole[..whole.len() - 9].into(), "line 8: it is not a whole entry"),
        (rehashed(&whole, 3, false), "line 4: it does not follow from the entry before it"),
        (rehashed(&whole, 3, true), "line 4: its verdict does not follow from the work"),
    ] {
        sandbox.write(LEDGER, &damaged).pact("fingerprint").fails(1, cause);
        assert!(sandbox.run(&["verify", "tooljury-ledger"]).exits(1).stdout.contains(cause));
        sandbox.pact("commit pact.json").fails(1, cause);
        assert_eq!(sandbox.read(LEDGER), damaged);
    }
    sandbox
        .write(LEDGER, format!("\u{feff}{}", whole.trim_end().replace('\n', "\r\n")))
        .pact("commit pact.json")
        .exits(0);
    sandbox.run(&["verify", LEDGER]).exits(0);
}

/// With another reply in one entry, its hash made good, and perhaps the chain after it too.
fn rehashed(ledger: &str, number: usize, mends_chain: bool) -> String {
    let mut previous = Value::Null;
    let line = |line: &str| {
        let mut entry: Value = serde_json::from_str(line).unwrap();
        if entry["number"] == number {
            entry["event"]["work"]["replies"][0]["output"] = json!("no");
        }
        if mends_chain {
            entry["previous"] = previous.take();
        }
        entry.as_object_mut().unwrap().remove("hash");
        previous =
            hex::encode(Sha256::digest(serde_json_canonicalizer::to_vec(&entry).unwrap())).into();
        entry["hash"] = previous.clone();
        format!("{entry}\n")
    };
    ledger.lines().map(line).collect()
}

#[test]
fn a_run_that_is_killed_counts_against_reliability() {
    let sandbox = Sandbox::with_pacts(1);
    let agent = chatting(|_| {
        loop {
            std::thread::park();
        }
    });
    sandbox.commit(terms("slow", json!({"via": by_chat(&agent)})));
    let mut run = sandbox.command(&["pact", "run", "pact.json"]).spawn().unwrap();
    eventually(|| agent.requests().iter().any(|it| it.method == "POST"));
    run.kill().unwrap();
    run.wait().unwrap();
    let fingerprint = sandbox.fingerprint();
    assert_eq!(
        json!([
            fingerprint["pacts"],
            fingerprint["abandoned"],
            dimension(&fingerprint, "reliability")
        ]),
        json!([1, 1, 0.0])
    );
    sandbox.pact("run pact.json").fails(2, "was abandoned");
}

#[test]
fn writers_take_turns_and_a_killed_one_leaves_no_damage() {
    let sandbox = Sandbox::with_pacts(1);
    let start = |number: usize| {
        let file = format!("{number}.json");
        sandbox
            .write(&file, terms(&file, json!({})))
            .command(&["pact", "commit", &file])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut writer in Vec::from_iter((0..12).map(start)) {
        assert!(writer.wait().unwrap().success());
    }
    assert_eq!(sandbox.fingerprint()["unstarted"], 12);
    for number in 12..32 {
        let mut writer = start(number);
        std::thread::sleep(std::time::Duration::from_millis(3 * (number as u64 - 12)));
        writer.kill().unwrap();
        writer.wait().unwrap();
    }
    assert!(start(32).wait().unwrap().success());
    sandbox.run(&["verify", "tooljury-ledger"]).exits(0);
}

#[test]
fn the_score_decays_while_the_agent_is_idle() {
    let sandbox = Sandbox::with_pacts(3);
    let now = sandbox.fingerprint();
    // (14 × 1 + 8 × 1 + 8 × 0.25) / 30.
    assert_eq!(json!([now["score"], now["tier"]]), json!([800, "Bronze"]));
    let last: jiff::Timestamp = now["last_pact_at"].as_str().unwrap().parse().unwrap();
    let after = |days: i64| {
        sandbox.pact(&format!(
            "fingerprint --json --at {}",
            last + jiff::SignedDuration::from_hours(24 * days)
        ))
    };
    assert_eq!(
        [7, 13, 14, 91].map(|days| after(days).json()["score"].clone()),
        [800, 800, 799, 788]
    );
    assert_eq!(after(7 * 302).json()["tier"], "Unrated");
    after(-1).fails(2, "has no entry by that time");
    sandbox.pact("fingerprint --fail-under 801").exits(1);
}

#[test]
fn the_published_ledger_fits_its_schema_and_gives_its_fingerprint() {
    let folder = repository("results/pacts").display().to_string();
    let schema = std::fs::read(repository("schema/agent-pact-entry.v1.schema.json")).unwrap();
    let schema = jsonschema::validator_for(&serde_json::from_slice(&schema).unwrap()).unwrap();
    for line in std::fs::read_to_string(format!("{folder}/ledger.jsonl")).unwrap().lines() {
        schema.validate(&serde_json::from_str(line).unwrap()).unwrap();
    }
    Sandbox::new()
        .run(&["verify", &format!("{folder}/fingerprint.json"), "--ledger", &folder])
        .exits(0);
}
