use std::path::PathBuf;

use clap::CommandFactory;

use super::{Cli, output};
use crate::base::{Error, Exit, Result};

/// Print the manual page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury man | man -l -
  tooljury man --out-dir ~/.local/share/man/man1")]
pub struct Args {
    /// Write all the pages into this folder
    #[arg(long, value_name = "FOLDER")]
    out_dir: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    let written = match &args.out_dir {
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), folder)),
        None => {
            let mut page = Vec::new();
            let rendered = clap_mangen::Man::new(Cli::command()).render(&mut page);
            output::deliver(&page, None)?;
            rendered
        }
    };
    written.map(|()| Exit::Done).map_err(|error| {
        Error::input(format!("the pages cannot be written: {error}"))
            .fix("choose a folder that you may write to")
    })
}
