//! Answers that models gave elsewhere.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::Value;

use super::python;
use crate::analysis::labelled::{self, CATEGORIES, Item, Table};
use crate::base::{Error, Result, document};
use crate::jury::{Ballot, DEFAULT_TRIM, JudgeRecord, JuryRecord};
use crate::model::{Call, Ending, Failure, Reply};
use crate::score::rubric;
use crate::suite::Matcher;

/// Each judge's replies, by the item's id.
type Replies = IndexMap<String, HashMap<String, Result<Reply, Failure>>>;

/// `path` is a CSV file, or the leaderboard's folder of one model's results or of several.
pub fn ballots(path: &Path, items: &[Item]) -> Result<(JuryRecord, Vec<Ballot>)> {
    let replies = if path.is_dir() { of_leaderboard(path)? } else { of_table(path)? };
    let judges = replies.keys().map(|judge| JudgeRecord::recorded(judge)).collect();
    let mut ballots = Vec::new();
    for (judge, mut replies) in replies {
        if !items.iter().any(|item| replies.contains_key(&item.task.id)) {
            let error = Error::input(format!("no answer of `{judge}` has the id of an item"))
                .about(path.display());
            return Err(error.fix("use the edition of the data that the answers were given to"));
        }
        for Item { task, surface, .. } in items {
            let mut reply = replies
                .remove(&task.id)
                .unwrap_or_else(|| Err(Failure::new("no answer was recorded")));
            let matcher = Matcher::new(surface, rubric::DEFAULT.matching);
            // Providers take no dot in a name.
            let calls = reply.iter_mut().flat_map(|reply| &mut reply.calls);
            for call in calls.filter(|call| !matcher.declares(&call.name)) {
                let declared =
                    surface.tool_names().find(|name| name.replace('.', "_") == call.name);
                call.name = declared.unwrap_or(&call.name).to_owned();
            }
            ballots.push(Ballot::blank(&judge, task, 0).answer(&reply, true, task, &matcher));
        }
    }
    Ok((JuryRecord::new("recorded".into(), DEFAULT_TRIM, 1, None, judges), ballots))
}

fn of_table(path: &Path) -> Result<Replies> {
    let table = Table::read(path, ["judge model", "id task", "tool", "arguments"], 3)?;
    let mut replies = Replies::new();
    for (line, [judge, id, tool, arguments]) in &table.rows {
        let arguments = table.object(*line, arguments)?.unwrap_or_default().into();
        let call = Call { name: tool.trim().into(), arguments };
        let reply = if call.name.is_empty() { decline() } else { calling(vec![call]) };
        let of_judge = replies.entry(judge.trim().into()).or_default();
        if of_judge.insert(id.trim().into(), Ok(reply)).is_some() {
            let error = table.error(*line, "this judge has already answered this item");
            return Err(error.fix("keep one answer"));
        }
    }
    Ok(replies)
}

fn of_leaderboard(folder: &Path) -> Result<Replies> {
    let of_model = |(model, folder): (String, PathBuf)| {
        let mut replies = HashMap::new();
        for (_, [new, old]) in CATEGORIES {
            let (new, old) = (format!("_{new}_result.json"), format!("_test_{old}_result.json"));
            for row in labelled::rows(&labelled::find(&folder, &[&new, &old])?)? {
                replies.extend(row["id"].as_str().map(|id| (id.to_owned(), reply(&row))));
            }
        }
        Ok((model, replies))
    };
    model_folders(folder).into_iter().map(of_model).collect()
}

/// Each folder inside, by its name; or else this one.
pub fn model_folders(folder: &Path) -> Vec<(String, PathBuf)> {
    let inside =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut folders =
        Vec::from_iter(inside.filter(|path| path.is_dir() && !name(path).starts_with('.')));
    if folders.is_empty() {
        folders.push(folder.canonicalize().unwrap_or(folder.into()));
    }
    folders.sort();
    folders.into_iter().map(|path| (name(&path), path)).collect()
}

fn reply(row: &Value) -> Result<Reply, Failure> {
    let result = &row["result"];
    let calls: Vec<_> = document::items(result).filter_map(python::named_call).collect();
    let text = result.as_str().or(result[0].as_str()).unwrap_or_default();
    Ok(match python::looks_like_calls(text).then(|| python::calls(text)) {
        _ if !calls.is_empty() => calling(calls),
        // The leaderboard stores a failed request's error as the answer.
        _ if row["input_token_count"] == 0 && row["output_token_count"] == 0 => {
            let error = crate::base::text::clip(text, 60);
            return Err(Failure::new(format!("the request failed: {error}")));
        }
        Some(Some(calls)) => calling(calls),
        Some(None) => Reply { ending: Ending::BadCall, ..Reply::default() },
        // Models that write Python decline with an empty list.
        None if !text.contains(char::is_alphabetic) => decline(),
        None => Reply { text: text.into(), ..Reply::default() },
    })
}

fn calling(calls: Vec<Call>) -> Reply {
    Reply { calls, ..Reply::default() }
}

fn decline() -> Reply {
    Reply { text: "No call.".into(), ..Reply::default() }
}
