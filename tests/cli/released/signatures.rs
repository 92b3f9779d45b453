//! Old keys, and what was signed with them.

use super::{json_of, run, samples};
use crate::support::strings;

const KEY_ID: &str = "7990b1d227ed27159adf08efff4c143f85291cbd8618cdb14d112fdf1ef85639";

#[test]
fn the_old_signature_verifies_with_its_key_and_no_other() {
    let sandbox = samples();
    run(&sandbox, "keygen --out other.pem").exits(0);
    for report in ["scan-typed.dsse.json", "scan-typed.json"] {
        let found = json_of(&sandbox, &format!("verify {report} --key test-key.pub.pem"));
        assert_eq!(strings(&found["reports"], "signed_by"), [KEY_ID]);
        run(&sandbox, &format!("verify {report} --key other.pub.pem")).exits(1);
    }
}

/// Ed25519 is deterministic.
#[test]
fn signing_again_gives_the_same_envelope() {
    let sandbox = samples();
    run(&sandbox, "sign scan-typed.json --key test-key.pem --out again.json").exits(0);
    assert_eq!(sandbox.json("again.json"), sandbox.json("scan-typed.dsse.json"));
}

#[test]
fn the_old_key_signs_the_other_reports() {
    let sandbox = samples();
    for name in
        ["scan-models", "scan-suggestions", "scan-incomplete", "probe", "scorecard", "fingerprint"]
    {
        run(&sandbox, &format!("sign {name}.json --key test-key.pem")).exits(0);
        let found = json_of(&sandbox, &format!("verify {name}.dsse.json --key test-key.pub.pem"));
        assert_eq!(strings(&found["reports"], "signed_by"), [KEY_ID]);
    }
}

#[test]
fn nothing_but_its_expiry_speaks_against_the_attestation() {
    let verify = "verify attestation.dsse.json --key test-key.pub.pem --ledger ledger --json";
    let found = run(&samples(), verify).json()["reports"][0].take();
    assert_eq!(found["signed_by"], KEY_ID);
    let mut faults = strings(&found["mismatches"], "pointer");
    faults.retain(|place| place != "/expires_at");
    assert!(faults.is_empty(), "{found}");
}
