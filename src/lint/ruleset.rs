//! The versions of the declared rules.

/// A released one never changes what it finds. A new or changed rule belongs to the next.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Ruleset {
    V1,
    V2,
}

impl Ruleset {
    pub fn name(self) -> &'static str {
        match self {
            Self::V1 => "1",
            Self::V2 => "2",
        }
    }
}
