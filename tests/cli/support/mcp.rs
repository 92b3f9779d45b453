//! The answers of a scripted Streamable HTTP server.

use axum::response::Response;
use serde_json::{Value, json};

use super::http::{Request, ok, status};

pub fn reply(request: &Request, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": request.json["id"], "result": result})
}

pub fn tools(description: &str) -> Value {
    json!({"tools": [{"name": "find_note", "description": description, "inputSchema": {"type": "object"}}]})
}

/// A plain server of the 2025 revisions with one tool.
pub fn answer(request: &Request, description: &str) -> Response {
    match request.json["method"].as_str() {
        None => status(405, ""),
        Some("initialize") => ok(reply(
            request,
            json!({"protocolVersion": "2025-06-18", "serverInfo": {"name": "notes"}}),
        )),
        Some("notifications/initialized") => status(202, ""),
        Some("tools/list") => ok(reply(request, tools(description))),
        Some(_) => status(400, "not initialized"),
    }
}
