//! Tools that say they are deprecated, and what replaces them.

use std::collections::{HashMap, HashSet};

use super::{Tool, wording};
use crate::base::text::{Pattern, words};

/// Each deprecated tool whose replacement is listed, with that replacement.
pub fn replacements<'a>(tools: &[&'a Tool]) -> HashMap<&'a str, &'a str> {
    let (old, current): (Vec<&Tool>, Vec<&Tool>) = tools.iter().partition(|it| is_deprecated(it));
    if old.is_empty() {
        return HashMap::new();
    }
    let names = HashSet::<_>::from_iter(current.iter().map(|tool| tool.name()));
    let versions: HashMap<_, _> =
        current.iter().map(|tool| (unversioned(tool.name()), tool.name())).collect();
    let replacement = |tool: &&'a Tool| {
        let is_in_name = |it: char| it.is_alphanumeric() || "_-.".contains(it);
        let mut named = tool.description().split(|it| !is_in_name(it));
        let named = named.find_map(|word| names.get(word.trim_end_matches('.')));
        Some((tool.name(), *named.or_else(|| versions.get(&unversioned(tool.name())))?))
    };
    old.iter().filter_map(replacement).collect()
}

fn is_deprecated(tool: &Tool) -> bool {
    // Not "lists deprecated packages", nor "`page` is deprecated", nor "replaces the deprecated one".
    static SAYS_SO: Pattern = Pattern::new(
        r"(?:^[^a-z0-9]*|[(\[]|\b(?:this|tool|endpoint|operation|function|method|it)\s(?:is|has\sbeen)\s(?:now\s)?)
        (?:deprecated|obsolete|superseded)\b",
    );
    let flags = [&tool.json, &tool.json["annotations"], &tool.json["_meta"]];
    let title = tool.json["title"].as_str();
    flags.iter().any(|holder| holder["deprecated"] == true)
        || title
            .into_iter()
            .chain(wording::sentences(tool.description()))
            .any(|it| SAYS_SO.is_in(it))
}

fn unversioned(name: &str) -> Vec<String> {
    let is_version = |word: &String| word.trim_start_matches('v').parse::<u32>().is_ok();
    let mut words = words::split(name);
    words.retain(|word| !is_version(word) && !words::is_among(word, "deprecated legacy old"));
    words
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::surface::Surface;

    #[test]
    fn only_a_tool_that_says_so_of_itself_and_has_a_successor_is_replaced() {
        let tool = |name: &str, about: &str| json!({"name": name, "description": about});
        let surface = Surface::for_test(json!([
            tool("load", "Loads a page. DEPRECATED: use load_text instead."),
            tool("load_text", "Replaces the deprecated load."),
            tool("list_old", "Lists deprecated pages, which load_text can read."),
            tool("save", "Saves a page. `force` is deprecated; see load_text."),
            tool("print", "This tool is deprecated."),
            {"name": "findPets", "deprecated": true},
            {"name": "findPetsV2"},
        ]));
        let found = super::replacements(&surface.callable());
        assert_eq!(found, [("load", "load_text"), ("findPets", "findPetsV2")].into());
    }
}
