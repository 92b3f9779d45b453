//! Saved lists of tools: MCP listings, snapshots, and the function lists of model providers.

use std::sync::Arc;

use serde_json::Value;

use super::detect::LIST_FIELDS;
use super::tool::Anchor;
use super::{FaultKind, Location, Source, SourceKind, Surface, Tool, check_tool_count, functions};
use crate::base::document::{self, SourceText};
use crate::base::{Document, Error, Result};

/// Reads a list that may be of either kind, or a log of several pages.
pub fn read(mut document: Document, at: &str) -> Result<Surface> {
    let mut list = Flattened::default();
    let instructions = instructions_beside(&document.value, at);
    if let Some(page) = at.strip_suffix("/tools").and_then(|page| document.value.pointer(page)) {
        list.has_more = has_next_page(page);
    }
    list.add(document.value.pointer_mut(at).map(Value::take).unwrap_or_default(), at.into())?;
    if list.has_more {
        return Err(Error::input("is one page of a longer listing: it has a `nextCursor`")
            .fix("scan the server itself, or save every page with `tooljury surface`"));
    }
    let entries = || list.entries.iter().map(|(_, entry)| entry);
    let is_mcp = entries().any(|entry| entry.get("inputSchema").is_some())
        || !entries().any(functions::is_declaration);
    let kind = if is_mcp { SourceKind::McpListing } else { SourceKind::Functions };

    let mut tools = Vec::new();
    for (at, entry) in list.entries {
        let is_function =
            !is_mcp || (entry.get("inputSchema").is_none() && functions::is_declaration(&entry));
        let anchor = Anchor::new("", &document.text, &at);
        match is_function {
            true if functions::is_built_in(&entry) => {}
            true => tools.push((at, functions::read(entry, anchor))),
            false => tools.push((at, Tool::new(entry, vec![anchor]))),
        }
    }
    let surface = collect(Source::new(&document.text.name, kind), &document.text, tools);
    // In a request to a model, that field is the caller's own system prompt.
    Ok(if is_mcp { Surface { instructions, ..surface } } else { surface })
}

/// They stand beside the list or, in a saved conversation, in the answer to the handshake.
fn instructions_beside(value: &Value, list: &str) -> String {
    let beside = list.strip_suffix("/tools").and_then(|owner| value.pointer(owner));
    let answers = document::items(value).filter_map(|message| message.get("result"));
    let mut texts = beside.into_iter().chain(answers).filter_map(|it| it["instructions"].as_str());
    texts.next().unwrap_or_default().trim().into()
}

/// Takes the tools as they stand, so that they hash as they did when they were saved.
pub fn read_snapshot(mut document: Document, at: &str) -> Surface {
    let entries = entries_at(&mut document, at);
    let tool = |(at, entry): (String, _)| {
        (at.clone(), Tool::new(entry, vec![Anchor::new("", &document.text, &at)]))
    };
    let tools = entries.into_iter().map(tool).collect();
    let source = Source::new(&document.text.name, SourceKind::Snapshot);
    let instructions = instructions_beside(&document.value, at);
    Surface { instructions, ..collect(source, &document.text, tools) }
}

/// Moves out the items of the array at a pointer, each with its own pointer.
pub fn entries_at(document: &mut Document, at: &str) -> Vec<(String, Value)> {
    let Some(Value::Array(entries)) = document.value.pointer_mut(at).map(Value::take) else {
        return Vec::new();
    };
    entries.into_iter().enumerate().map(|(index, entry)| (format!("{at}/{index}"), entry)).collect()
}

/// An entry that gave no tool becomes a fault, and the others are kept.
pub fn collect(
    source: Source,
    text: &Arc<SourceText>,
    entries: Vec<(String, Option<Tool>)>,
) -> Surface {
    let mut surface = Surface::of(source);
    let unread: Vec<&str> =
        entries.iter().filter(|(_, tool)| tool.is_none()).map(|(at, _)| &**at).collect();
    if !unread.is_empty() {
        for line in text.lines(&unread) {
            let location = Location { file: text.name.clone(), line };
            let detail = format!("the entry on line {line} has no name");
            surface.fault(FaultKind::BadEntry, detail, Some(location));
        }
    }
    surface.tools.extend(entries.into_iter().filter_map(|(_, tool)| tool));
    surface
}

#[derive(Default)]
struct Flattened {
    entries: Vec<(String, Value)>,
    /// Whether the last page seen points at another.
    has_more: bool,
}

impl Flattened {
    /// Opens pages, JSON-RPC envelopes, Gemini's groups and OpenAI's namespaces.
    fn add(&mut self, mut value: Value, at: String) -> Result<()> {
        if let Value::Array(items) = value {
            let mut items = items.into_iter().enumerate();
            return items.try_for_each(|(index, item)| self.add(item, format!("{at}/{index}")));
        }
        if value.get("jsonrpc").is_some() {
            // A saved conversation also holds the handshake and notifications.
            if value["result"].get("tools").is_some() {
                self.add(value["result"].take(), format!("{at}/result"))?;
            }
            return Ok(());
        }
        let is_group = value.get("name").is_none() || value["type"] == "namespace";
        let list =
            LIST_FIELDS.into_iter().find(|field| value.pointer(field).is_some_and(Value::is_array));
        let Some(field) = list.filter(|_| is_group) else {
            self.entries.push((at, value));
            return check_tool_count(self.entries.len());
        };
        self.has_more = has_next_page(&value);
        let inner = value.pointer_mut(field).map(Value::take).unwrap_or_default();
        self.add(inner, format!("{at}{field}"))
    }
}

/// A saved page cannot be asked whether its empty cursor means more, and it nearly always does not.
fn has_next_page(page: &Value) -> bool {
    [&page["nextCursor"], &page["next_cursor"]]
        .into_iter()
        .any(|cursor| !cursor.is_null() && cursor != "")
}
