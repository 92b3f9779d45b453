//! Public data sets in which people have labelled the right tool for a request.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rand::seq::{IndexedRandom, SliceRandom};
use serde_json::{Value, json};

use crate::document::{self, Document};
use crate::error::{Error, Result};
use crate::surface::Tool;
use crate::{digest, files};

/// MetaTool has one list of 199 tools. Each request is put before a draw of a typical server's size.
const METATOOL_SURFACE: usize = 15;
const METATOOL_REQUESTS_PER_TOOL: usize = 4;

pub struct Item {
    pub request: String,
    pub tools: Vec<Tool>,
    /// The index of the right tool; `None` when none is right.
    pub answer: Option<usize>,
    /// Held-out items never set a threshold.
    pub is_held_out: bool,
}

/// The `multiple` and `irrelevance` categories of the Berkeley Function Calling Leaderboard.
pub fn bfcl(folder: &Path) -> Result<Vec<Item>> {
    let answers = rows(&find(&folder.join("possible_answer"), &["_multiple.json"])?)?;
    let answer_of = |id: &Value| {
        let answer = answers.iter().find(|answer| answer["id"] == *id)?;
        answer["ground_truth"][0].as_object()?.keys().next()
    };
    let mut items = Vec::new();
    for (ending, has_answer) in [("_multiple.json", true), ("_irrelevance.json", false)] {
        let path = find(folder, &[ending])?;
        for (index, row) in rows(&path)?.iter().enumerate() {
            let functions = row["function"].as_array().into_iter().flatten();
            let tools: Vec<_> = functions
                .filter_map(|function| {
                    tool(&function["name"], &function["description"], &function["parameters"])
                })
                .collect();
            let answer = answer_of(&row["id"])
                .and_then(|name| tools.iter().position(|tool| tool.name() == name));
            let request =
                row["question"][0].as_array().and_then(|turns| turns.last()?["content"].as_str());
            let Some(request) =
                request.filter(|_| !tools.is_empty() && answer.is_some() == has_answer)
            else {
                return Err(Error::input(format!(
                    "item {} lacks its question, functions or answer",
                    index + 1
                ))
                .about(path.display()));
            };
            items.push(Item {
                request: request.into(),
                tools,
                answer,
                is_held_out: index % 2 == 1,
            });
        }
    }
    Ok(items)
}

/// MetaTool's tool descriptions and a CSV of its requests. Every other pair of a tool's requests
/// is asked with that tool taken away, which makes "no call" the right answer.
pub fn metatool(folder: &Path) -> Result<Vec<Item>> {
    let descriptions: IndexMap<String, String> =
        Document::read(&folder.join("plugin_des.json"))?.typed()?;
    let tools: Vec<_> = descriptions
        .iter()
        .filter_map(|(name, about)| tool(&json!(name), &json!(about), &Value::Null))
        .collect();
    let path = find(folder, &[".csv"])?;
    let table =
        document::decode(files::read(&path)?).map_err(|error| error.about(path.display()))?;
    let mut requests = IndexMap::<String, Vec<String>>::new();
    for row in csv::Reader::from_reader(table.as_bytes()).into_deserialize() {
        let (request, label) =
            row.map_err(|error| Error::input(error.to_string()).about(path.display()))?;
        requests.entry(label).or_default().push(request);
    }

    let mut items = Vec::new();
    for (label, requests) in requests {
        let (right, others): (Vec<_>, Vec<_>) = tools.iter().partition(|tool| tool.name() == label);
        if right.is_empty() {
            return Err(Error::input(format!("the tool `{label}` is not in plugin_des.json"))
                .about(path.display()));
        }
        for (index, request) in requests.into_iter().take(METATOOL_REQUESTS_PER_TOOL).enumerate() {
            let mut rng = digest::rng(0, &["metatool", &request]);
            let mut shown: Vec<Tool> =
                others.sample(&mut rng, METATOOL_SURFACE).map(|tool| (*tool).clone()).collect();
            if index < METATOOL_REQUESTS_PER_TOOL / 2 {
                shown.pop();
                shown.push(right[0].clone());
            }
            shown.shuffle(&mut rng);
            let answer = shown.iter().position(|tool| tool.name() == label);
            items.push(Item { request, tools: shown, answer, is_held_out: index % 2 == 1 });
        }
    }
    Ok(items)
}

fn tool(name: &Value, description: &Value, parameters: &Value) -> Option<Tool> {
    Tool::named(json!({"name": name, "description": description, "inputSchema": parameters}))
}

fn rows(path: &Path) -> Result<Vec<Value>> {
    Document::read(path)?.typed().map_err(|error| error.about(path.display()))
}

/// The shortest name with one of the endings, so that `multiple` is not taken for `live_multiple`.
fn find(folder: &Path, endings: &[&str]) -> Result<PathBuf> {
    let names = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    let found = names
        .filter(|name| endings.iter().any(|ending| name.ends_with(ending)))
        .min_by_key(|name| (name.len(), name.clone()));
    found.map(|name| folder.join(name)).ok_or_else(|| {
        Error::input(format!("holds no file that ends in {}", endings.join(" or ")))
            .fix("docs/embedded.md says where the data comes from")
            .about(folder.display())
    })
}
