//! Reading the replies that were supplied. One that cannot be read is named, and costs no other.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::base::text::{self, clip};
use crate::base::{Console, Result, document, files};
use crate::model::{Call, Ending, Protocol, Reply, Request, http, prompted};

pub const FILE: &str = "replies.jsonl";
const MOST_WARNINGS: usize = 10;

#[derive(Default)]
pub struct Replies(HashMap<String, Supplied>);

struct Supplied {
    /// The file and the line.
    place: String,
    reply: Reply,
}

impl Replies {
    /// From every `replies*.jsonl`, by name. Of two replies with one id, the later counts.
    pub fn read(folder: &Path, console: &Console) -> Result<Self> {
        let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
        let is_replies = |path: &std::path::PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            name.starts_with("replies") && name.ends_with(".jsonl")
        };
        let (mut replies, mut problems) = (Self::default(), Vec::new());
        for path in paths.filter(is_replies).sorted_by_key(|path| path.with_extension("")) {
            let bytes = files::read(&path)?;
            // A file that was cut inside a character still has its other lines.
            let (content, is_damaged) = match document::decode(bytes.clone()) {
                Ok(content) => (content, false),
                Err(_) => (String::from_utf8_lossy(&bytes).into(), true),
            };
            for (line, record) in document::records(&content, "custom_id") {
                let place = format!("{}: line {line}", path.display());
                let added = match record {
                    Some(record) if is_damaged && record.to_string().contains('\u{fffd}') => {
                        Err("it is not UTF-8 text, and is left out".into())
                    }
                    Some(record) => replies.add(&record, &place),
                    None => Err("it is cut off or is not JSON, and is left out".into()),
                };
                problems.extend(added.err().map(|problem| format!("{place}: {problem}")));
            }
        }
        warn(problems, console);
        Ok(replies)
    }

    fn add(&mut self, record: &Value, place: &str) -> Result<(), String> {
        let id = document::as_text(&record["custom_id"]).trim().to_lowercase();
        let left_out = |cause| format!("the reply to `{}` {cause}, and is left out", clip(&id, 40));
        let reply = reply_in(record).map_err(left_out)?;
        let said = |it: &Reply| json!([it.calls, it.text]);
        let differs = self.0.get(&id).is_some_and(|earlier| said(&earlier.reply) != said(&reply));
        let replaced = format!("it replaces another reply to `{}`", clip(&id, 40));
        self.0.insert(id, Supplied { place: place.into(), reply });
        if differs { Err(replaced) } else { Ok(()) }
    }

    pub fn holds(&self, id: &str) -> bool {
        self.0.contains_key(id)
    }

    /// In the form that the request asked for.
    pub fn to(&self, id: &str, request: Request) -> Option<Reply> {
        let mut reply = self.0.get(id)?.reply.clone();
        if reply.is_one_of_many && request.prepared.is_prompted {
            let said =
                reply.calls.pop().map(|it| json!({"tool": it.name, "arguments": it.arguments}));
            let is_prose = !reply.text.contains('{');
            let said = said.or(is_prose.then(|| json!({"tool": null})));
            reply.text = said.map_or(reply.text, |it| it.to_string());
        } else if reply.is_one_of_many && reply.text.trim_start().starts_with("{\"tool\"") {
            prompted::read_if_offered(&mut reply, request);
        }
        Some(reply)
    }

    pub fn warn_of_unknown(&self, known: &HashSet<String>, console: &Console) {
        let unknown = self.0.iter().filter(|(id, _)| !known.contains(*id));
        let problem = |(id, it): (&String, &Supplied)| {
            format!("{}: no request has the id `{}`", it.place, clip(id, 40))
        };
        warn(unknown.map(problem).sorted().collect(), console);
    }
}

fn warn(problems: Vec<String>, console: &Console) {
    problems.iter().take(MOST_WARNINGS).for_each(|problem| console.warn(text::inert(problem)));
    if let Some(more @ 1..) = problems.len().checked_sub(MOST_WARNINGS) {
        console.warn(format!("and {more} more like these"));
    }
}

/// A batch runner's output, or the short form. The latter is taken to answer the compact form.
fn reply_in(record: &Value) -> Result<Reply, String> {
    // A reply that is JSON may stand there as it is, which spares its author a layer of escapes.
    let text = Some(&record["text"]).filter(|it| it.is_string() || it.is_array() || it.is_object());
    let (response, said) = (&record["response"], &*text.map(document::as_text).unwrap_or_default());
    let short = |calls, text: &str| Reply {
        calls,
        text: text.into(),
        is_one_of_many: true,
        ..Reply::default()
    };
    let reply = match record.get("tool") {
        Some(Value::String(name)) => {
            short(vec![Call { name: name.clone(), arguments: record["arguments"].clone() }], said)
        }
        Some(Value::Null) => {
            short(Vec::new(), if said.trim().is_empty() { "No call." } else { said })
        }
        None if text.is_some() => short(Vec::new(), said),
        _ if response.is_null() && record["error"].is_null() => {
            return Err("has no `tool`, `text` or `response`".into());
        }
        _ => {
            let is_success = response["status_code"].as_u64().is_none_or(|it| it / 100 == 2);
            let error =
                Some(&record["error"]).filter(|it| !it.is_null()).unwrap_or(response).to_string();
            match Protocol::Chat.reply(&response["body"]).filter(|_| is_success) {
                Some(reply) => reply,
                None if http::is_bad_call(&error) => {
                    Reply { ending: Ending::BadCall, ..Reply::default() }
                }
                None => return Err(format!("is an error ({})", clip(&error, 200))),
            }
        }
    };
    match reply.ending {
        Ending::CutOff => Err("reached the output cap (raise max_output_tokens)".into()),
        _ if reply.is_empty() => Err("is empty".into()),
        _ => Ok(reply),
    }
}
