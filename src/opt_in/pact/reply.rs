//! What an agent answered, and what it said about its answer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::Secrets;
use crate::base::document::as_text;
use crate::base::text::{self, Pattern};

const MOST_BYTES: usize = 64 << 10;

/// One answer, or why there was none. All but the time is the agent's own word.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Reply {
    /// The answer, without a last line that states confidence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// Why there is no output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The time until the answer, or until the failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<f64>,
    /// How likely the agent holds its answer to be right, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// The model that it used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// What the answer cost, in US dollars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    /// The tokens that it used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<f64>,
    /// The name of each tool call that it made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Vec<String>>,
}

impl Reply {
    /// `notes` are objects that may have the agent's statements; the first to have one counts.
    pub fn new(output: &str, notes: &[&Value]) -> Self {
        if output.len() > MOST_BYTES {
            let most = MOST_BYTES >> 10;
            return Self::failed(format!("the reply is larger than the limit of {most} KiB"));
        }
        let note = |field: &str| notes.iter().map(|it| &it[field]).find(|it| !it.is_null());
        let figure = |field| note(field)?.as_f64().filter(|it| *it >= 0.0);
        let name = |it: &Value| text::clip(&as_text(it), 200);
        let (output, stated) = split_confidence(output);
        Self {
            output: Some(output.into()),
            confidence: figure("confidence").filter(|it| *it <= 1.0).or(stated),
            model: note("model").map(name),
            cost_usd: figure("cost_usd"),
            tokens: figure("tokens"),
            tools: note("tools")
                .and_then(Value::as_array)
                .map(|all| all.iter().take(1_000).map(name).collect()),
            ..Self::default()
        }
    }

    pub fn failed(why: impl Into<String>) -> Self {
        Self { error: Some(why.into()), ..Self::default() }
    }

    pub fn scrub(&mut self, secrets: &Secrets) {
        let texts = [&mut self.output, &mut self.model].into_iter().flatten();
        for text in texts.chain(self.tools.iter_mut().flatten()) {
            *text = secrets.scrub_distinctive(text);
        }
        self.error = self.error.take().map(|it| text::clip(&secrets.scrub_distinctive(&it), 300));
    }
}

fn split_confidence(output: &str) -> (&str, Option<f64>) {
    static STATED: Pattern =
        Pattern::new(r"^[\s*_]*confidence[\s*_]*[:=][\s*_]*([0-9]*\.?[0-9]+\s*%?)[\s*_.]*$");
    let stated = || {
        let (answer, last) = output.trim_end().rsplit_once('\n')?;
        let figure = STATED.groups(last).next()?.trim();
        let share = figure.trim_end_matches(['%', ' ']).parse::<f64>().ok()?
            / if figure.ends_with('%') { 100.0 } else { 1.0 };
        (share <= 1.0).then_some((answer.trim_end(), Some(share)))
    };
    stated().unwrap_or((output, None))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_last_line_may_state_confidence() {
        for (output, split) in [
            ("8 km\nConfidence: 0.9\n", ("8 km", Some(0.9))),
            ("8 km\r\n\r\n**confidence:** 85 %.", ("8 km", Some(0.85))),
            ("8 km\nConfidence: 7", ("8 km\nConfidence: 7", None)),
            ("Confidence: 0.9\n8 km", ("Confidence: 0.9\n8 km", None)),
        ] {
            assert_eq!(super::split_confidence(output), split);
        }
    }
}
