//! What single providers and gateways need, refuse or ignore.

use serde_json::{Value, json};

use crate::support::http::{Server, ok, status};
use crate::support::judges::calls;
use crate::support::vendors::{answer, judge, pause, pauses, with_jury};
use crate::support::{Run, Sandbox, THERMOSTAT, mcp, strings};

fn scan(server: &Server, settings: &str) -> Run {
    let sandbox =
        with_jury(&judge("j", server, settings), pauses(3)).with_variable("TEAM", "team-7Qx41z");
    sandbox.scan_suite(&[THERMOSTAT])
}

fn bodies(settings: &str) -> Vec<Value> {
    let server = Server::start(|request| answer(request, pause));
    scan(&server, settings).exits(0);
    server.requests().into_iter().map(|it| it.json).collect()
}

#[test]
fn the_shared_prefix_is_marked_for_the_providers_cache() {
    let first = &bodies("provider = 'openai'")[0];
    assert_eq!(first["input"][0]["content"][0]["prompt_cache_breakpoint"]["mode"], "explicit");
    assert!(first.get("instructions").is_none());
    assert!(
        bodies("provider = 'openrouter'")[0]["messages"][0]["content"][0]["cache_control"]
            .is_object()
    );
    let keyed = bodies("provider = 'mistral'")
        .into_iter()
        .map(|it| (it["prompt_cache_key"].as_str().unwrap().to_owned(), it["tools"].to_string()));
    assert_eq!(
        std::collections::HashSet::<_>::from_iter(keyed).len(),
        2,
        "one key for each order of the tools"
    );
}

#[test]
fn a_complaint_about_a_field_is_met_and_the_scan_goes_on() {
    type Case = (&'static str, fn(&Value) -> bool, &'static str);
    let cases: [Case; 3] = [
        (
            "provider = 'openai'",
            |it| it.get("prompt_cache_options").is_some(),
            "Unknown parameter: 'prompt_cache_options'",
        ),
        (
            "provider = 'mistral'",
            |it| it["top_p"] != 1,
            "top_p must be 1 when using greedy sampling.",
        ),
        (
            "provider = 'anthropic'\nreasoning = 'none'",
            |it| it["thinking"]["type"] == "disabled",
            "thinking cannot be disabled",
        ),
    ];
    for (settings, is_refused, complaint) in cases {
        let server = Server::start(move |it| {
            if is_refused(&it.json) { status(400, complaint) } else { answer(it, pause) }
        });
        let report = scan(&server, settings).exits(0).json();
        assert!(is_refused(&server.requests()[0].json), "{settings}");
        assert_eq!(report["jury"]["judges"][0]["settings"]["temperature"], 0.0);
    }
}

#[test]
fn a_temperature_that_is_ignored_is_not_stated_as_used() {
    let server = Server::start(|request| answer(request, pause));
    let used = |settings| {
        scan(&server, settings).json()["jury"]["judges"][0]["settings"]["temperature"].take()
    };
    assert_eq!(
        [used("provider = 'deepseek'"), used("provider = 'deepseek'\nreasoning = 'none'")],
        [Value::Null, json!(0.0)]
    );
}

#[test]
fn a_judges_own_headers_are_sent_and_stay_secret() {
    let server = Server::start(|request| match request.header("x-team") {
        "" => status(400, "the x-team header is required"),
        team => status(404, format!("no model for {team}")),
    });
    scan(&server, "provider = 'vllm'").exits(3).says("add that header");
    assert_eq!(server.requests().len(), 1);
    let run = scan(&server, "provider = 'vllm'\nheaders = { x-team = '${TEAM}' }");
    assert!(!run.says("no model for [redacted]").stdout.contains("7Qx41z"));
    scan(&server, "provider = 'vllm'\nheaders = { x-team = '${UNSET}' }")
        .fails(2, "UNSET is not set");
}

#[test]
fn a_call_that_an_error_quotes_is_scored_as_that_call() {
    let server = Server::start(|request| {
        let tool = &request.json["tools"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it.to_string().contains("\"pause"))
            .unwrap()["function"];
        let call =
            json!({"name": tool["name"], "arguments": {"days": "credit balance"}}).to_string();
        status(400, json!({"error": {"code": "tool_use_failed", "failed_generation": call}}))
    });
    assert_eq!(
        strings(&scan(&server, "provider = 'groq'").exits(0).json()["ballots"], "outcome"),
        ["wrong-arguments"; 3]
    );
}

#[test]
fn a_failing_model_is_named_at_once_even_if_it_recovers() {
    let has_failed = std::sync::atomic::AtomicBool::new(false);
    let server =
        Server::start(move |_| match has_failed.swap(true, std::sync::atomic::Ordering::Relaxed) {
            false => status(500, "the runner crashed"),
            true => calls("none", json!({})),
        });
    scan(&server, "provider = 'vllm'")
        .exits(0)
        .says("the model m failed, and is tried again: HTTP 500: the runner crashed");
}

/// An MCP server and its authorisation server, whose metadata names another issuer and whose token reply is loosely typed.
fn loose_authority() -> Server {
    Server::start(|request| {
        let url = format!("http://{}", request.header("host"));
        match request.uri.path() {
            "/.well-known/oauth-protected-resource/mcp" => {
                ok(json!({"resource": format!("{url}/mcp"), "scopes_supported": ["read"]}))
            }
            "/.well-known/oauth-authorization-server" => ok(
                json!({"issuer": "https://login.example", "code_challenge_methods_supported": ["S256"],
                "authorization_endpoint": format!("{url}/a"), "registration_endpoint": format!("{url}/register"), "token_endpoint": format!("{url}/token")}),
            ),
            "/register" => status(400, format!("no scope {}", request.json["scope"])),
            "/token" => {
                ok(json!({"access_token": "tk-8812aa", "expires_in": "3600", "scope": ["read"]}))
            }
            _ if request.header("authorization") == "Bearer tk-8812aa" => {
                mcp::answer(request, "Finds.")
            }
            _ => status(401, ""),
        }
    })
}

#[test]
fn a_sign_in_takes_a_named_issuer_and_a_loose_reply_and_registers_its_scope() {
    let server = loose_authority();
    let sandbox = Sandbox::new()
        .with_variable("TOOLJURY_OAUTH_CLIENT_SECRET", "se-7731bb")
        .with_variable("BROWSER", "true");
    let list =
        |more: &[&str]| sandbox.run(&[&["surface", &format!("{}/mcp", server.url)], more].concat());
    list(&["--oauth-client-id", "c"]).fails(3, "https://login.example").says("--oauth-issuer");
    assert_eq!(
        list(&["--oauth-client-id", "c", "--oauth-issuer", "https://login.example"]).tool_names(),
        ["find_note"]
    );
    list(&["--login", "--oauth-issuer", "https://login.example"]).fails(3, "no scope \"read\"");
}

#[test]
fn an_old_drafts_bound_is_a_finding_and_one_without_a_file_has_githubs_hash() {
    let server = Server::start(|request| match request.json["method"] == "tools/list" {
        true => ok(mcp::reply(
            request,
            json!({"tools": [{"name": "set_timer", "inputSchema": {"type": "object", "properties": {"n": {"minimum": 0, "exclusiveMinimum": true}}}}]}),
        )),
        false => mcp::answer(request, ""),
    });
    let results = Sandbox::new().run(&["lint", &server.url, "--format", "sarif"]).json()["runs"][0]
        ["results"]
        .take();
    assert!(results.to_string().contains("a boolean as an exclusive bound"));
    assert!(
        results
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["partialFingerprints"]["primaryLocationLineHash"].is_string())
    );
}
