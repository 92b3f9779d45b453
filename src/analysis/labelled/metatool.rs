//! MetaTool: one list of 199 tools without parameters, and requests for each.

use std::path::Path;

use indexmap::IndexMap;
use rand::seq::{IndexedRandom, SliceRandom};
use serde_json::json;

use super::{Item, Table, find, tool};
use crate::base::{About, Document, Error, Result, digest};
use crate::suite::Expectation;
use crate::surface::Tool;

/// Each request is put before a draw of a typical server's size.
const SURFACE_SIZE: usize = 15;
const REQUESTS_PER_TOOL: usize = 4;

/// Every other pair of a tool's requests is asked with that tool taken away, which makes "no call" the right answer.
pub fn read(folder: &Path) -> Result<Vec<Item>> {
    let list = folder.join("plugin_des.json");
    let descriptions: IndexMap<String, String> =
        Document::read(&list)?.typed().about(list.display())?;
    let tools: Vec<_> = descriptions
        .iter()
        .filter_map(|(name, about)| tool(&json!(name), &json!(about), json!({"type": "object"})))
        .collect();
    let path = find(folder, &[".csv"])?;
    let mut requests = IndexMap::<String, Vec<String>>::new();
    for (_, [request, label]) in Table::read(&path, ["query", "tool"], 2)?.rows {
        requests.entry(label).or_default().push(request);
    }

    let mut items = Vec::new();
    for (label, requests) in requests {
        let (right, others): (Vec<_>, Vec<_>) = tools.iter().partition(|tool| tool.name() == label);
        if right.is_empty() {
            return Err(Error::input(format!("the tool `{label}` is not in plugin_des.json"))
                .about(path.display()));
        }
        for (index, request) in requests.into_iter().take(REQUESTS_PER_TOOL).enumerate() {
            let mut rng = digest::rng(0, &["metatool", &request]);
            let mut shown: Vec<Tool> =
                others.sample(&mut rng, SURFACE_SIZE).map(|tool| (*tool).clone()).collect();
            let wants_call = index < REQUESTS_PER_TOOL / 2;
            if wants_call {
                shown.pop();
                shown.push(right[0].clone());
            }
            shown.shuffle(&mut rng);
            let expect =
                Expectation { tool: wants_call.then(|| label.clone()), ..Expectation::default() };
            items.push(Item::new(format!("{label}#{}", index + 1), request, expect, shown, index));
        }
    }
    Ok(items)
}
