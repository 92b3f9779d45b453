use std::path::PathBuf;

use super::output;
use crate::base::{Console, Error, Exit, Result, digest, text};
use crate::jury::{discover, trust};
use crate::model::agent::{ACCOUNT_NOTE, Preset};
use crate::score::rubric;

/// Write a judges.toml from the API keys, coding agents and local servers found here
///
/// It picks one judge for each model family. No key is written, no hosted provider is contacted, and no agent is run.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury init
  tooljury init --local http://127.0.0.1:1234 --out ~/.config/tooljury/judges.toml")]
pub struct Args {
    /// Where to write it; - prints it
    #[arg(long, short, value_name = "FILE", default_value = "judges.toml")]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Look for models here [default: the usual addresses of Ollama, vLLM and llama.cpp]
    #[arg(long, value_name = "URL")]
    local: Vec<url::Url>,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    if args.out.is_file() && !args.force {
        return Err(Error::input("exists already")
            .fix("add --force to replace it, or choose another --out")
            .about(args.out.display()));
    }
    let judges = discover::one_of_each_family(&discover::judges(&args.local).await?);
    for Preset { provider, program, .. } in discover::agents() {
        if judges.values().all(|judge| judge.provider != *provider) {
            console.note(format!(
                "Also on PATH: {program}. To use it, name its model with --jury {provider}:MODEL."
            ));
        }
    }
    if judges.is_empty() {
        return Err(Error::input("found no provider's key, no coding agent that is ready and no local model").fix(
            "set a key such as OPENROUTER_API_KEY, OPENAI_API_KEY or ANTHROPIC_API_KEY, install Claude Code or Codex, or start Ollama; --jury files:MODEL needs none of them",
        ));
    }
    let file = discover::to_toml(&judges);
    output::deliver(file.as_bytes(), Some(&args.out))?;
    trust::remember(&digest::of_bytes(&file))?;
    console.note(format!(
        "Wrote {} with {}:",
        args.out.display(),
        text::count(judges.len(), "judge")
    ));
    for (id, judge) in &judges {
        console.note(text::inert(&format!("  {id}: {} through {}", judge.model, judge.provider)));
    }
    let firm = rubric::DEFAULT.firm.judges;
    if judges.len() < firm {
        console.note(format!("Grades stay provisional with fewer than {firm} judges. One OPENROUTER_API_KEY gives five families."));
    }
    if judges.values().any(|judge| judge.runs_a_program()) {
        console.note(ACCOUNT_NOTE);
    }
    console.note("Try them with `tooljury judges check`.");
    Ok(Exit::Done)
}
