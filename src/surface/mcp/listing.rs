//! Asking an open session for every page of its tools.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::base::{Error, document, text};
use crate::surface::{FaultKind, Source, Surface, Tool, check_tool_count};
use crate::transport::TIMEOUTS_PER_SOURCE;
use crate::transport::mcp::{Failure, INVALID_PARAMS, METHOD_NOT_FOUND, Session, Transport};

const MAX_PAGES: usize = 5_000;

pub async fn list(
    session: &mut Session<'_, impl Transport>,
    mut source: Source,
    server: &Value,
) -> Result<Surface, Failure> {
    let field =
        |name: &str| server[name].as_str().filter(|text| !text.is_empty()).map(String::from);
    source.name = field("name").unwrap_or(source.name);
    source.version = field("version");
    source.revision = session.revision.clone();

    let instructions = field("instructions").unwrap_or_default().trim().into();
    let mut surface = Surface { instructions, ..Surface::of(source) };
    let waited = session.timeout.saturating_mul(TIMEOUTS_PER_SOURCE);
    let paged = tokio::time::timeout(waited, read_pages(session, &mut surface)).await;
    match paged.unwrap_or(Err(Failure::Silent { method: "tools/list", waited })) {
        Ok(()) => Ok(surface),
        Err(cause @ Failure::Other(_)) => Err(cause),
        Err(Failure::Refused { error, .. })
            if surface.tools.is_empty() && error["code"] == METHOD_NOT_FOUND =>
        {
            Ok(surface)
        }
        Err(cause) if surface.tools.is_empty() => Err(cause),
        Err(cause) => Err(Failure::Partial { tools: surface.tools.len(), cause: cause.into() }),
    }
}

async fn read_pages(
    session: &mut Session<'_, impl Transport>,
    surface: &mut Surface,
) -> Result<(), Failure> {
    let mut cursor = Value::Null;
    let mut cursors = HashSet::new();
    let mut entries_seen = 0;
    for _ in 0..MAX_PAGES {
        let params = if cursor.is_null() { json!({}) } else { json!({"cursor": cursor}) };
        let page = session.request("tools/list", params, session.timeout).await;
        if cursor == "" && was_last_page(&page, surface) {
            let detail = "the server ends its listing with an empty `nextCursor`, which the \
                              protocol reads as another page";
            surface.fault(FaultKind::Protocol, detail.into(), None);
            return Ok(());
        }
        let mut page = page?;
        let Some(Value::Array(entries)) = page.get_mut("tools").map(Value::take) else {
            return Err(Error::incomplete("the answer to `tools/list` has no `tools` array").into());
        };
        for entry in entries {
            entries_seen += 1;
            check_tool_count(entries_seen)?;
            match Tool::named(entry) {
                Some(tool) => surface.tools.push(tool),
                None => {
                    let detail = format!("entry {entries_seen} of the list has no name");
                    surface.fault(FaultKind::BadEntry, detail, None);
                }
            }
        }
        cursor = page["nextCursor"].clone();
        if cursor.is_null() {
            return Ok(());
        }
        if !cursors.insert(cursor.to_string()) {
            return Err(endless("the server gave the same cursor twice", surface));
        }
    }
    Err(endless(&format!("it is longer than the limit of {MAX_PAGES} pages"), surface))
}

/// An empty cursor is valid, but many servers mean "no more" by it. Asked for that page, they
/// reject the cursor or start again from the top.
fn was_last_page(next: &Result<Value, Failure>, so_far: &Surface) -> bool {
    match next {
        Ok(page) => {
            let first_named = document::items(&page["tools"]).find(|it| it["name"].is_string());
            first_named == so_far.tools.first().map(|tool| &tool.json)
                && page["nextCursor"].is_string()
        }
        Err(Failure::Refused { error, .. }) => error["code"] == INVALID_PARAMS,
        Err(_) => false,
    }
}

fn endless(reason: &str, so_far: &Surface) -> Failure {
    let tools = text::count(so_far.tools.len(), "tool");
    Error::incomplete(format!("the listing had not ended after {tools}: {reason}"))
        .fix("correct the server's paging; a part of a listing is never scored")
        .into()
}
