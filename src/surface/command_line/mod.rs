//! A program's help as a surface: a tool for each command, with its operands and flags as parameters.

pub mod help_text;
mod pages;
mod program;

use serde_json::{Map, Value, json};

pub use self::pages::Page;
pub use self::program::Program;
use super::tool::EXTENSION;
use super::{FaultKind, Source, SourceKind, Surface, Tool};
use crate::base::text::words;

use self::help_text::{Flag, Help, Operand};

/// A saved page stands for its own command, or else for those that it lists.
pub fn of_text(source: String, text: &str) -> Surface {
    let help = Help::parse(text);
    let program = if help.path.is_empty() { vec!["command".into()] } else { help.path.clone() };
    of_pages(source, &program, &help, &[])
}

/// With no `pages`, the commands are known by their summaries alone.
pub fn of_pages(source: String, program: &[String], top: &Help, pages: &[Page]) -> Surface {
    let mut surface = Surface::of(Source::new(source, SourceKind::CommandHelp));
    if top.path.is_empty() {
        let fault = "the help has no usage line, and may have been misread";
        surface.fault(FaultKind::Protocol, fault.into(), None);
    }
    let root = Page { path: Vec::new(), summary: String::new(), help: None };
    let mut pending = vec![(&root, Some(top))];
    while let Some((page, help)) = pending.pop() {
        let path = [program, &page.path].concat();
        let listed = Vec::from_iter(help.into_iter().flat_map(Help::own_commands));
        let is_below = |it: &&Page| it.path.split_last().is_some_and(|(_, up)| up == page.path);
        let read = Vec::from_iter(pages.iter().filter(is_below));
        if listed.is_empty() {
            let above = (!page.path.is_empty()).then_some(top);
            surface.tools.extend(tool(&path, &page.summary, help, above));
        } else if read.is_empty() {
            surface.tools.extend(listed.iter().filter_map(|it| {
                tool(&[&path[..], std::slice::from_ref(&it.name)].concat(), &it.summary, None, None)
            }));
        }
        if help.is_none() {
            let command = path.join(" ");
            let fault = format!("`{command}` gave no help of its own, so its flags are unknown");
            surface.fault(FaultKind::Protocol, fault, None);
        }
        pending.extend(read.into_iter().rev().map(|page| (page, page.help.as_ref())));
    }
    surface
}

/// The program's own flags are left out of each command: they would be the same in all.
fn tool(path: &[String], summary: &str, help: Option<&Help>, top: Option<&Help>) -> Option<Tool> {
    let about = help.map_or("", |help| &help.about);
    let repeats_summary = about.starts_with(summary.trim_end_matches('.'));
    let description = if repeats_summary {
        about.into()
    } else {
        format!("{summary}\n\n{about}").trim().to_owned()
    };
    let (mut properties, mut required, mut spellings) = (Map::new(), Vec::new(), Map::new());
    let mut add = |name: &str, spelling: &str, schema: Value, is_required: bool| {
        let free = (1..)
            .map(|n| if n == 1 { name.into() } else { format!("{name}_{n}") })
            .find(|name| !properties.contains_key(name));
        let name: String = free.unwrap_or_default();
        required.extend(is_required.then(|| name.clone()));
        spellings.insert(name.clone(), spelling.into());
        properties.insert(name, schema);
    };
    // Two commands may share one page, as `git log` and `git show` do.
    let is_own_name = |it: &&Operand| {
        help_text::choices(&it.placeholder, "").iter().any(|choice| Some(choice) == path.last())
    };
    for it in help.into_iter().flat_map(|help| &help.operands).filter(|it| !is_own_name(it)) {
        let schema = schema(Some(&it.placeholder), &it.description, it.repeats);
        add(&it.name, &it.placeholder, schema, it.is_required);
    }
    let is_global = |flag: &Flag| {
        top.is_some_and(|top| {
            top.flags.iter().any(|it| {
                it.names == flag.names
                    && (it.description == flag.description || it.name().len() > 2)
            })
        })
    };
    let is_meta = |flag: &Flag| {
        flag.name() == "--help"
            || flag.name() == "-h" && flag.mentions("help")
            || (flag.name() == "--version" && flag.placeholder.is_none())
    };
    let flags = help.into_iter().flat_map(|help| &help.flags);
    for it in flags.filter(|flag| !is_meta(flag) && (flag.is_required || !is_global(flag))) {
        let schema = schema(it.placeholder.as_deref(), &it.description, it.repeats);
        add(&safe(it.name().trim_start_matches('-')), it.name(), schema, it.is_required);
    }
    let mut input = json!({"type": "object", "properties": properties});
    if !required.is_empty() {
        input["required"] = json!(required);
    }
    let origin = json!({"kind": "command", "command": path, "spellings": spellings});
    Tool::named(
        json!({"name": safe(&path.join("_")), "description": description, "inputSchema": input, EXTENSION: origin}),
    )
}

fn schema(placeholder: Option<&str>, description: &str, repeats: bool) -> Value {
    let word = placeholder.map(|it| words::split(it).join(" ")).unwrap_or_default();
    let default = help_text::default_in(description).filter(|_| placeholder.is_some());
    let integers =
        "n num number int integer int32 int64 uint uint32 uint64 count port limit depth retries";
    let is_number = words::is_among(&word, "float float32 float64 seconds secs sec");
    let is_integer = words::is_among(&word, integers);
    let kind = match placeholder {
        None => "boolean",
        Some(_) if is_number && default.is_none_or(|it| it.parse::<f64>().is_ok()) => "number",
        Some(_) if is_integer && default.is_none_or(|it| it.parse::<i64>().is_ok()) => "integer",
        Some(_) => "string",
    };
    let mut schema = json!({"type": kind});
    let choices = help_text::choices(placeholder.unwrap_or_default(), description);
    if kind == "string" && !choices.is_empty() {
        schema["enum"] = json!(choices);
    }
    if kind != "boolean"
        && (repeats || words::is_among(&word, "strings list") || word == "string array")
    {
        schema = json!({"type": "array", "items": schema});
    } else if let Some(default) =
        default.filter(|it| choices.is_empty() || choices.iter().any(|choice| choice == it))
    {
        schema["default"] = if kind == "string" {
            json!(default)
        } else {
            default.parse().map_or(json!(default), Value::Number)
        };
    }
    if !description.is_empty() {
        schema["description"] = description.into();
    }
    schema
}

/// In the characters that every provider takes.
fn safe(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}
