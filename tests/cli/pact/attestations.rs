//! Taking a fingerprint elsewhere.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{LEDGER, terms};
use crate::support::{Run, Sandbox, assert_conforms, strings};

const FILE: &str = "attestation.dsse.json";

fn attest(sandbox: &Sandbox, more: &str) -> Value {
    sandbox.run(&["keygen", "--out", "key.pem"]);
    sandbox.pact(&format!("attest --key key.pem{more}")).exits(0);
    let payload = BASE64_STANDARD.decode(sandbox.json(FILE)["payload"].as_str().unwrap()).unwrap();
    serde_json::from_slice::<Value>(&payload).unwrap()["predicate"].take()
}

fn says(run: Run, code: i32, words: &str) {
    assert!(run.exits(code).stdout.contains(words), "{}", run.stdout);
}

#[test]
fn it_discloses_only_what_was_chosen_and_verifies_elsewhere() {
    let (home, elsewhere) = (Sandbox::with_pacts(3), Sandbox::new());
    let part = attest(&home, " --dimensions Accuracy,safety");
    assert_conforms(&part);
    assert_eq!(strings(&part["dimensions"], "name"), ["accuracy", "safety"]);
    assert!(
        ["score", "tier", "latency_ms", "forfeited", "abandoned"]
            .iter()
            .all(|it| part[it].is_null())
    );
    elsewhere.write(FILE, home.read(FILE)).write("key.pub.pem", home.read("key.pub.pem"));
    says(
        elsewhere.run(&["verify", FILE, "--key", "key.pub.pem"]),
        0,
        "2 dimensions from 3 pacts, valid until",
    );
    elsewhere.run(&["keygen", "--out", "other.pem"]);
    says(elsewhere.run(&["verify", FILE, "--key", "other.pub.pem"]), 1, "no valid signature");
    assert_eq!(attest(&home, " --dimensions accuracy --with-score")["score"], 800);
    home.run(&["verify", FILE, "--ledger", "tooljury-ledger"]).exits(0);
}

#[test]
fn a_cut_tail_is_found_against_it_and_later_entries_do_no_harm() {
    let sandbox = Sandbox::with_pacts(2);
    attest(&sandbox, "");
    let verify = || sandbox.run(&["verify", FILE, "--ledger", "tooljury-ledger"]);
    let another =
        |name| sandbox.record(terms(name, json!({})), json!({"case": "1", "output": "no"}));
    another("later").exits(0);
    verify().exits(0);
    sandbox.write(LEDGER, Vec::from_iter(sandbox.read(LEDGER).lines().take(4)).join("\n"));
    says(verify(), 1, "it rests on 8 entries, and only 4 are in");
    another("instead").exits(0);
    says(verify(), 1, "it rests on other entries");
}

#[test]
fn an_expired_or_improved_one_does_not_verify() {
    let sandbox = Sandbox::with_pacts(3);
    let sound = attest(&sandbox, "");
    for (pointer, forged, with_ledger) in [
        ("/expires_at", json!("2020-01-01T00:00:00Z"), false),
        ("/score", json!(990), false),
        ("/tier", json!("Gold"), false),
        ("/dimensions/0/weight", json!(90), false),
        ("/latency_ms/p95", json!(1), true),
    ] {
        let mut fingerprint = sound.clone();
        *fingerprint.pointer_mut(pointer).unwrap() = forged;
        let arguments = ["verify", "forged.json", "--ledger", "tooljury-ledger"];
        says(
            sandbox
                .write("forged.json", fingerprint)
                .run(&arguments[..if with_ledger { 4 } else { 2 }]),
            1,
            pointer,
        );
    }
}

#[test]
fn two_agents_are_compared_and_their_text_stays_text() {
    let (good, poor) = (Sandbox::new(), Sandbox::new());
    let hostile = "<script>\u{1b}[2J\u{202e}";
    for (sandbox, agent, output) in [(&good, "Clerk", "ok"), (&poor, hostile, hostile)] {
        let cases = Value::from_iter(
            (0..8).map(|n| json!({"input": format!("Say ok {n}"), "skill": "greet"})),
        );
        let replies = (1..=8).map(|case| json!({"case": case, "output": output}));
        sandbox.commit(terms(
            agent,
            json!({"agent": agent, "cases": cases, "criteria": [{"equals": "ok"}]}),
        ));
        sandbox.write("card.json", json!({"name": agent, "url": "https://agent.example", "skills": [{"id": "greet", "description": output}, {"id": "sing", "description": "Sings."}]}));
        let run = sandbox
            .write("replies.json", Value::from_iter(replies))
            .pact("record pact.json --transcripts replies.json --card card.json");
        assert!(!run.exits(0).stdout.contains(['\u{1b}', '\u{202e}']));
    }
    insta::assert_snapshot!("fingerprint", good.pact("fingerprint").stdout);
    good.write("poor.json", poor.fingerprint());
    let ahead = strings(
        &good.pact("compare poor.json tooljury-ledger --json").json()["dimensions"],
        "ahead",
    );
    assert_eq!(ahead[..2], ["B", "null"]);
    good.pact("compare tooljury-ledger poor.json --out both.html --picture both.svg").exits(0);
    good.run(&["render", "poor.json", "--out", "poor.html"]).exits(0);
    for file in ["both.html", "both.svg", "poor.html"] {
        let text = good.read(file);
        assert!(
            text.contains("&lt;script&gt;") && !text.contains(['\u{1b}', '\u{202e}']),
            "{file}"
        );
    }
}
