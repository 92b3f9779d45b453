//! The command line: one file for each command.

mod cache;
mod calibrate;
mod compare;
mod completions;
mod contest;
mod explain;
mod gate;
mod init;
mod judges;
mod jury_args;
mod keygen;
mod lint;
mod logout;
mod man;
mod output;
mod page_args;
mod probe;
mod rank;
mod render;
mod reports;
mod rerun;
mod result_args;
mod scan;
mod serve;
mod sign;
mod source_args;
mod study;
mod suggest;
mod surface;
mod tasks;
mod thresholds;
mod validity;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::console::Console;
use crate::error::{Error, Exit, Result};

/// Measures whether an AI agent can pick and call your tools correctly
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  tooljury scan tools.json
  tooljury scan -- npx -y @modelcontextprotocol/server-filesystem .

Exit codes: 0 done, 1 a gate failed, 2 bad usage or input, 3 incomplete, 130 interrupted"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show no progress; warnings and errors still appear
    #[arg(long, short, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Scan(Box<scan::Args>),
    Lint(lint::Args),
    Explain(explain::Args),
    Suggest(suggest::Args),
    Render(render::Args),
    Verify(verify::Args),
    Rerun(rerun::Args),
    Compare(compare::Args),
    Contest(contest::Args),
    Rank(rank::Args),
    Study(study::Args),
    Calibrate(calibrate::Args),
    Sign(sign::Args),
    Keygen(keygen::Args),
    Surface(surface::Args),
    Tasks(tasks::Args),
    Probe(probe::Args),
    Serve(serve::Args),
    Init(init::Args),
    #[command(subcommand)]
    Judges(judges::Command),
    Cache(cache::Args),
    Logout(logout::Args),
    Thresholds(thresholds::Args),
    Validity(validity::Args),
    Completions(completions::Args),
    Man(man::Args),
}

/// Runs the `tooljury` command with this process's arguments.
pub fn run_cli() -> ExitCode {
    let Cli { command, quiet } = Cli::parse();
    let console = Console::new(quiet);
    let exit = run(command, &console).unwrap_or_else(|error| {
        console.error(&error);
        error.exit
    });
    ExitCode::from(exit as u8)
}

fn run(command: Command, console: &Console) -> Result<Exit> {
    if matches!(command, Command::Lint(_) | Command::Verify(_) | Command::Render(_)) {
        crate::lint::warm_up();
    }
    let runtime = tokio::runtime::Runtime::new()
        .map_err(|error| Error::incomplete(format!("cannot start: {error}")))?;
    let work = async {
        match command {
            Command::Scan(args) => scan::run(*args, console).await,
            Command::Init(args) => init::run(args, console).await,
            Command::Judges(command) => judges::run(command, console).await,
            Command::Cache(args) => cache::run(args, console),
            Command::Lint(args) => lint::run(args, console).await,
            Command::Explain(args) => explain::run(args),
            Command::Suggest(args) => suggest::run(args, console).await,
            Command::Validity(args) => validity::run(args, console).await,
            Command::Render(args) => render::run(args, console),
            Command::Rank(args) => rank::run(args, console),
            Command::Probe(args) => probe::run(args, console).await,
            Command::Serve(args) => serve::run(args, console).await,
            Command::Completions(args) => completions::run(args),
            Command::Man(args) => man::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Rerun(args) => rerun::run(args, console).await,
            Command::Compare(args) => compare::run(args, console),
            Command::Contest(args) => contest::run(args, console),
            Command::Study(args) => study::run(args, console),
            Command::Calibrate(args) => calibrate::run(args, console).await,
            Command::Sign(args) => sign::run(args, console),
            Command::Keygen(args) => keygen::run(args, console),
            Command::Logout(args) => logout::run(args, console),
            Command::Surface(args) => surface::run(args, console).await,
            Command::Tasks(args) => tasks::run(args, console).await,
            Command::Thresholds(args) => thresholds::run(args, console).await,
        }
    };
    // Dropping the work ends any server that it started.
    let exit = runtime.block_on(async {
        tokio::select! {
            biased;
            () = interruption() => {
                console.say("Interrupted. Replies that were cached are not asked for again.");
                Ok(Exit::Interrupted)
            }
            exit = work => exit,
        }
    });
    runtime.shutdown_background();
    exit
}

#[cfg(unix)]
async fn interruption() {
    use tokio::signal::unix::{SignalKind, signal};
    let received = async |kind| match signal(kind) {
        Ok(mut signals) => drop(signals.recv().await),
        Err(_) => std::future::pending().await,
    };
    tokio::select! {
        () = received(SignalKind::interrupt()) => {}
        () = received(SignalKind::terminate()) => {}
    }
}

#[cfg(not(unix))]
async fn interruption() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    /// Enough of a shell for the examples: quotes, and nothing after a pipe, redirection or comment.
    fn words(line: &str) -> Vec<String> {
        let word = regex::Regex::new(r#"'[^']*'|"[^"]*"|\S+"#).unwrap();
        let words = word
            .find_iter(line)
            .map(|it| it.as_str())
            .take_while(|it| !it.starts_with(['|', '>', '#']));
        words.map(|word| word.trim_matches(['\'', '"']).into()).collect()
    }

    #[test]
    fn every_command_has_examples_that_parse_and_help_for_each_argument() {
        let mut pending = vec![super::Cli::command()];
        while let Some(command) = pending.pop() {
            let (name, help) = (
                command.get_name(),
                command.get_after_help().map(ToString::to_string).unwrap_or_default(),
            );
            let examples =
                Vec::from_iter(help.lines().filter(|line| line.starts_with("  tooljury ")));
            assert!(!examples.is_empty(), "{name} has no example");
            for example in examples {
                if let Err(error) = super::Cli::command().try_get_matches_from(words(example)) {
                    panic!("{example}: {error}");
                }
            }
            for argument in command.get_arguments() {
                assert!(argument.get_help().is_some(), "{name} {} has no help", argument.get_id());
            }
            pending.extend(command.get_subcommands().cloned());
        }
    }
}
