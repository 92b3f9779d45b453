//! The published requirements, by id.

use super::probes::PROBES;
use super::scorecard::Tier;

pub const SPEC_VERSION: &str = "0.6.0";

/// Those that only the source or the repository can show. They count as unverified.
const UNPROBED: &str = "p1-must-no-browser p1-should-tty-detection p2-must-stdout-stderr-split p2-should-schema-file p4-must-try-parse \
    p4-should-structured-enum p4-should-gating-before-network p4-should-enumerate-valid-set p5-must-dry-run p5-should-idempotency \
    p6-must-sigterm p6-must-completions p6-must-timeout-network p6-must-global-flags p6-should-tier-gating p7-must-list-clamping \
    p8-should-bundle-exists";

/// An id spells its level.
pub fn tier_of(id: &str) -> Option<Tier> {
    serde_json::from_value(id.split('-').nth(1)?.into()).ok()
}

pub fn total(tier: Tier) -> usize {
    let probed = PROBES.iter().flat_map(|probe| probe.rows).map(|row| row.0);
    probed.chain(UNPROBED.split_whitespace()).filter(|id| tier_of(id) == Some(tier)).count()
}
