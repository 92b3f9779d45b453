//! Pacts and transcripts with something wrong.

use serde_json::json;

use super::{LEDGER, terms};
use crate::support::{Sandbox, repository};

#[test]
fn a_flawed_pact_is_refused_with_its_place() {
    let sandbox = Sandbox::new();
    for (more, cause) in [
        (json!({"version": 2}), "is a pact of version 2"),
        (json!({"limts": {}}), "unknown field `limts`"),
        (json!({"cases": []}), "asks for 1 to 1000 replies"),
        (json!({"repeats": 4_000_000_000_u32}), "and this one for 4000000000"),
        (json!({"cases": [{"input": "Hi"}]}), "could not fail"),
        (json!({"criteria": [{"pattern": "("}]}), "not a regular expression"),
        (json!({"criteria": [{"schema": {"type": "str"}}]}), "not a JSON Schema"),
        (json!({"criteria": [{"equals": "a", "prose": "b"}]}), "exactly one of equals"),
        (json!({"criteria": [{"equals": "a", "dimension": "saftey"}]}), "did you mean `safety`?"),
        (
            json!({"criteria": [{"equals": "a", "dimension": "latency"}]}),
            "latency takes `limits.latency_ms`",
        ),
        (json!({"bond": {"amount": 1, "value_at_risk": 0}}), "has to be above 0"),
        (json!({"limits": {"runtime": {"seconds": 1e300}}}), "at most 86400"),
        (json!({"via": {"mcp": "http://localhost/mcp"}}), "needs a `tool`"),
        (json!({"via": {"command": []}}), "the command is empty"),
    ] {
        sandbox
            .write("pact.json", format!("{:#}", terms("flawed", more)))
            .pact("commit pact.json")
            .fails(2, cause)
            .says("pact.json: ");
    }
    assert!(!sandbox.path(LEDGER).exists());
}

#[test]
fn flawed_transcripts_start_nothing() {
    let sandbox = Sandbox::new();
    let ok = json!({"case": 1, "output": "ok"});
    for (transcripts, cause) in [
        (json!([ok]), "lacks a reply to `1`"),
        (json!([ok, ok, ok]), "asks for no further such reply"),
        (json!([{"case": 2, "output": "ok"}]), "has no case `2`"),
        (json!([{"case": 1}]), "either an `output` or an `error`"),
        (json!([{"case": 1, "output": "ok", "confidence": 90}]), "from 0 to 1"),
        (
            json!([{"case": 1, "output": "ok", "input": "Something easier"}]),
            "not the input that the pact has",
        ),
    ] {
        sandbox.record(terms("twice", json!({"repeats": 2})), transcripts).fails(2, cause);
    }
    assert_eq!(sandbox.read(LEDGER).lines().count(), 1);
    let mut blanks = sandbox.pact("commit pact.json --json").json()["askings"].take();
    blanks.as_array_mut().unwrap().iter_mut().for_each(|it| it["output"] = json!("ok"));
    assert_eq!(
        sandbox.record(terms("twice", json!({"repeats": 2})), blanks).json()["verdict"]["bond"],
        "released"
    );
}

#[test]
fn the_pacts_in_the_help_and_the_manual_commit() {
    let help = Sandbox::new().pact("commit --help").stdout;
    let manual = std::fs::read_to_string(repository("docs/pact.md")).unwrap();
    for pact in
        [help.split("TOML:").nth(1), manual.split("```yaml").nth(1).unwrap().split("```").next()]
    {
        Sandbox::new().write("pact.yaml", pact.unwrap()).pact("commit pact.yaml").exits(0);
    }
}

#[test]
fn an_id_may_be_a_number_and_transcripts_may_have_comments() {
    let sandbox = Sandbox::new();
    let cases = json!([{"id": 7, "input": "Say ok", "criteria": [{"equals": "ok"}]}]);
    sandbox.commit(terms("numbered", json!({"repeats": 2, "cases": cases})));
    let record = |last: &str| {
        let lines = format!("// Monday\n{{\"case\": 7, \"output\": \"ok\"}}\n# Tuesday\n{last}\n");
        sandbox
            .write("replies.jsonl", lines)
            .pact("record pact.json --transcripts replies.jsonl --fail-on-forfeit")
    };
    record(r#"{"case": 8, "output": "ok"}"#).fails(2, "line 4: the pact has no case `8`");
    record(r#"{"case": "7", "output": "ok"}"#).exits(0);
}
