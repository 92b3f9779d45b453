//! Kinds of saved source, snapshots, and several sources at once.

use serde_json::{Value, json};

use crate::support::http::Server;
use crate::support::judges::{calls, config, says};
use crate::support::{LIBRARY, Run, Sandbox, THERMOSTAT, assert_conforms, strings};

fn tools_of(document: impl ToString) -> Value {
    Sandbox::new().write("source", document).run(&["surface", "source"]).exits(0).json()["tools"]
        .take()
}

#[test]
fn every_form_of_one_tool_reads_alike() {
    let schema = json!({"type": "object", "properties": {"city": {"type": "string"}}});
    let with = |field: &str, schema: &Value| json!({"name": "tides", "description": "Gives tides.", field: schema});
    let (mcp, function) = (with("inputSchema", &schema), with("parameters", &schema));
    let capitals = json!({"type": "OBJECT", "properties": {"city": {"type": "STRING"}}});
    let forms = [
        json!([mcp]),
        mcp.clone(),
        json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": [mcp]}}),
        json!({"model": "m", "tools": [{"type": "function", "function": function}, {"type": "web_search"}]}),
        json!({"functions": [function]}),
        json!({"tools": {"functionDeclarations": [function]}}),
        json!({"tools": [{"type": "namespace", "name": "sea", "tools": [function]}]}),
        json!([with("input_schema", &schema), {"type": "bash_20250124", "name": "bash"}]),
        json!({"tools": [{"googleSearch": {}}, {"functionDeclarations": [with("parameters", &capitals)]}]}),
        json!({"function_declarations": [with("parametersJsonSchema", &schema)]}),
        json!({"toolConfig": {"tools": [{"toolSpec": with("inputSchema", &json!({"json": schema}))}]}}),
    ];
    for form in forms {
        assert_eq!(tools_of(&form), json!([mcp]), "{form}");
    }
}

#[test]
fn a_saved_conversation_gives_all_its_pages() {
    let page = |name: &str, cursor: Value| json!({"jsonrpc": "2.0", "id": 2, "result": {"tools": [{"name": name}], "nextCursor": cursor}});
    let handshake = json!({"jsonrpc": "2.0", "id": 1, "result": {"protocolVersion": "2025-06-18"}});
    let log = format!("{handshake}\n{}\n", page("a", json!("2")));
    assert_eq!(strings(&tools_of(format!("{log}{}", page("b", Value::Null))), "name"), ["a", "b"]);
    Sandbox::new()
        .write("log", log)
        .run(&["surface", "log"])
        .fails(2, "one page of a longer listing");
}

#[test]
fn what_is_not_a_surface_is_named_for_what_it_is() {
    let refusal =
        |content: &str| Sandbox::new().write("source", content).run(&["surface", "source"]);
    refusal("<!doctype html>").fails(2, "is HTML or XML");
    refusal("").fails(2, "is empty");
    refusal(r#"{"name": "app", "version": "1"}"#)
        .fails(2, "not a tool surface (its fields are name, version)");
    refusal("[1, 2]").fails(2, "no usable tool: the entry on line 1 has no name");
    refusal(&json!(vec![json!({"name": "a"}); 20_001]).to_string())
        .fails(2, "limit of 20000 tools");
}

#[test]
fn a_snapshot_on_standard_input_hashes_like_its_sources() {
    let sandbox = Sandbox::new();
    sandbox.write("card.json", json!({"skills": [{"id": "plan", "name": "Plan a route"}]}));
    sandbox
        .write("api.yaml", "openapi: 3.0.0\npaths: {/a: {get: {operationId: plan}}}")
        .write("f.json", json!([{"name": "f", "parameters": {}}]));
    let sources = ["card.json", "api.yaml", "f.json", LIBRARY];
    sandbox.run(&[&["surface", "--out", "snapshot"], &sources[..]].concat()).exits(0);
    let direct = sandbox.run(&[&["lint", "--json"], &sources[..]].concat()).json();
    let piped = Run::of(
        sandbox
            .command(&["lint", "--json", "-"])
            .stdin(std::fs::File::open(sandbox.path("snapshot")).unwrap()),
    )
    .json();
    assert_eq!(
        (&piped["surface"]["hash"], &piped["score"]),
        (&direct["surface"]["hash"], &direct["score"])
    );
}

#[test]
fn collisions_and_confusion_between_sources_are_measured() {
    let sandbox = Sandbox::new();
    let copy = std::fs::read_to_string(THERMOSTAT).unwrap();
    sandbox.write("home.json", &copy).write("cabin.json", &copy);
    let report = sandbox
        .run(&["scan", "home.json", "cabin.json", LIBRARY, "--jury", "lexical", "--json"])
        .exits(0)
        .json();
    assert_conforms(&report);
    assert_eq!(report["surface"]["tools"][3]["name"], "cabin__read_temperature");
    assert_eq!(
        report["surface"]["tools"][3]["x-tooljury"],
        json!({"origin": "cabin", "declaredName": "read_temperature"})
    );
    assert_eq!(
        strings(&report["defects"], "rule").iter().filter(|rule| *rule == "name-collision").count(),
        6
    );
    let origins = &report["score"]["origins"];
    assert_eq!(strings(origins, "name"), ["home", "cabin", "tools"]);
    let lost = |index: usize| origins[index]["lost_to_others"].as_f64().unwrap();
    assert!(lost(0) + lost(1) > 60.0 && lost(2) < 10.0, "{origins}");
}

#[test]
fn skills_are_scored_on_selection_alone() {
    let judge = Server::start(|request| match request.json["tools"][0]["function"]["description"]
        .as_str()
        .unwrap()
    {
        "Plan a route\nFinds the way.\n(tags: maps)" => calls("s1", json!({"to": "Oslo"})),
        _ => says("No."),
    });
    let sandbox = Sandbox::new();
    sandbox.write("card.json", json!({"skills": [{"id": "s1", "name": "Plan a route", "description": "Finds the way.", "tags": ["maps"]}]}));
    sandbox
        .write("suite.yaml", "- {request: To Oslo, expect: {tool: s1}}")
        .write("jury.toml", config(&judge, &["a"], ""));
    let report = sandbox
        .run(&["scan", "card.json", "--judges", "jury.toml", "--suite", "suite.yaml", "--json"])
        .exits(0)
        .json();
    assert_eq!(report["ballots"][0]["outcome"], "right");
    assert_eq!(
        (&report["score"]["value"], &report["score"]["categories"]["arguments"]["value"]),
        (&json!(100.0), &Value::Null)
    );
}
