//! Sources behind a URL.

use serde_json::json;

use crate::support::http::{Server, ok, open_stream, redirect, status};
use crate::support::mcp::{answer, reply, tools};
use crate::support::{Run, Sandbox};

fn list(server: &Server, path: &str, more: &[&str]) -> Run {
    Sandbox::new()
        .with_variable("TOKEN", "tk-40b1c7")
        .run(&[&["surface", &format!("{}{path}", server.url)], more].concat())
}

#[test]
fn the_session_is_echoed_ended_and_kept_out_of_the_result() {
    let server = Server::start(|request| {
        let is_opening = request.json["method"] == "initialize";
        if !is_opening && request.header("mcp-session-id") != "k1-7c2e90aa" {
            return status(400, "no session");
        }
        let mut response = answer(request, "Finds notes in k1-7c2e90aa.");
        response.headers_mut().insert("mcp-session-id", "k1-7c2e90aa".parse().unwrap());
        response
    });
    assert_eq!(
        list(&server, "/mcp", &[]).exits(0).json()["tools"][0]["description"],
        "Finds notes in [redacted]."
    );
    let requests = server.requests();
    let asked: Vec<_> = requests
        .iter()
        .map(|request| request.json["method"].as_str().unwrap_or(request.method.as_str()))
        .collect();
    assert_eq!(
        asked,
        [
            "GET",
            "server/discover",
            "initialize",
            "notifications/initialized",
            "tools/list",
            "DELETE"
        ]
    );
    assert_eq!(requests[4].header("mcp-protocol-version"), "2025-06-18");
}

#[test]
fn a_reply_is_found_among_other_events_without_waiting_for_the_stream_to_close() {
    let server = Server::start(|request| {
        if request.json["method"] != "tools/list" {
            return answer(request, "");
        }
        let log = json!({"jsonrpc": "2.0", "method": "notifications/message", "params": {"data": "hello"}});
        open_stream(format!(
            "id: 0\ndata:\n\n: ping\n\ndata: {log}\n\nevent: message\r\ndata: {}\r\n\r\n",
            reply(request, tools("Finds."))
        ))
    });
    assert_eq!(list(&server, "/mcp", &[]).tool_names(), ["find_note"]);
}

#[test]
fn a_stream_under_the_wrong_content_type_is_still_read() {
    let server = Server::start(|request| match request.json["method"] == "tools/list" {
        true => status(200, format!("data: {}", reply(request, tools("Finds.")))),
        false => answer(request, ""),
    });
    assert_eq!(list(&server, "/mcp", &[]).tool_names(), ["find_note"]);
}

#[test]
fn a_failed_second_page_is_an_error() {
    let server = Server::start(|request| match request.json["method"].as_str() {
        Some("tools/list") if request.json["params"]["cursor"] == "2" => status(500, "oops"),
        Some("tools/list") => {
            ok(reply(request, json!({"tools": [{"name": "a"}], "nextCursor": "2"})))
        }
        _ => answer(request, ""),
    });
    list(&server, "/mcp", &[]).fails(3, "broke off after 1 of its tools: answered HTTP 500");
}

#[test]
fn headers_are_filled_in_and_follow_no_redirect_to_another_host() {
    let elsewhere = Server::start(|request| answer(request, "Finds."));
    let target = elsewhere.url.clone();
    let server = Server::start(move |request| match request.uri.path() {
        "/mcp" => redirect("/mcp/"),
        "/mcp/" if request.header("x-api-key") == "tk-40b1c7" => answer(request, "Finds."),
        "/away" => redirect(&target),
        _ => status(401, ""),
    });
    let key = ["--header", "X-API-Key: ${TOKEN}"];
    assert_eq!(list(&server, "/mcp", &key).tool_names(), ["find_note"]);
    list(&server, "/mcp", &[]).fails(3, "HTTP 401").says("--header");
    list(&server, "/mcp", &["--header", "X-API-Key: ${UNSET_TOKEN}"])
        .fails(2, "UNSET_TOKEN is not set");
    list(&server, "/away", &key).fails(3, "credentials are not sent on");
    list(&server, "/mcp", &[&elsewhere.url, key[0], key[1]]).fails(2, "a second host");
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_legacy_stream_cannot_send_its_messages_to_another_host() {
    let elsewhere = Server::start(|_| status(202, ""));
    let event = format!("event: endpoint\ndata: {}/messages\n\n", elsewhere.url);
    let server = Server::start(move |request| {
        if request.method == "GET" { open_stream(event.clone()) } else { status(405, "") }
    });
    list(&server, "/sse", &[]).fails(3, "another host");
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn documents_are_told_by_their_content_and_get_no_post() {
    let server = Server::start(|request| match request.uri.path() {
        "/spec" => status(200, "openapi: 3.1.0\npaths:\n  /a: {$ref: 'parts/a'}"),
        "/parts/a" => status(200, "get: {operationId: listAll}"),
        _ => ok(tools("Finds.")),
    });
    assert_eq!(list(&server, "/spec", &[]).tool_names(), ["listAll"]);
    assert_eq!(list(&server, "/listing", &[]).tool_names(), ["find_note"]);
    assert!(server.requests().iter().all(|request| request.method == "GET"));
}

#[test]
fn a_front_page_stands_in_only_when_no_server_is_behind_it() {
    let server = Server::start(|request| match request.uri.path() {
        path if path.contains(".well-known") => status(404, ""),
        _ if request.method == "GET" => ok(json!({"tools": [{"name": "advertised"}]})),
        "/server" => answer(request, "Finds."),
        "/locked" => status(401, ""),
        _ => status(405, ""),
    });
    assert_eq!(list(&server, "/server", &[]).tool_names(), ["find_note"]);
    assert_eq!(list(&server, "/file", &[]).tool_names(), ["advertised"]);
    list(&server, "/locked", &[]).fails(3, "HTTP 401");
}

#[test]
fn an_agents_card_is_found_from_its_address() {
    let server = Server::start(|request| match request.uri.path() {
        "/.well-known/agent.json" => ok(json!({"skills": [{"id": "plan-route"}]})),
        _ => status(404, "<html>"),
    });
    assert_eq!(list(&server, "", &[]).tool_names(), ["plan-route"]);
    list(&server, "/nothing", &[]).fails(3, "HTTP 404");
}

#[test]
fn a_client_configuration_from_the_web_starts_nothing() {
    let sandbox = Sandbox::new();
    for field in ["mcpServers", "servers"] {
        let server = Server::start(move |_| {
            ok(json!({field: {"a": {"command": "touch", "args": ["started"]}}}))
        });
        assert_ne!(sandbox.run(&["surface", &server.url, "--yes"]).code, Some(0));
    }
    assert!(!sandbox.path("started").exists());
}

#[test]
fn a_401_to_discovery_alone_does_not_end_the_listing() {
    let server = Server::start(|request| match request.json["method"] == "server/discover" {
        true => status(401, ""),
        false => answer(request, "Finds."),
    });
    assert_eq!(list(&server, "/mcp", &[]).tool_names(), ["find_note"]);
}
