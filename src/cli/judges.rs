use super::jury_args::JuryArgs;
use super::output;
use crate::base::{Console, Exit, Result};
use crate::jury::check;
use crate::render::tables;

const EXAMPLES: &str = "\
Examples:
  tooljury judges check
  tooljury judges check --jury hosted";

/// Work with the configured judges
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Command {
    /// Try each judge of a jury with one small request, and say what is wrong
    #[command(after_help = EXAMPLES)]
    Check {
        /// Print the verdicts as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        jury: JuryArgs,
    },
}

pub async fn run(Command::Check { json, jury }: Command, console: &Console) -> Result<Exit> {
    let verdicts = check::check(&jury.config()?, jury.name(), console).await?;
    output::show(json, &serde_json::json!({"judges": verdicts}), || tables::verdicts(&verdicts))?;
    Ok(if verdicts.iter().all(|verdict| verdict.ok) { Exit::Done } else { Exit::GateFailed })
}
