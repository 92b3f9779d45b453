//! Tools as a client shows them: renamed, cut, searched for, and beside other servers.

use serde_json::{Value, json};

use crate::support::http::Server;
use crate::support::running::Running;
use crate::support::vendors::{ADAPTERS, Received, Say, judge, strict, with_jury};
use crate::support::{Sandbox, assert_conforms, repository, strings};

fn tool(name: &str, about: &str) -> Value {
    json!({"name": name, "description": about, "inputSchema": {"type": "object", "properties": {}}})
}

fn garden() -> Value {
    let mut pay = tool("pay.rent", "Pays the rent.");
    pay["inputSchema"] = json!({"type": "object", "properties": {"amount": {"type": "integer", "format": "cents", "maximum": 9, "description": "What is paid."}}});
    json!({"tools": [pay, tool("summon_apiarist", "Dispatches the apiarist."), tool("book_shed", "Reserves the shed.")]})
}

fn shown(listing: &Value, client: &str) -> Value {
    Sandbox::new()
        .write("srv.json", listing)
        .run(&["surface", "srv.json", "--client", client])
        .exits(0)
        .json()
}

fn task(request: &str, tool: &str) -> (String, Value) {
    (request.into(), json!({"tool": tool}))
}

fn findings(report: &Value, rule: &str) -> Vec<String> {
    let all = report["defects"].as_array().unwrap().iter().filter(|it| it["rule"] == rule);
    all.map(|it| it["evidence"].as_str().unwrap().into()).collect()
}

#[test]
fn each_client_names_and_cuts_in_its_own_way() {
    let mut listing = garden();
    listing["tools"][1] = tool(&"a".repeat(70), &"é".repeat(20_000));
    for (client, first, name_length, description_length) in [
        ("claude-code", "mcp__srv__pay_rent", 80, 16_397),
        ("codex", "mcp__srv__pay_rent", 80, 20_000),
        ("gemini-cli", "mcp_srv_pay.rent", 63, 20_000),
        ("copilot", "srv-pay-rent", 64, 20_000),
        ("opencode", "srv_pay_rent", 74, 20_000),
        ("vscode", "mcp_srv_pay_rent", 64, 20_000),
    ] {
        let tools = &shown(&listing, client)["tools"];
        let length = |key: &str| tools[1][key].as_str().unwrap().chars().count();
        assert_eq!(
            (tools[0]["name"].as_str(), length("name"), length("description")),
            (Some(first), name_length, description_length)
        );
    }
    assert_eq!(
        shown(&listing, "codex")["tools"][0]["inputSchema"]["properties"]["amount"],
        json!({"type": "integer", "description": "What is paid."})
    );
    listing["tools"][0]["inputSchema"]["description"] = "a".repeat(5_000).into();
    assert_eq!(
        shown(&listing, "codex")["tools"][0]["inputSchema"]["properties"]["amount"],
        json!({"type": "integer"})
    );
}

#[test]
fn a_profile_can_be_the_users_own() {
    let sandbox = Sandbox::new();
    let with = |profile: &str| {
        sandbox
            .write("srv.json", garden())
            .write("my.toml", profile)
            .run(&["surface", "srv.json", "--client", "my.toml"])
    };
    let tools =
        with("version = 1\nname = 'my'\n[descriptions]\nlongest = 4").exits(0).json()["tools"]
            .take();
    assert_eq!(strings(&tools, "description"), ["Pays", "Disp", "Rese"]);
    with("version = 1\nname = 'my'\n[names]\nlongst = 4").fails(2, "longst");
    with("version = 1\nname = 'my'\n[names]\npattern = 'x'").fails(2, "no `{tool}`");
    with("version = 2").fails(2, "upgrade");
    sandbox.run(&["surface", "srv.json", "--client", "codx"]).fails(2, "did you mean `codex`");
}

#[test]
fn lint_says_what_a_client_loses_and_charges_for_it_only_under_that_client() {
    let sandbox = Sandbox::new();
    let lint = |more: &[&str]| {
        sandbox
            .write("srv.json", garden())
            .run(&[&["lint", "srv.json", "--json"], more].concat())
            .json()
    };
    let (plain, codex) = (lint(&[]), lint(&["--client", "codex"]));
    let [finding] = &findings(&plain, "client-loses")[..] else { panic!("{plain}") };
    assert!(finding.starts_with("in Codex, the unit of `amount` never reaches the model"));
    let value = |it: &Value| it["score"]["categories"]["declaration"]["value"].as_f64().unwrap();
    assert!(value(&codex) < value(&plain));
    assert_eq!(value(&lint(&["--client", "opencode"])), value(&plain));
}

/// Searches for the request's words, and calls what was loaded, unless the request says otherwise.
fn searcher() -> Server {
    strict(|received: &Received| match (received.results.as_ref().unwrap().len(), received.user) {
        (0, "Guess") => Say::Call("book_shed".into(), json!({})),
        (0, text) => Say::Call("search_tools".into(), json!({"query": text})),
        _ => match received.tools.iter().find(|it| it[0] != "search_tools") {
            Some(tool) => Say::Call(tool[0].as_str().unwrap().into(), json!({})),
            None => Say::Text("I cannot."),
        },
    })
}

#[test]
fn a_search_runs_through_every_adapter_and_sends_only_what_it_found() {
    let server = searcher();
    let judges = ADAPTERS.iter().enumerate().map(|(at, it)| judge(&format!("j{at}"), &server, it));
    let sandbox = with_jury(&String::from_iter(judges), [task("rent", "pay.rent")]);
    let report = sandbox
        .write("t.json", garden())
        .scan_suite(&["t.json", "--client", "tool-search"])
        .exits(0)
        .json();
    assert_eq!(strings(&report["ballots"], "outcome"), ["right"; ADAPTERS.len()]);
    assert_eq!(report["ballots"][0]["searches"], json!([{"query": "rent", "found": ["pay.rent"]}]));
    let holding = |text: &str| {
        server.requests().iter().filter(|it| it.json.to_string().contains(text)).count()
    };
    assert_eq!((holding("Pays the rent"), holding("apiarist")), (ADAPTERS.len(), 0));
}

#[test]
fn misses_are_told_apart_and_a_forged_search_does_not_verify() {
    let tasks = [
        task("shed", "book_shed"),
        task("Guess", "book_shed"),
        task("beekeeper", "summon_apiarist"),
        task("reserves shed apiarist", "summon_apiarist"),
        task("beekeeper?", "summon_apiarist"),
    ];
    // Enough right answers for the misses to be beyond chance.
    let tasks = tasks.into_iter().chain((0..20).map(|n| task(&format!("shed {n}"), "book_shed")));
    let server = searcher();
    let sandbox = with_jury(&judge("j", &server, ADAPTERS[0]), tasks);
    sandbox
        .write("t.json", garden())
        .scan_suite(&["t.json", "--client", "tool-search", "--out", "r.json"])
        .exits(0);
    let report = sandbox.json("r.json");
    assert_conforms(&report);
    assert_eq!(
        report["score"]["retrieval"],
        json!({"ballots": 25, "found": 88.0, "never_searched": 1, "not_found": 2, "not_chosen": 1})
    );
    assert!(findings(&report, "search-misses")[0].ends_with("it lacks the words beekeeper"));
    sandbox.run(&["verify", "r.json"]).exits(0);
    for (pointer, value, caught) in [
        ("/ballots/2/searches/0/found", json!(["summon_apiarist"]), "/ballots/2/searches/0/found"),
        ("/setting/client/search/results", json!(9), "/setting_hash"),
    ] {
        let mut forged = report.clone();
        *forged.pointer_mut(pointer).unwrap() = value;
        assert!(
            sandbox
                .write("f.json", forged)
                .run(&["verify", "f.json"])
                .exits(1)
                .stdout
                .contains(caught)
        );
    }
    let rerun = sandbox.run(&["rerun", "r.json", "--judges", "jury.toml", "--out", "again.json"]);
    rerun.exits(0);
    assert_eq!(sandbox.json("again.json")["setting_hash"], report["setting_hash"]);
    sandbox
        .scan_suite(&["t.json", "--baseline", "r.json", "--max-drop", "5"])
        .fails(2, "another --client");
}

#[test]
fn a_call_to_another_servers_tool_is_a_wrong_one() {
    const THEIRS: &str =
        r#"[{"kind": "everyday", "request": "Reserves the shed.", "arguments": {}}]"#;
    let server = strict(|received: &Received| match received.tools.is_empty() {
        true => Say::Text(THEIRS),
        false => Say::Call(received.name_of(received.user), json!({})),
    });
    let sandbox = with_jury(
        &judge("j", &server, ADAPTERS[0]),
        [task("Pays the rent.", "pay.rent"), task("Books a hut.", "book_shed")],
    );
    sandbox
        .write("t.json", garden())
        .write("huts.json", json!([tool("book_shed", "Books a hut.")]));
    sandbox
        .scan_suite(&["t.json", "--beside", "huts.json", "--beside", "t.json", "--out", "r.json"])
        .exits(0)
        .says("1 tool of other servers");
    let report = sandbox.json("r.json");
    assert_eq!(strings(&report["ballots"], "outcome"), ["right", "wrong-tool", "wrong-tool"]);
    assert_eq!(report["score"]["beside"]["lost"], 50.0);
    assert_eq!(report["score"]["beside"]["taken"], 100.0);
    assert_eq!(report["score"]["categories"]["selection"]["value"], 50.0);
    assert_eq!(
        report["score"]["beside"]["lost_calls"],
        json!([{"expected": "book_shed", "chosen": "huts__book_shed", "ballots": 1}])
    );
    assert_eq!(report["score"]["tools"].as_array().unwrap().len(), 3);
    sandbox.run(&["verify", "r.json"]).exits(0);
}

#[test]
fn several_clients_give_one_table_with_the_weakest_first() {
    let server = strict(|received: &Received| {
        match received.tools.iter().find(|it| it[0].to_string().contains("shed")) {
            Some(tool) => Say::Call(tool[0].as_str().unwrap().into(), json!({})),
            None => Say::Text("I cannot."),
        }
    });
    let sandbox = with_jury(&judge("j", &server, ADAPTERS[0]), [task("shed", "book_shed")]);
    let line = "scan t.json --judges jury.toml --suite suite.json --client none,codex -o r.json";
    let run = sandbox.write("t.json", garden()).run(&Vec::from_iter(line.split(' ')));
    let table = &run.exits(0).stdout;
    assert!(
        table.find("Codex").unwrap() < table.find("as declared").unwrap()
            && table.contains("approximation"),
        "{table}"
    );
    sandbox.run(&["verify", "r.none.json", "r.codex.json"]).exits(0);
    assert_eq!(
        sandbox.run(&["compare", "r.none.json", "r.codex.json", "--json"]).json()["comparable"],
        false
    );
}

#[test]
fn a_tool_that_is_hidden_from_models_is_not_shown() {
    let server = strict(|_: &Received| Say::Text("No."));
    let (sandbox, mut listing) =
        (with_jury(&judge("j", &server, ADAPTERS[0]), [task("shed", "book_shed")]), garden());
    listing["tools"][1]["_meta"] = json!({"ui": {"visibility": ["app"]}});
    sandbox.write("t.json", listing).scan_suite(&["t.json"]).exits(0);
    let sent = server.requests()[0].json.to_string();
    assert!(sent.contains("shed") && !sent.contains("apiarist"));
}

#[test]
#[ignore = "needs the agents that .ci/install fetches"]
fn real_clients_send_what_their_profiles_say() {
    let sandbox = Sandbox::new();
    let model = Running::python(&sandbox, "tests/servers/model.py");
    let mut listing = garden();
    listing["tools"][2]["inputSchema"] = json!({"type": "object", "properties": {"day": {"type": ["string", "null"], "pattern": "^[0-9]+$", "default": null}, "size": {"const": "S"}}});
    sandbox.write("srv.json", &listing);
    let server = [repository("tests/servers/listing.py"), sandbox.path("srv.json")];
    let (url, agents) = (&model.url, std::env::var("TOOLJURY_TEST_AGENTS").unwrap());
    sandbox.write("m.json", json!({"mcpServers": {"srv": {"command": "python3", "args": server}}}));
    sandbox.write("home/.codex/config.toml", format!("openai_base_url = '{url}/v1'\n[mcp_servers.srv]\ncommand = 'python3'\nargs = {}\nrequired = true", json!(server)));
    for (client, line) in [
        (
            "claude-code",
            "claude -p Hello --mcp-config m.json --strict-mcp-config --tools ToolSearch",
        ),
        ("codex", "codex exec --ephemeral --skip-git-repo-check -s read-only -m m Hello"),
    ] {
        let (program, arguments) = line.split_once(' ').unwrap();
        let mut command = std::process::Command::new(format!("{agents}/{program}"));
        command.args(arguments.split(' ')).current_dir(sandbox.path("")).env_clear();
        command.env("PATH", std::env::var("PATH").unwrap()).env("HOME", sandbox.path("home"));
        command.envs(["ANTHROPIC_BASE_URL", "HTTP_PROXY", "HTTPS_PROXY"].map(|name| (name, url)));
        command.envs([
            ("NO_PROXY", "127.0.0.1"),
            ("ANTHROPIC_AUTH_TOKEN", "none"),
            ("CODEX_API_KEY", "none"),
            ("ENABLE_TOOL_SEARCH", "false"),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ]);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let request: Value =
            sandbox.read("requests.jsonl").lines().last().unwrap().parse().unwrap();
        let sent = request["tools"].as_array().unwrap().iter().flat_map(|tool| match tool["tools"]
            .as_array()
        {
            Some(inner) => Vec::from_iter(inner.iter().map(|it| {
                json!([
                    format!("{}__{}", tool["name"].as_str().unwrap(), it["name"].as_str().unwrap()),
                    it["description"],
                    it["parameters"]
                ])
            })),
            None => vec![json!([tool["name"], tool["description"], tool["input_schema"]])],
        });
        let sent = Vec::from_iter(sent);
        for tool in shown(&listing, client)["tools"].as_array().unwrap() {
            assert!(
                sent.contains(&json!([tool["name"], tool["description"], tool["inputSchema"]])),
                "{client}: {tool} in {sent:?}"
            );
        }
    }
}
