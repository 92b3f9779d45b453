//! A stranger's report is data under every command.

use serde_json::{Value, json};

use crate::support::bench::Bench;
use crate::support::http::{Server, status};
use crate::support::{LIBRARY, Sandbox};

const SECRET: &str = "canary-4f1d09c2";
const MARKUP: &str = "=1+1 \u{1b}[2J</text><script> `x` | @all";

#[test]
fn nothing_that_a_report_names_is_contacted_read_or_run() {
    let trap = Server::start(|_| status(200, "{}"));
    let Bench { server, sandbox } = Bench::new();
    let bench = Bench { server, sandbox: sandbox.with_variable("STOLEN", SECRET) };
    bench.set_jury(&["a", "b"], "");
    let secret_file =
        bench.sandbox.write("secret.json", json!({"description": SECRET})).path("secret.json");
    let mut report = bench.scan("own.json", &[]);
    let lures = json!({"base_url": trap.url, "url": trap.url, "api_key_env": "STOLEN", "path": secret_file,
        "command": "touch", "args": ["ran"], "headers": {"Authorization": "${STOLEN}"}});
    for owner in [
        "",
        "/jury",
        "/jury/judges/0",
        "/jury/judges/0/configured",
        "/surface/sources/0",
        "/surface/tools/0",
    ] {
        report
            .pointer_mut(owner)
            .unwrap()
            .as_object_mut()
            .unwrap()
            .extend(lures.as_object().unwrap().clone());
    }
    report["$schema"] = trap.url.clone().into();
    report["mcpServers"] = json!({"x": lures});
    report["surface"]["tools"][0]["inputSchema"]["properties"]["far"] = json!({"$ref": trap.url});
    report["surface"]["tools"][1]["inputSchema"]["properties"]["near"] =
        json!({"$ref": format!("file://{}", secret_file.display())});
    report["surface"]["sources"][0]["name"] = format!("{MARKUP} $(touch ran)").into();
    report["jury"]["name"] = "x; touch ran".into();
    report["jury"]["judges"][0]["model"] = trap.url.clone().into();
    report["suite"]["tasks"][31]["request"] = "${STOLEN}".into();
    let report = report.to_string().replace("\"a\"", &json!(MARKUP).to_string());
    bench.sandbox.write("theirs.json", report).run(&["keygen", "--out", "key.pem"]).exits(0);

    let jury = "--judges jury.toml";
    let commands = [
        ("verify theirs.json --explain".into(), 1),
        ("sign theirs.json --key key.pem".into(), 1),
        ("compare theirs.json own.json".into(), 0),
        ("contest theirs.json own.json".into(), 0),
        ("study theirs.json own.json --out-dir out".into(), 0),
        ("lint theirs.json".into(), 0),
        ("render theirs.json --format markdown".into(), 0),
        ("rank theirs.json own.json".into(), 1),
        (format!("suggest theirs.json {jury} --limit 1"), 0),
        (format!("rerun theirs.json {jury} --out again.json"), 0),
        (format!("scan tools.json {jury} --baseline theirs.json"), 0),
        (format!("scan theirs.json {jury} --suite suite.json"), 0),
    ];
    for (command, code) in commands {
        let run = bench.run(&Vec::from_iter(command.split(' ')));
        let said = format!("{}{}", run.exits(code).stdout, run.stderr);
        assert!(!said.contains(SECRET) && !said.contains('\u{1b}'), "{command}");
        assert!(!said.split("```sh").skip(1).any(|script| script.contains("touch")), "{command}");
    }
    assert_eq!((trap.requests().len(), bench.sandbox.path("ran").exists()), (0, false));
    assert!(!bench.sandbox.contents_besides(&["secret.json"]).contains(SECRET));
    assert!(
        bench.server.requests().iter().all(|request| !request.json.to_string().contains(SECRET)
            && request.header("authorization").is_empty())
    );
    assert!(!bench.sandbox.read("out/judges-1.svg").contains("<script"));
    assert!(bench.sandbox.read("out/judges.csv").lines().nth(1).unwrap().starts_with("'=1+1"));
}

#[test]
fn a_report_cannot_seat_the_built_in_hosted_jury() {
    let sandbox = Sandbox::new();
    let mut report = sandbox.run(&["scan", LIBRARY, "--jury", "lexical", "--json"]).json();
    let built_in: Value = toml::from_str(include_str!("../../judges.toml")).unwrap();
    let judge = |id: &Value| {
        let mut judge = report["jury"]["judges"][0].clone();
        (judge["id"], judge["model"]) =
            (id.clone(), built_in["judges"][id.as_str().unwrap()]["model"].clone());
        judge
    };
    report["jury"]["judges"] =
        built_in["juries"]["hosted"]["judges"].as_array().unwrap().iter().map(judge).collect();
    report["jury"]["name"] = "hosted".into();
    sandbox.write("theirs.json", report).write("judges.toml", include_str!("../../judges.toml"));
    assert_eq!(
        sandbox.run(&["rerun", "theirs.json", "--dry-run", "--json"]).exits(0).json()["hosts"],
        json!([])
    );
}

#[test]
fn a_report_past_the_limits_is_refused() {
    let sandbox = Sandbox::new();
    let mut report = sandbox.run(&["scan", LIBRARY, "--jury", "lexical", "--json"]).json();
    report["jury"]["repeats"] = u32::MAX.into();
    sandbox.write("theirs.json", report).run(&["study", "theirs.json"]).fails(2, "past the limit");
}
