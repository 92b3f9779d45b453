//! What an embedded judge sees of each tool.
//!
//! A request made from a description, answered by a judge that reads that description, measures
//! nothing. So a templated task hides the field that it was made from.

use std::collections::HashMap;

use super::Task;
use crate::base::text::words;
use crate::model::{ToolSpec, View, embedded};
use crate::surface::Tool;
use crate::surface::wording::{self, Substance, Wording};

impl View {
    /// One text for each tool; an empty one where there is nothing to show.
    pub fn texts(self, tools: &[&Tool]) -> Vec<String> {
        let each =
            |shown: fn(Wording) -> String| wording::of(tools).into_iter().map(shown).collect();
        match self {
            Self::Full => {
                tools.iter().map(|tool| embedded::whole_text(&ToolSpec::of(tool))).collect()
            }
            Self::Names => each(|wording| wording.name.join(" ")),
            // One that only restates its name would give the answer away.
            Self::Descriptions => each(|wording| match wording.substance {
                Substance::Telling => wording.text,
                _ => String::new(),
            }),
        }
    }

    /// The same for a suite that may be older than the names. A description that only restates the
    /// name that a request was made from gives the answer away, whatever the tool is called now.
    pub fn texts_for(self, tools: &[&Tool], tasks: &[Task]) -> Vec<String> {
        let from_names =
            tasks.iter().rev().filter(|task| self == Self::Descriptions && task.view == self);
        let requests: HashMap<_, _> =
            from_names.map(|task| (task.expect.tool.as_deref(), &task.request)).collect();
        let as_asked = |tool: &&Tool| {
            let request = requests.get(&Some(tool.name()))?;
            let (asked, name) = (words::terms(request), words::terms(tool.label()));
            let is_renamed = !asked.is_empty() && !asked.iter().any(|term| name.contains(term));
            let mut earlier = is_renamed.then(|| Tool::clone(tool))?;
            earlier.json["name"] = words::content(request).join("_").into();
            Some(earlier)
        };
        let earlier: Vec<_> = tools.iter().map(as_asked).collect();
        let shown =
            earlier.iter().zip(tools).map(|(earlier, tool)| earlier.as_ref().unwrap_or(tool));
        self.texts(&Vec::from_iter(shown))
    }
}
