//! The file of answers, and the form for it.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::base::text::{clip, inert};
use crate::base::{About, Document, Error, Result};
use crate::suite::check::Question;
use crate::suite::path;
use crate::surface::Surface;

const FORMAT_VERSION: u64 = 1;
const FORM_HINT: &str = "`tooljury suggest REPORT --format questions` writes a form to fill in";
const HEADING: &str = "\
# Answer what you can, and run: tooljury suggest REPORT --answers THIS_FILE
#   answer   is added to the description, word for word. Say the rule, not only this example's value.
#   schema   is optional: JSON Schema keywords for the parameter, such as {enum: [a, b]} or {minimum: 1}.
#   correct  is optional: the right value or tool for the request that is quoted. It makes a typed task.
#            Leave it empty if your tools cannot do what that request asks.
#   replace  may be set to true, to put the answer in place of the description that stands there now.
# You may copy an entry for a parameter or a pair of tools that was not asked about.
";

/// What the maintainer says to one question.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub tool: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_tool: Option<String>,
    /// A text or, for a choice, one for each tool by its name.
    #[serde(default)]
    pub answer: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<Map<String, Value>>,
    #[serde(default)]
    pub correct: Value,
    #[serde(default)]
    pub replace: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "version")]
    _version: Option<u64>,
    answers: Vec<Answer>,
}

pub fn read(path: &Path) -> Result<(Vec<Answer>, Document)> {
    let document = Document::read(path)?;
    if let Some(version) = document.value["version"].as_u64().filter(|it| *it > FORMAT_VERSION) {
        let error = Error::input(format!("holds answers of version {version}"));
        return Err(error.about(path.display()).fix("upgrade tooljury"));
    }
    let stored: Stored =
        document.typed().map_err(|error| error.fix(FORM_HINT)).about(path.display())?;
    Ok((stored.answers, document))
}

pub fn stored(answers: &[Answer]) -> Value {
    json!({"version": FORMAT_VERSION, "answers": answers})
}

/// In YAML. Foreign text stands in quoted strings, or in comments of one line.
pub fn form<'a>(questions: impl Iterator<Item = &'a Question>, surface: &Surface) -> String {
    let positions = surface.positions();
    let entry = |question: &Question| {
        let (asked, example) = (inert(&question.question), inert(&question.example()));
        let tool = json!(question.tool);
        let rest = match (&question.parameter, &question.other_tool) {
            (Some(at), _) => format!("parameter: {}\n    answer: \"\"\n    schema:", json!(at)),
            (None, Some(other)) => {
                let other = json!(other);
                format!("other_tool: {other}\n    answer:\n      {tool}: \"\"\n      {other}: \"\"")
            }
            (None, None) => "answer: \"\"".into(),
        };
        let now = |name: &String| {
            let tool = &surface.tools[*positions.get(&**name)?];
            let shape = question.parameter.as_ref().map(|at| path::declared(tool, at));
            let said =
                shape.map_or(Some(tool.description()), |shape| shape?.text("description"))?;
            Some(inert(&format!("{}: {}", clip(name, 80), clip(said, 200))))
        };
        let now = String::from_iter(
            question.tools().filter_map(now).map(|it| format!("  # Now, in {it}\n")),
        );
        format!(
            "\n  # {asked}\n  # {example}\n{now}  - tool: {tool}\n    {rest}\n    correct:\n    replace: false\n"
        )
    };
    let entries = String::from_iter(questions.map(entry));
    let entries = if entries.is_empty() { " []\n".into() } else { entries };
    format!("{HEADING}version: {FORMAT_VERSION}\nanswers:{entries}")
}
