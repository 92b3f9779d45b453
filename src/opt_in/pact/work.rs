//! All the replies to one pact.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::claims::Card;
use super::reply::Reply;

/// What the agent did.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Work {
    /// It came from transcripts, and nobody saw it happen.
    pub self_reported: bool,
    /// What the agent said of itself at the time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub card: Option<Card>,
    /// The cases in order, once for each repeat; then their rewordings; then each by `also_via`.
    pub replies: Vec<Reply>,
}
