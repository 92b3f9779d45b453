use serde_json::json;

use super::output;
use crate::base::{Console, Exit, Result, text};
use crate::model::Cache;
use crate::render::tables;

/// Inspect or clear the cache of judges' replies and embeddings
///
/// TOOLJURY_CACHE_DIR moves it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury cache
  tooljury cache clear --older-than 30")]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print what it holds as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show where it is and what it holds (the default)
    #[command(after_help = "Examples:\n  tooljury cache show --json")]
    Show,
    /// Delete replies. They will be paid for again when a scan needs them
    #[command(after_help = "Examples:\n  tooljury cache clear --model gpt-5-mini --older-than 30")]
    Clear {
        /// Only this model's
        #[arg(long, value_name = "NAME")]
        model: Option<String>,
        /// Only those stored at least this many days ago
        #[arg(long, value_name = "DAYS")]
        older_than: Option<u32>,
    },
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let path = Cache::path()?;
    let cache = path.exists().then(|| Cache::open(console)).transpose();
    let Some(Command::Clear { model, older_than }) = args.command else {
        let holdings = cache?.map(|cache| cache.holdings()).transpose()?.unwrap_or_default();
        let bytes = path.metadata().map_or(0, |about| about.len());
        let text = || {
            format!("{} ({} KiB)\n{}", path.display(), bytes / 1024, tables::holdings(&holdings))
        };
        output::show(
            args.json,
            &json!({"path": path.to_string_lossy(), "bytes": bytes, "models": holdings}),
            text,
        )?;
        return Ok(Exit::Done);
    };
    match cache.and_then(|cache| {
        cache.map(|cache| cache.clear(model.as_deref(), older_than.unwrap_or(0))).transpose()
    }) {
        Ok(deleted) => {
            console.note(format!("Deleted {}", text::count(deleted.unwrap_or(0), "answer")))
        }
        Err(error) if model.is_some() || older_than.is_some() => return Err(error),
        Err(_) => Cache::discard().map(|()| console.note("Deleted the damaged cache"))?,
    }
    Ok(Exit::Done)
}
