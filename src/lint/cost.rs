//! What a finding of ruleset 2 costs. SPEC.md says how costs add up.

use super::Cost;
use super::entry::{Entry, place};
use super::parameter::{self, Open, Parameter};

/// The text sends an agent wrong, or tells it nothing.
pub const MISLEADS: f64 = 0.75;
/// Below half of `MISLEADS`, which is the least that a shared description costs.
pub const UNNAMED: f64 = 0.35;
/// An agent is left with the name.
pub const OBSCURES: f64 = 0.25;
pub const HINDERS: f64 = 0.05;
/// A unit, a format or a code has to be guessed.
pub const GUESSED: f64 = 0.15;
/// A parameter's meaning has to be taken from its name.
pub const UNEXPLAINED: f64 = 0.1;
/// The share of its cost that an optional parameter bears.
pub const OPTIONAL: f64 = 0.3;

/// How the findings of a rule hurt an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Harm {
    /// They cost tokens, or only some clients mind them.
    None,
    /// This share of the tool's chance to be chosen rightly is lost.
    Choice(f64),
    /// This is added to the burden on a call.
    Call(f64),
    /// The parameter costs this share of what it would with no description, so that deleting one never pays.
    Wording(f64),
}

impl Harm {
    /// `tool` is `None` for a finding on the whole surface.
    pub(super) fn cost(self, tool: Option<&Entry>, pointer: &str) -> Option<Cost> {
        let at = without_description(pointer);
        let parameter = tool.and_then(|tool| {
            let (name, shape) = tool.parameters.iter().find(|(_, shape)| place(shape) == at)?;
            Some(Parameter::new(tool, name, shape))
        });
        let wording = |share: f64| Some(share * at_stake(parameter.as_ref()?));
        let is_inner_text = at != pointer && !at.is_empty();
        let cost = match self {
            Self::None => return None,
            Self::Choice(_) if is_inner_text => Cost::Call(wording(1.0)?),
            Self::Choice(share) => Cost::Choice(share),
            Self::Call(burden) => Cost::Call(burden * parameter.as_ref().map_or(1.0, weight)),
            Self::Wording(share) => Cost::Call(wording(share)?),
        };
        // Four decimals, so that a report states 0.045 and not 0.044999999999999996.
        let short = |figure: f64| (figure * 1e4).round() / 1e4;
        match cost {
            Cost::Choice(share) => Some(Cost::Choice(short(share))),
            Cost::Call(burden) => (burden > 0.0).then(|| Cost::Call(short(burden))),
        }
    }
}

/// The place that a description belongs to. A parameter may itself be called `description`.
pub fn without_description(pointer: &str) -> &str {
    let owner = pointer.strip_suffix("/description");
    owner.filter(|owner| !owner.ends_with("/properties")).unwrap_or(pointer)
}

fn at_stake(parameter: &Parameter) -> f64 {
    let silent = Parameter { about: "", ..*parameter };
    let burden = match parameter::open(&silent) {
        Some(Open::IdForm) => UNEXPLAINED,
        Some(_) => GUESSED,
        None if silent.is_unexplained() => UNEXPLAINED,
        None => 0.0,
    };
    burden * weight(parameter)
}

fn weight(parameter: &Parameter) -> f64 {
    if parameter.is_required() { 1.0 } else { OPTIONAL }
}

impl std::fmt::Display for Harm {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::None => write!(f, "none"),
            Self::Choice(share) => write!(f, "choice {share}"),
            Self::Call(burden) => write!(f, "call {burden}"),
            Self::Wording(share) => write!(f, "stake × {share}"),
        }
    }
}
