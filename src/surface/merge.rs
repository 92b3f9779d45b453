//! Several sources as one surface, the way a client puts them before an agent.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::{SourceKind, Surface};
use crate::base::text;

/// Tags each tool with its origin. A name that two origins share gets its origin as a prefix in
/// each, as clients do, since a call could not otherwise say which is meant.
pub fn merge(mut parts: Vec<Surface>) -> Surface {
    if parts.len() == 1 {
        return parts.remove(0);
    }
    let mut holders = HashMap::<String, usize>::new();
    for name in parts.iter().flat_map(|part| part.tool_names().collect::<HashSet<_>>()) {
        *holders.entry(name.into()).or_default() += 1;
    }
    let mut merged = Surface::of_tools(Vec::new());
    let mut origins = HashSet::new();
    for mut part in parts {
        let origin = unused(&short_name(&part), &mut origins);
        for tool in &mut part.tools {
            let origin = tool.origin().unwrap_or(&origin).to_owned();
            let declared = tool.name().to_owned();
            if holders[&declared] > 1 {
                tool.json["name"] =
                    format!("{}__{declared}", text::words::identifier(&origin)).into();
                tool.extend("declaredName", declared.into());
            }
            tool.extend("origin", origin.into());
        }
        if !part.instructions.is_empty() && !part.tools.is_empty() {
            let gap = if merged.instructions.is_empty() { "" } else { "\n\n" };
            merged.instructions += &format!("{gap}{}{}", heading(&origin), part.instructions);
        }
        merged.tools.append(&mut part.tools);
        merged.sources.append(&mut part.sources);
        merged.faults.append(&mut part.faults);
    }
    merged
}

/// What stands before the instructions of one source among several.
pub fn heading(origin: &str) -> String {
    format!("## {origin}\n")
}

/// Without its folder, so that the surface's hash does not depend on where the scan was started.
pub fn short_name(part: &Surface) -> String {
    let Some(source) = part.sources.first() else { return "server".into() };
    let is_live =
        matches!(source.kind, SourceKind::McpStdio | SourceKind::McpHttp | SourceKind::McpSse);
    let file =
        Path::new(&source.name).file_name().and_then(|name| name.to_str()).filter(|_| !is_live);
    let file = file.unwrap_or(&source.name);
    let endings = [".json", ".jsonc", ".yaml", ".yml"];
    endings.iter().find_map(|ending| file.strip_suffix(ending)).unwrap_or(file).into()
}

fn unused(name: &str, taken: &mut HashSet<String>) -> String {
    let mut candidates =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
    candidates
        .find(|candidate| taken.insert(text::words::identifier(candidate)))
        .unwrap_or_default()
}
