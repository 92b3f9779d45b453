//! `probe` against scripted servers on loopback.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::http::{Server, ok, open_stream, status};
use crate::support::{Sandbox, assert_conforms, strings};

pub const THRIVING: &str = r#"{"stars": 100, "chat_sessions": 1000, "feedback_count": 100, "feedback_mean": 95, "reviewers": 9, "age_days": 400}"#;

/// With full marks for all but its services.
pub fn card(origin: &str, services: &[(&str, &str)]) -> Value {
    let services = Vec::from_iter(
        services
            .iter()
            .map(|(name, path)| json!({"name": name, "endpoint": format!("{origin}{path}")})),
    );
    let description = "Gives the tide at any harbour. ".repeat(17);
    json!({"name": "Tide tables", "description": description, "image": "ipfs://picture", "services": services, "registrations": [{"agentId": 7, "agentRegistry": "eip155:8453:0x1"}]})
}

pub fn figures(report: &Value) -> (u64, u64, u64, &str) {
    let layer = |name: &str| report["scores"][format!("{name}_score")].as_u64().unwrap();
    (
        layer("metadata"),
        layer("liveness"),
        layer("community"),
        report["scores"]["quality_tier"].as_str().unwrap(),
    )
}

pub fn signal<'a>(report: &'a Value, id: &str) -> (u64, &'a str) {
    let signal =
        report["signals"].as_array().unwrap().iter().find(|signal| signal["id"] == id).unwrap();
    (signal["points"].as_u64().unwrap(), signal["evidence"].as_str().unwrap())
}

fn demand() -> Value {
    let entry = json!({"scheme": "exact", "network": "base", "asset": "0x1", "maxAmountRequired": "10", "payTo": "0x2", "resource": "https://tides.example/year", "description": "A year of tides."});
    json!({"x402Version": 1, "accepts": [entry]})
}

/// MCP at /mcp, and a paid route that takes only POST at /year.
fn agent(tools: Value) -> Server {
    Server::start(move |request| {
        let result = match (request.uri.path(), request.json["method"].as_str()) {
            ("/year", _) if request.method == "POST" => return status(402, demand()),
            ("/mcp", Some("initialize")) => {
                json!({"protocolVersion": "2025-06-18", "serverInfo": {"name": "tides"}})
            }
            ("/mcp", Some("tools/list")) => json!({"tools": tools}),
            ("/mcp", Some("tools/call")) => {
                json!({"content": [{"type": "text", "text": "a private answer"}]})
            }
            _ => return status(404, ""),
        };
        ok(json!({"jsonrpc": "2.0", "id": request.json["id"], "result": result}))
    })
}

fn reader(name: &str) -> Value {
    json!({"name": name, "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": true}})
}

fn probe(sandbox: &Sandbox, card: &Value, more: &[&str]) -> Value {
    sandbox
        .write("card.json", card)
        .run(&[&["probe", "card.json", "--json", "--allow-private"], more].concat())
        .exits(0)
        .json()
}

#[test]
fn a_report_verifies_renders_signs_ranks_and_grows_stale() {
    let (sandbox, server) = (Sandbox::new(), agent(json!([reader("next_tide")])));
    let card = card(&server.url, &[("MCP", "/mcp?key=hunter2hunter2"), ("x402", "/year")]);
    let report = probe(
        sandbox.write("fans.json", THRIVING),
        &card,
        &["--community", "fans.json", "--out", "probe.json"],
    );
    assert_conforms(&report);
    assert_eq!(
        (
            &report["flags"]["tool_call_ok"],
            signal(&report, "x402").0,
            signal(&report, "excellence").0
        ),
        (&json!(true), 15, 5)
    );
    assert!(
        !["hunter2", "/mcp", "a private answer"]
            .iter()
            .any(|private| report.to_string().contains(private))
    );
    assert!(
        server.requests().iter().all(
            |it| it.header("x-payment").is_empty() && it.header("payment-signature").is_empty()
        )
    );

    sandbox.run(&["keygen", "--out", "key.pem"]).exits(0);
    sandbox.run(&["sign", "probe.json", "--key", "key.pem"]).exits(0);
    assert!(
        sandbox
            .run(&["verify", "probe.dsse.json", "--key", "key.pem"])
            .exits(0)
            .stdout
            .contains("tier S")
    );
    for format in ["html", "markdown", "sarif", "junit", "csv"] {
        assert!(
            sandbox
                .run(&["render", "probe.json", "--format", format])
                .exits(0)
                .stdout
                .contains("services"),
            "{format}"
        );
    }
    for (pointer, value) in [
        ("/scores/quality_score", json!(100)),
        ("/evidence/endpoints/0/mcp/tools", json!(9)),
        ("/quality_scored_at", json!("2020-01-01T00:00:00Z")),
    ] {
        let mut edited = report.clone();
        *edited.pointer_mut(pointer).unwrap() = value;
        sandbox.write("edited.json", edited).run(&["verify", "edited.json"]).exits(1);
    }

    let mut old = sandbox.json("edited.json");
    old["evidence_hash"] = sandbox.run(&["verify", "edited.json", "--json"]).json()["reports"][0]["mismatches"][0]["recomputed"].clone();
    assert!(
        sandbox
            .write("old.json", old)
            .run(&["verify", "old.json"])
            .exits(0)
            .stdout
            .contains("tier A (S")
    );
    assert!(sandbox.run(&["render", "old.json", "--format", "badge"]).stdout.contains("stale"));
    let ranking = sandbox.run(&["rank", "old.json", "probe.json", "--json"]).exits(0).json();
    assert_eq!(strings(&ranking["groups"][0]["entries"], "grade")[1], "A");
    sandbox
        .run(&["probe", "card.json", "--offline", "--fail-under", "25"])
        .exits(1)
        .says("22 is below");
}

#[test]
fn only_a_tool_that_is_safe_or_named_is_called() {
    let needing = |name: &str, schema: Value| json!({"name": name, "inputSchema": schema, "annotations": {"readOnlyHint": true}});
    let tools = json!([
        {"name": "delete_everything", "inputSchema": {"type": "object"}},
        {"name": "list_tides"},
        reader("purge_cache"),
        reader("twin"), {"name": "twin"},
        needing("get_tide", json!({"required": ["harbour"]})),
        needing("get_either", json!({"anyOf": [{"required": ["a"]}, {"required": ["b"]}]})),
    ]);
    for (named, expected) in
        [(None, None), (Some("get_tide"), None), (Some("list_tides"), Some("list_tides"))]
    {
        let server = agent(tools.clone());
        probe(
            &Sandbox::new(),
            &card(&server.url, &[("MCP", "/mcp")]),
            &Vec::from_iter(named.into_iter().flat_map(|name| ["--call", name])),
        );
        let calls = server
            .requests()
            .into_iter()
            .filter(|it| it.json["method"] == "tools/call")
            .map(|it| it.json["params"]["name"].clone());
        assert_eq!(Vec::from_iter(calls), Vec::from_iter(expected));
    }
}

#[test]
fn loopback_is_left_alone_unless_it_is_allowed_and_unlocked() {
    let (sandbox, server) = (Sandbox::new(), agent(json!([reader("next_tide")])));
    let port = server.url.rsplit(':').next().unwrap();
    for origin in
        [server.url.clone(), format!("http://localhost:{port}"), format!("http://0x7f.1:{port}")]
    {
        let run = sandbox
            .write("card.json", card(&origin, &[("MCP", "/mcp"), ("A2A", "/"), ("web", "/")]))
            .run(&["probe", "card.json", "--json"]);
        assert_eq!(figures(&run.exits(0).says("--allow-private").json()), (22, 0, 0, "F"));
        sandbox.run(&["probe", &origin]).fails(2, "--allow-private");
    }
    probe(&sandbox, &card(&server.url, &[("MCP", "/mcp")]), &["--offline"]);
    let thin = probe(
        &sandbox,
        &json!({"name": "bot", "services": [{"name": "MCP", "endpoint": server.url}]}),
        &[],
    );
    assert!(
        thin["recommendations"][0].as_str().unwrap().contains("probed from a metadata score of 8")
    );
    assert!(server.requests().is_empty());
}

#[test]
fn dead_silent_endless_and_refusing_endpoints_get_tier_c() {
    let server = Server::unrecorded(|request| match request.uri.path() {
        "/silent" => open_stream(String::new()),
        "/endless" => axum::response::Response::new(axum::body::Body::from_stream(
            futures_util::stream::repeat_with(|| Ok::<_, std::io::Error>(vec![b' '; 1 << 16])),
        )),
        "/card" => ok(
            json!({"name": "Tides", "skills": [{"id": "a"}], "url": format!("http://{}/rpc", request.header("host"))}),
        ),
        _ => status(500, r#"{"error": "down"}"#),
    });
    let closed = Server::unrecorded(|_| status(200, "")).url.clone();
    for (origin, service) in [
        (&closed, ("MCP", "/")),
        (&server.url, ("MCP", "/silent")),
        (&server.url, ("API", "/endless")),
        (&server.url, ("A2A", "/card")),
    ] {
        let report = probe(&Sandbox::new(), &card(origin, &[service]), &["--timeout", "0.5"]);
        assert_eq!(figures(&report).3, "C", "{service:?}");
        assert!(!report["flags"].to_string().contains("true"), "{service:?}");
    }
}

#[test]
fn every_kind_of_source_is_read() {
    let (sandbox, registration) = (Sandbox::new(), card("https://tides.example", &[]));
    let served = registration.clone();
    let server = Server::start(move |request| match request.uri.path() {
        "/ipfs/QmCard" | "/card.json" | "/.well-known/agent-registration.json" => {
            ok(served.clone())
        }
        _ => status(404, ""),
    });
    let data = format!(
        "data:application/json;base64,{}",
        BASE64_STANDARD.encode(registration.to_string())
    );
    for source in [&data, "ipfs://QmCard", &format!("{}/card.json", server.url), &server.url] {
        let report = sandbox
            .run(&["probe", source, "--json", "--allow-private", "--ipfs-gateway", &server.url])
            .exits(0)
            .json();
        assert_eq!(figures(&report), (20, 0, 0, "F"), "{source}");
    }
    let saved = format!(
        "HTTP/1.1 402 Payment Required\r\nPayment-Required: {}\r\n\r\n{{}}",
        BASE64_STANDARD.encode(demand().to_string())
    );
    assert_eq!(
        sandbox.write("402.http", saved).run(&["probe", "402.http", "--offline", "--json"]).json()
            ["agent"]["name"],
        "tides.example"
    );

    sandbox
        .run(&["probe", &format!("{}/gone.json", server.url), "--allow-private"])
        .fails(3, "HTTP 404");
    sandbox.run(&["probe", &server.url, "--offline"]).fails(2, "makes no connection");
    sandbox.run(&["probe", "base/7"]).fails(2, "--rpc");
    sandbox
        .write("tools.json", "[]")
        .run(&["probe", "tools.json"])
        .fails(2, "tools.json: is not an ERC-8004 registration");
    sandbox
        .write("fans.yaml", "stars: 3\nstras: 4")
        .run(&["probe", "402.http", "--offline", "--community", "fans.yaml"])
        .fails(2, "fans.yaml: line 2");
}

#[test]
fn a_listed_platform_is_tier_f() {
    let card = card("https://a.spam.example", &[("MCP", "/mcp")]);
    let gates = |host| {
        strings(&probe(&Sandbox::new(), &card, &["--offline", "--spam-host", host])["gates"], "id")
    };
    assert_eq!(
        ["Spam.example", "am.example"].map(|host| gates(host).contains(&"spam".into())),
        [true, false]
    );
}

#[test]
fn whole_numbers_with_a_point_and_any_space_after_a_sentence_are_ordinary() {
    let mut card = card("https://tides.example", &[]);
    card["registrations"][0]["agentId"] = json!(7.0);
    card["description"] = json!("Which way is the tide?\u{a0}Ask here.");
    let sandbox = Sandbox::new();
    sandbox.write("fans.json", r#"{"stars": 10.0}"#);
    let mut report = probe(&sandbox, &card, &["--offline", "--community", "fans.json"]);
    let points = ["agent-uri", "description-sentences", "stars"].map(|id| signal(&report, id).0);
    assert_eq!(points, [2, 2, 3]);

    report["scores"]["liveness_score"] = json!(0.0);
    sandbox.write("probe.json", &report).run(&["verify", "probe.json"]).exits(0);
    report["scores"]["liveness_score"] = json!("none");
    sandbox
        .write("probe.json", &report)
        .run(&["render", "probe.json"])
        .fails(2, "/scores/liveness_score");
}
