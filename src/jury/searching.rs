//! What a judge is told under a client that defers its tools.

use itertools::Itertools;
use serde_json::json;

use crate::model::ToolSpec;
use crate::surface::client::{ClientView, Index};

/// And one more for each step of the task.
pub const MOST_SEARCHES: usize = 5;
pub const LONGEST_QUERY: usize = 2_000;

pub fn tool(index: &Index) -> ToolSpec {
    let by_name = if index.search.shows_names {
        " `select:NAME,NAME` loads tools by their names."
    } else {
        ""
    };
    let query = json!({"type": "string", "description": format!("Words for what you need to do.{by_name}")});
    ToolSpec {
        name: index.search.tool.clone(),
        description: "Searches the tools that are not loaded yet, and loads the best matches so that you can call them.".into(),
        parameters: json!({"type": "object", "properties": {"query": query}, "required": ["query"]}),
    }
}

/// For the system prompt.
pub fn notice(view: &ClientView, index: &Index) -> String {
    let mut names = view.tools.iter().filter(|it| it.is_deferred).map(|it| json!(it.name));
    let names = index
        .search
        .shows_names
        .then(|| format!(" The names of those tools are {}.", names.join(" ")));
    format!(
        "\n\nMost of your tools are not loaded, and can be called only once a search has loaded them. Search before you decide; a search does not count as a call.{}",
        names.unwrap_or_default()
    )
}

pub fn result<'a>(loaded: impl Iterator<Item = &'a String>) -> String {
    match loaded.collect_vec() {
        names if names.is_empty() => "No tool matches.".into(),
        names => json!({"loaded": names}).to_string(),
    }
}
