//! A saved `tools/list` answer.

use serde_json::Value;

use super::tool::Anchor;
use super::{FaultKind, Source, SourceKind, Surface, Tool};
use crate::document::Document;
use crate::error::{Error, Result};

pub fn read(mut document: Document) -> Result<Surface> {
    let mut surface = Surface::of(Source::new(&document.text.name, SourceKind::McpListing));
    let at = ["/result/tools", "/tools", ""]
        .into_iter()
        .find(|at| document.value.pointer(at).is_some_and(Value::is_array))
        .ok_or_else(|| Error::input("holds no tool list").fix("expected {\"tools\": [...]}"))?;
    let cursor = document.value.pointer(&at.replace("tools", "nextCursor"));
    if cursor.and_then(Value::as_str).is_some_and(|cursor| !cursor.is_empty()) {
        return Err(Error::input("is one page of a longer listing").fix("scan the live server"));
    }
    let Some(Value::Array(entries)) = document.value.pointer_mut(at).map(Value::take) else {
        return Ok(surface);
    };
    for (index, entry) in entries.into_iter().enumerate() {
        let anchor = Anchor {
            within: String::new(),
            text: document.text.clone(),
            at: format!("{at}/{index}"),
        };
        match Tool::new(entry, vec![anchor]) {
            Some(tool) => surface.tools.push(tool),
            None => {
                surface.fault(FaultKind::BadEntry, format!("entry {} has no name", index + 1), None)
            }
        }
    }
    Ok(surface)
}
