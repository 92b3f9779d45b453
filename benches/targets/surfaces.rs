//! Surfaces of any size, from the 14 tools of the reference filesystem server.

use serde_json::{Value, json};

use crate::measure::peer;

const KINDS: &str = "draft signed shared private archived pending urgent monthly annual foreign local scanned \
    printed sealed public legal medical rental student family travel sales safety budget design research legacy";
const THINGS: &str = "invoice contract photo recipe ticket letter receipt report drawing song lesson survey \
    order claim permit essay poster manual ledger map menu memo quote script slide voucher warranty";

/// Each further set of 14 is about another thing than files. So no text repeats, and many are close.
pub fn listing(tools: usize) -> Value {
    let real: Value =
        serde_json::from_slice(&std::fs::read(peer("filesystem.json")).unwrap()).unwrap();
    let real = real["tools"].as_array().unwrap();
    let (kinds, things) =
        (Vec::from_iter(KINDS.split_whitespace()), Vec::from_iter(THINGS.split_whitespace()));
    let tool = |index: usize| {
        let (set, tool) = (index / real.len(), &real[index % real.len()]);
        if set == 0 {
            return tool.clone();
        }
        let subject = format!(
            "{}{} {}",
            "second ".repeat(set / (kinds.len() * things.len())),
            kinds[(set + set / things.len()) % kinds.len()],
            things[set % things.len()]
        );
        let mut tool = tool.clone();
        tool["name"] =
            format!("{}_{}", tool["name"].as_str().unwrap(), subject.replace(' ', "_")).into();
        let description = tool["description"].as_str().unwrap();
        tool["description"] = description
            .replace("file", &subject)
            .replace("director", &format!("{subject} director"))
            .into();
        tool
    };
    json!({"tools": Vec::from_iter((0..tools).map(tool))})
}
