//! YAML 1.2, with bounds on what aliases may expand to.

use serde_json::Value;
use serde_saphyr::{alias_limits, budget, options};

use super::{MAX_DEPTH, MAX_VALUES};
use crate::error::{Error, Result};
use crate::{files, text};

/// How many values all aliases of a document may repeat.
const MAX_REPEATED_VALUES: usize = 500_000;

pub(super) fn parse(content: &str) -> Result<Value> {
    let options = options! {
        budget: budget! {
            max_depth: MAX_DEPTH,
            max_nodes: 2 * MAX_VALUES,
            max_events: 4 * MAX_VALUES,
            max_total_scalar_bytes: files::MAX_BYTES,
            max_merge_keys: MAX_REPEATED_VALUES,
            max_aliases: MAX_REPEATED_VALUES,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: alias_limits! { max_total_replayed_events: MAX_REPEATED_VALUES },
        // Otherwise an enum of `on` and `off`, or the country code NO, turns into booleans.
        strict_booleans: true,
    };
    serde_saphyr::from_str_with_options(content, options).map_err(|error| {
        let place = error.location().map(|at| format!("line {}, column {}: ", at.line(), at.column()));
        let cause = error.without_snippet().render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let cause = text::clip(cause.split(" at line ").next().unwrap_or(&cause), 200);
        Error::input(format!("{}cannot be read as YAML: {cause}", place.unwrap_or_default()))
            .fix("correct the syntax there; the limits on size, depth and aliases are in docs/sources.md")
    })
}
