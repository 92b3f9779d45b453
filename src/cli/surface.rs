use std::path::{Path, PathBuf};

use super::output;
use super::source_args::{JurylessSourceArgs, sources_unless};
use crate::base::{Console, Error, Exit, Result, text};
use crate::surface::client::{ClientView, Profile};
use crate::surface::command_line::Program;
use crate::surface::{self, ReadOptions, Surface};

/// Print the tools as tooljury reads them
///
/// The output is a snapshot: scanning it gives the same surface hash as scanning the source.
#[derive(clap::Args)]
#[command(
    mut_args(sources_unless(Some("cli"))),
    after_help = "\
Examples:
  tooljury surface -- npx -y @modelcontextprotocol/server-memory > tools.json
  tooljury surface openapi.yaml --include 'GET /pets*'
  tooljury surface --cli cargo --yes | tooljury scan -"
)]
pub struct Args {
    /// Save the snapshot here instead of printing it
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Changes nothing: the output is always JSON
    #[arg(long)]
    json: bool,
    /// Read a program's help, a tool for each subcommand. It asks before it runs them with --help
    #[arg(long, value_name = "NAME", conflicts_with_all = ["sources", "command"])]
    cli: Option<PathBuf>,
    /// How many levels of subcommands to run; at 0, they are known by their summaries alone
    #[arg(long, value_name = "N", default_value_t = 3, requires = "cli")]
    depth: u8,
    /// Print what this client would show a model, which is then no snapshot: claude-code, codex, vscode, gemini-cli, copilot, opencode, tool-search, or a profile's file
    #[arg(long, value_name = "NAME")]
    client: Option<String>,
    #[command(flatten)]
    source: JurylessSourceArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    let client = args.client.as_deref().map(Profile::find).transpose()?;
    args.out.iter().try_for_each(|out| output::refuse_overwrite(out, &args.source.paths()))?;
    let surface = match &args.cli {
        Some(program) => {
            of_program(program, args.depth.into(), &args.source.options()?, console).await?
        }
        None => args.source.read(console).await?,
    };
    let json = match client {
        Some(_) => output::json(&ClientView::of(&surface.in_client(client)).listing()),
        None => output::json(&surface.snapshot()),
    };
    output::deliver(&json, args.out.as_deref())?;
    Ok(Exit::Done)
}

async fn of_program(
    named: &Path,
    depth: usize,
    options: &ReadOptions,
    console: &Console,
) -> Result<Surface> {
    let program = Program::find(named, options.timeout)?;
    let (run, name) = (program.run(&["--help"]).await?, &program.name);
    let top = run.help().ok_or_else(|| {
        Error::incomplete(format!("gave no help: --help {}", run.ending))
            .about(name)
            .fix("save its help to a file, and name that")
    })?;
    let commands =
        text::list(top.own_commands().filter(|_| depth > 0).map(|command| &command.name));
    if !commands.is_empty() && !options.may_start_servers {
        console.say(format!("`{name} COMMAND --help` would be run for {commands}, and for the commands below them. One that ignores --help would do its work."));
        if !console.confirm("Go ahead?").await {
            return Err(Error::input("no subcommand was run, because it was not confirmed")
                .fix("add --yes, or read the summaries alone with --depth 0"));
        }
    }
    let pages = program.pages(&top, depth, console).await?;
    let part =
        surface::command_line::of_pages(name.clone(), std::slice::from_ref(name), &top, &pages);
    let surface = surface::finish(part, options, console)?;
    console.note(format!("Read {} from {name}", text::count(surface.tools.len(), "tool")));
    Ok(surface)
}
