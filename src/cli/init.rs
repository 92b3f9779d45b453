use std::path::PathBuf;

use super::output;
use crate::base::{Console, Error, Exit, Result, digest, text};
use crate::jury::{discover, trust};
use crate::score::rubric;

/// Write a judges.toml from the keys and local servers that are found here
///
/// It seats one judge for each model family. No key is written, and no hosted provider is contacted.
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
    let judges = discover::judges(&args.local).await?;
    if judges.is_empty() {
        return Err(Error::input("found no provider's key and no local model").fix(
            "set a key such as OPENROUTER_API_KEY, OPENAI_API_KEY or ANTHROPIC_API_KEY, or start Ollama; until then, scans use the embedded jury",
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
    console.note("Try them with `tooljury judges check`.");
    Ok(Exit::Done)
}
