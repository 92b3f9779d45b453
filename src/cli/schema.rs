use super::output;
use crate::error::{Exit, Result};
use crate::report::schemas;

/// Print the JSON Schema of a format that tooljury reads or writes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury schema > report.schema.json
  tooljury schema agent-probe-report")]
pub struct Args {
    /// The format
    #[arg(default_value = crate::report::KIND, value_parser = schemas::ALL.map(|(kind, _)| kind), ignore_case = true)]
    kind: String,
}

pub fn run(args: Args) -> Result<Exit> {
    for (_, schema) in schemas::ALL.iter().filter(|(kind, _)| kind.eq_ignore_ascii_case(&args.kind))
    {
        output::deliver(&output::json(&schema().to_value()), None)?;
    }
    Ok(Exit::Done)
}
