//! The command line: one file for each command.

mod any_report;
mod audit;
mod cache;
mod calibrate;
mod compare;
mod completions;
mod contest;
mod explain;
mod gate;
mod help;
mod init;
mod interruption;
mod judges;
mod jury_args;
mod keygen;
mod lint;
mod logout;
mod man;
mod output;
mod pact;
mod page_args;
mod probe;
mod rank;
mod render;
mod reports;
mod rerun;
mod result_args;
mod scan;
mod schema;
mod serve;
mod shown;
mod sign;
mod source_args;
mod study;
mod suggest;
mod surface;
mod tasks;
mod thresholds;
mod validity;
mod verify;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::{FromArgMatches, Parser, Subcommand};
use tokio::runtime::Builder;

use self::interruption::Interruption;
use crate::base::{Console, Error, Exit, Result};

const EPILOGUE: &str = "\
Examples:
  tooljury scan tools.json --jury claude-code --open
  tooljury scan tools.json --json --fail-under 80
  tooljury scan -- npx -y @modelcontextprotocol/server-filesystem .

Exit codes: 0 done, 1 a gate failed, 2 bad usage or input, 3 incomplete, 130 interrupted";

const STREAMS_AND_VARIABLES: &str = "\
Output:
  Results go to standard output, and all else to standard error. Progress bars and questions appear
  only in a terminal. When standard error is piped and the command has --json, an error is its last
  line, as JSON.

Environment variables:
  TOOLJURY_CACHE_DIR            Where replies and embeddings are cached
  TOOLJURY_OAUTH_CLIENT_SECRET  The secret of --oauth-client-id
  OPENAI_API_KEY and the like   Each provider's key; `tooljury init` says which it finds
  HF_HOME, HF_ENDPOINT          Where the embedded models are kept, and fetched from
  NO_COLOR                      The same as --color never";

/// Measures whether an AI agent can pick and call your tools correctly
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = EPILOGUE,
    after_long_help = format!("{STREAMS_AND_VARIABLES}\n\n{EPILOGUE}")
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show no progress; warnings and errors still appear
    #[arg(long, short, global = true, display_order = 900)]
    quiet: bool,
    /// Show each request and each run of a program, and how long it took
    #[arg(long, short, global = true, display_order = 900)]
    // For a hook, an action or an MCP client, whose command line is not the user's to change.
    #[arg(env = "TOOLJURY_VERBOSE", hide_env_values = true, value_parser = clap::builder::FalseyValueParser::new())]
    verbose: bool,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        ignore_case = true,
        display_order = 900
    )]
    color: clap::ColorChoice,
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
    Audit(audit::Args),
    Serve(serve::Args),
    #[command(subcommand)]
    Pact(pact::Command),
    Init(init::Args),
    #[command(subcommand)]
    Judges(judges::Command),
    Cache(cache::Args),
    Logout(logout::Args),
    Thresholds(thresholds::Args),
    Validity(validity::Args),
    Schema(schema::Args),
    Completions(completions::Args),
    Man(man::Args),
}

/// Runs the `tooljury` command with this process's arguments.
pub fn run_cli() -> ExitCode {
    let report = |error: Error, console: &Console| {
        if wants_json_errors() {
            console.error_as_json(&error)
        } else {
            console.error(&error)
        }
        error.exit
    };
    let exit = match help::command().try_get_matches().and_then(|it| Cli::from_arg_matches(&it)) {
        Ok(cli) => {
            let console = cli.console();
            run(cli.command, &console).unwrap_or_else(|error| report(error, &console))
        }
        Err(usage) if usage.use_stderr() && wants_json_errors() => {
            let said = usage.to_string();
            let cause =
                said.split("\n\nUsage:").next().unwrap_or_default().trim_start_matches("error: ");
            report(Error::input(cause.trim()).fix("see the command's --help"), &Console::default())
        }
        Err(usage) => usage.exit(),
    };
    ExitCode::from(exit as u8)
}

/// By the raw arguments, since they may not parse. What follows `--` is a server's.
fn wants_json_errors() -> bool {
    let mut own = std::env::args_os().take_while(|argument| argument != "--");
    own.any(|argument| argument == "--json") && !std::io::stderr().is_terminal()
}

impl Cli {
    fn console(&self) -> Console {
        match self.color {
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
            clap::ColorChoice::Auto => {}
        }
        if self.verbose {
            crate::base::trace::switch_on();
        }
        Console::new(self.quiet)
    }
}

fn run(command: Command, console: &Console) -> Result<Exit> {
    if matches!(command, Command::Lint(_) | Command::Verify(_) | Command::Render(_)) {
        crate::lint::warm_up();
    }
    // A server has to answer while it works. All else is one future, for which more threads only add wake-ups.
    let mut runtime = match command {
        Command::Serve(_) => Builder::new_multi_thread(),
        _ => Builder::new_current_thread(),
    };
    let runtime = runtime
        .enable_all()
        .build()
        .map_err(|error| Error::incomplete(format!("cannot start: {error}")))?;
    let farewell = match command {
        Command::Probe(_) | Command::Audit(_) | Command::Surface(_) => "Interrupted.",
        Command::Pact(_) => {
            "Interrupted. A pact that was started counts as abandoned until it is settled."
        }
        _ => "Interrupted. Replies that were cached are not asked for again.",
    };
    let work = async {
        match command {
            Command::Scan(args) => scan::run(*args, console).await,
            Command::Pact(command) => pact::run(command, console).await,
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
            Command::Audit(args) => audit::run(args, console).await,
            Command::Serve(args) => serve::run(args, console).await,
            Command::Completions(args) => completions::run(args),
            Command::Schema(args) => schema::run(args),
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
    let interruption = Interruption::watch(farewell, console)?;
    let exit = runtime.block_on(interruption.ends(work));
    runtime.shutdown_background();
    exit
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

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
                let words = shlex::Shlex::new(example).take_while(|it| !it.starts_with(['|', '>']));
                if let Err(error) = super::Cli::command().try_get_matches_from(words) {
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
