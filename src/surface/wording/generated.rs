//! Names and summaries that a web framework made up.

use crate::base::text::words;
use crate::surface::Tool;

/// The handler's own name, where FastAPI has added the route and the method to it.
pub fn handler(tool: &Tool) -> Option<&str> {
    let (rest, method) = tool.name().rsplit_once('_')?;
    if !words::is_among(method, "get post put patch delete") {
        return None;
    }
    if let Some((_, path)) = tool.route() {
        let route = path.replace(|c: char| !c.is_alphanumeric(), "_");
        return rest.strip_suffix(&route).filter(|name| !name.is_empty());
    }
    // With no route to go by, it starts at a word that the name has had, or before a `{placeholder}`.
    let parts = Vec::from_iter(rest.split('_'));
    let stems = Vec::from_iter(parts.iter().map(|part| words::stem(part)));
    let starts_route = |at: &usize| {
        (*at > 1 && stems[..*at].contains(&stems[*at]))
            || words::is_among(parts[*at], "api v1 v2")
            || parts.get(at + 1) == Some(&"")
    };
    let start = (1..parts.len()).find(starts_route)?;
    Some(&rest[..parts[..start].join("_").len()])
}

/// The description without a first line that is only the handler's name, where more follows.
pub fn without_summary(tool: &Tool) -> &str {
    let name = words::split(handler(tool).unwrap_or(tool.name()));
    let parts = tool.description().split_once('\n');
    let rest =
        parts.filter(|(summary, _)| words::split(summary) == name).map(|(_, rest)| rest.trim());
    rest.unwrap_or(tool.description())
}
