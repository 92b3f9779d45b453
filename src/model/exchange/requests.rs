//! Writing the unanswered requests: for a batch runner, and in a compact form for an agent.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::base::files::{self, Readers};
use crate::base::{Result, text};
use crate::model::{Backend, Message, Prompt, Request};

pub const BATCH_FILE: &str = "requests.jsonl";
pub const INSTRUCTIONS_FILE: &str = "INSTRUCTIONS.md";
const COMPACT_FILE: &str = "requests.md";
/// Every id that was ever written, so that a reply to an earlier round is not taken for a slip.
const IDS_FILE: &str = ".ids-v1";

pub struct Pending {
    prompt: Arc<Prompt>,
    messages: Vec<Message>,
}

impl Pending {
    pub fn of(request: Request) -> Self {
        Self { prompt: request.prepared.prompt.clone(), messages: request.messages.into() }
    }
}

/// Gives the ids of these requests and of all earlier ones.
pub fn write(
    folder: &Path,
    pending: &BTreeMap<String, Pending>,
    backend: &dyn Backend,
) -> Result<HashSet<String>> {
    let line = |(id, it): (&String, &Pending)| {
        let body = backend.encode(&it.prompt, &it.messages, &backend.tuning());
        json!({"custom_id": id, "method": "POST", "url": "/v1/chat/completions", "body": body})
            .to_string()
            + "\n"
    };
    let earlier = std::fs::read_to_string(folder.join(IDS_FILE)).unwrap_or_default();
    let ids = HashSet::from_iter(earlier.lines().map(String::from).chain(pending.keys().cloned()));
    for (name, content) in [
        (IDS_FILE, ids.iter().sorted().join("\n")),
        (BATCH_FILE, pending.iter().map(line).collect()),
        (COMPACT_FILE, compact(pending)),
        (INSTRUCTIONS_FILE, include_str!("instructions.md").into()),
    ] {
        files::write(&folder.join(name), content.as_bytes(), Readers::Anyone)?;
    }
    Ok(ids)
}

/// One part for each prompt, whatever the order of its tools. All foreign text stays on indented lines.
fn compact(pending: &BTreeMap<String, Pending>) -> String {
    let mut parts = IndexMap::<_, Vec<_>>::new();
    for (id, it) in pending {
        let names = it
            .prompt
            .tools
            .iter()
            .map(|tool| (&tool.name, &tool.description))
            .sorted()
            .collect_vec();
        parts.entry((&it.prompt.system, names)).or_default().push((id, it));
    }
    let (mut page, mut numbers) = (format!("# {}\n", text::count(pending.len(), "request")), 1..);
    for (requests, part) in parts.values().zip(1..) {
        let prompt = &requests[0].1.prompt;
        // A writer's or checker's message is JSON, which reads better without a layer of escapes.
        let shown = |text: &str| {
            let parsed = serde_json::from_str(text).ok().filter(|_| prompt.tools.is_empty());
            parsed.filter(|it: &Value| it.is_object() || it.is_array()).unwrap_or(text.into())
        };
        let asked =
            requests.iter().zip(&mut numbers).map(|((id, it), number)| match &it.messages[..] {
                [only] => json!({"number": number, "custom_id": id, "message": shown(&only.text)}),
                several => json!({"number": number, "custom_id": id, "messages": several}),
            });
        page += &format!("\n## Part {part}\n");
        for (heading, lines) in [
            ("System prompt", prompt.system.lines().map(text::inert).collect_vec()),
            (
                "Earlier turns, as examples",
                prompt.examples.iter().map(|it| json!(it).to_string()).collect(),
            ),
            ("Tools", prompt.tools.iter().map(|it| json!(it).to_string()).collect()),
            ("Requests", asked.map(|it| it.to_string()).collect()),
        ] {
            if !lines.is_empty() {
                page += &format!("\n### {heading}\n\n    {}\n", lines.iter().join("\n    "));
            }
        }
    }
    page
}
