//! An old ledger is recomputed, and goes on.

use serde_json::json;

use super::{assert_prints, json_of, run, samples};
use crate::support::http::Server;
use crate::support::judges::{config, says};

#[test]
fn the_ledger_gives_the_same_verdicts_and_fingerprint() {
    let sandbox = samples();
    assert_prints(&sandbox, "verify ledger", "holds to entry 10. Recomputed 2 verdicts.");
    let mut old = sandbox.json("fingerprint.json");
    let at = format!("pact fingerprint --ledger ledger --at {}", old["at"].as_str().unwrap());
    let new = json_of(&sandbox, &at);
    old["scanner"] = new["scanner"].clone();
    assert_eq!(new, old);

    let later = json_of(&sandbox, "pact fingerprint --ledger ledger --at 2027-03-01");
    assert_eq!(json!([later["score"], later["decay"]]), json!([892, 8]));
}

/// A pact is found by the hash of its terms, so this also shows that both files read as they did.
#[test]
fn pacts_that_were_left_open_are_settled() {
    let (judge, agent) = (Server::start(|_| says("6")), Server::start(|_| says("8.05 km")));
    let sandbox = samples().with_variable("AGENT_URL", &agent.url);
    let before = sandbox.read("ledger/ledger.jsonl");
    sandbox.write("new.toml", config(&judge, &["a"], ""));
    let record = "record pact.yaml --transcripts inputs/replies.jsonl --judges new.toml";
    for (command, entry, bond) in
        [(record, 13, "forfeited"), ("run pact-live.yaml", 16, "released")]
    {
        let settled = json_of(&sandbox, &format!("pact {command} --ledger ledger"));
        assert_eq!(json!([settled["entry"], settled["verdict"]["bond"]]), json!([entry, bond]));
    }
    assert!(sandbox.read("ledger/ledger.jsonl").starts_with(&before));
    assert_prints(&sandbox, "verify ledger", "holds to entry 16. Recomputed 4 verdicts.");
    run(&sandbox, "verify fingerprint.json --ledger ledger").exits(0);
}

#[test]
fn a_pact_is_committed_under_the_same_hash() {
    let committed = "as entry 1, with the hash \
        a92b860c43a1ca247c87efa1cd38b2d55bbbfc27a9cb13248a7d76e35bb918ce";
    assert_prints(&samples(), "pact commit pact.yaml --ledger new", committed);
}
