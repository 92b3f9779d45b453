use super::output;
use crate::base::{Exit, Result};
use crate::lint;
use crate::render::rules;

/// Say what a rule finds, why that matters and how to fix it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury explain
  tooljury explain description-circular")]
pub struct Args {
    /// The rule's id [default: list them all]
    rule: Option<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    let rule = args.rule.as_deref().map(lint::rule).transpose()?;
    output::print(&rule.map_or_else(rules::list, rules::explanation))?;
    Ok(Exit::Done)
}
