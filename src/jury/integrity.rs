//! Noticing that a server answered another question than the one it was sent.
//!
//! Local servers drop the tools when a model's template has no place for them, and cut a prompt
//! that is longer than their context. Both answer 200. Only the token count gives them away.

use crate::model::{Prepared, Reply, tokens};

/// No server's context is smaller, so a lower count beside real calls is a faulty count, not a cut.
const SMALLEST_CONTEXT: u64 = 500;
/// Roughly what the instructions and a request take.
const MESSAGE_TOKENS: u64 = 50;

/// What all of one judge's replies say together.
pub struct Suspicion {
    has_called: bool,
    /// The one count that every reply reported, although the requests differ in length.
    fixed_count: Option<u64>,
}

impl Suspicion {
    pub fn of<'a>(replies: impl Iterator<Item = &'a Reply> + Clone) -> Self {
        let counts: Vec<_> = replies.clone().filter_map(reported).collect();
        let is_fixed = counts.len() >= 10 && counts.iter().all(|count| *count == counts[0]);
        Self {
            has_called: replies.into_iter().any(|reply| !reply.calls.is_empty()),
            fixed_count: is_fixed.then(|| counts[0]),
        }
    }

    /// Why this reply is not to be scored.
    pub fn doubt(&self, prompt: &Prepared, reply: &Reply) -> Option<String> {
        let (counted, likely) = (reported(reply)?, tokens::likely(prompt.size()));
        let is_short = counted < prompt.fewest_tool_tokens + MESSAGE_TOKENS;
        let is_at_a_limit = self
            .fixed_count
            .is_some_and(|count| count.next_power_of_two() - count <= 8 && count < likely);
        let evidence = format!("it counted {counted} input tokens, where about {likely} were sent");
        if (is_short || is_at_a_limit) && counted >= SMALLEST_CONTEXT {
            Some(format!(
                "the server cut the prompt: {evidence} (raise its context size, or lower context_tokens)"
            ))
        } else if is_short && !self.has_called {
            Some(format!(
                "the server dropped the tools: {evidence} (use a model with a tool template, or tool_calling = \"prompted\")"
            ))
        } else {
            None
        }
    }
}

/// Servers that do not count report zero.
fn reported(reply: &Reply) -> Option<u64> {
    reply.usage.map(|usage| usage.input_tokens).filter(|count| *count > 0)
}
