//! Data sets in which people have labelled the right tool for a request.

mod bfcl;
mod metatool;
mod own;
mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

pub use bfcl::{CATEGORIES, read as bfcl};
pub use metatool::read as metatool;
pub use own::read as own;
pub use table::Table;

use crate::base::{Document, Error, Result};
use crate::suite::{Expectation, Task};
use crate::surface::{Surface, Tool};

pub struct Item {
    pub task: Task,
    /// The tools that it is put before. Several items may share them.
    pub surface: Arc<Surface>,
    /// Held-out items never set a threshold.
    pub is_held_out: bool,
}

impl Item {
    /// `index` is its place among the items of its kind.
    fn new(
        id: String,
        request: String,
        expect: Expectation,
        tools: Vec<Tool>,
        index: usize,
    ) -> Self {
        let task = Task { id, request, expect, ..Task::default() };
        Self { task, surface: Arc::new(Surface::of_tools(tools)), is_held_out: index % 2 == 1 }
    }
}

fn tool(name: &Value, description: &Value, parameters: Value) -> Option<Tool> {
    Tool::named(json!({"name": name, "description": description, "inputSchema": parameters}))
}

/// The values of a file of JSON lines.
pub fn rows(path: &Path) -> Result<Vec<Value>> {
    Ok(match Document::read(path)?.value {
        Value::Array(rows) => rows,
        only => vec![only],
    })
}

/// The shortest name with one of the endings, so that `multiple` is not taken for `live_multiple`.
pub fn find(folder: &Path, endings: &[&str]) -> Result<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let found = names
        .filter(|name| endings.iter().any(|ending| name.ends_with(ending)))
        .min_by_key(|name| (name.len(), name.clone()));
    found.map(|name| folder.join(name)).ok_or_else(|| {
        Error::input(format!("holds no file that ends in {}", endings.join(" or ")))
            .fix("docs/research.md says where the data comes from")
            .about(folder.display())
    })
}
