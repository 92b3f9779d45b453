//! A user's own labelled requests, for one surface.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::{Item, Table};
use crate::base::{Result, text};
use crate::suite::{Expectation, Task};
use crate::surface::Surface;

pub fn read(path: &Path, surface: Surface) -> Result<Vec<Item>> {
    let table = Table::read(path, ["request query", "tool label", "arguments", "id"], 2)?;
    let surface = Arc::new(surface);
    let (names, mut ids) = (Vec::from_iter(surface.tool_names()), HashSet::new());
    let item = |(index, (line, [request, tool, arguments, id])): (usize, &(u64, [String; 4]))| {
        let tool = Some(tool.trim()).filter(|tool| !tool.is_empty());
        if let Some(tool) = tool.filter(|tool| !names.contains(tool)) {
            let hint = text::suggest(tool, names.iter().copied());
            let error = table.error(*line, format!("there is no tool `{}`", text::clip(tool, 80)));
            return Err(error.fix(format!("leave it empty for no call, or {hint}")));
        }
        let id = if id.trim().is_empty() { (index + 1).to_string() } else { id.trim().into() };
        if request.trim().is_empty() || !ids.insert(id.clone()) {
            let error = table.error(*line, "the request is empty, or the id is not new");
            return Err(error.fix("give each row a request and an id of its own"));
        }
        let arguments = table.object(*line, arguments)?;
        let expect = Expectation { tool: tool.map(String::from), arguments, ..Default::default() };
        let task = Task { id, request: request.clone(), expect, ..Task::default() };
        Ok(Item { task, surface: Arc::clone(&surface), is_held_out: true })
    };
    table.rows.iter().enumerate().map(item).collect()
}
