use clap::CommandFactory;

use super::{Cli, output};
use crate::base::{Exit, Result};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury completions bash > ~/.local/share/bash-completion/completions/tooljury
  tooljury completions fish > ~/.config/fish/completions/tooljury.fish")]
pub struct Args {
    /// The shell to complete for
    #[arg(value_enum, ignore_case = true)]
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "tooljury", &mut script);
    output::deliver(&script, None).map(|()| Exit::Done)
}
