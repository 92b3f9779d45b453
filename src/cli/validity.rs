use std::path::Path;

use clap::ValueEnum;

use super::jury_args::{JuryArgs, SizeArgs, SpendingArgs};
use super::output;
use super::source_args::SourceArgs;
use crate::analysis::validity::{self, Damage};
use crate::base::{Console, Exit, Result, files};
use crate::suite::Suite;
use crate::surface::Surface;

/// Test whether the score falls for damaged tools and predicts independent requests
///
/// Each damage is scored twice: on the intact surface's tasks, and on tasks written afresh.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury validity listings/*.json
  tooljury validity tools.json --damage shuffled,filler --judges judges.toml --max-cost 2
  tooljury validity servers/*/tools.json --suite '{dir}/suite.json' --judges judges.toml")]
pub struct Args {
    /// Print every score as JSON
    #[arg(long)]
    json: bool,
    /// The damages to try [default: all, or none with --suite]
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true)]
    damage: Vec<Damage>,
    /// Independent requests, to set beside each source's generated ones; {dir} stands for the source's folder
    #[arg(long, value_name = "FILE")]
    suite: Option<String>,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    size: SizeArgs,
    #[command(flatten)]
    jury: JuryArgs,
    #[command(flatten)]
    spending: SpendingArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    let (config, jury) = args.jury.open(args.spending.options(), console).await?;
    let surfaces = args.source.clone().read_each(&config, console).await?;
    let suites = args.suites(&surfaces, console)?;
    let is_default = args.damage.is_empty() && args.suite.is_none();
    let damages = if is_default { Damage::value_variants() } else { &args.damage };
    let surfaces = Vec::from_iter(surfaces.into_iter().zip(suites));
    let study = validity::run(&surfaces, damages, args.size.scan(&jury, None, console)).await?;
    output::show(args.json, &study, || validity::summary::text(&study))?;
    Ok(Exit::Done)
}

impl Args {
    fn suites(&self, surfaces: &[Surface], console: &Console) -> Result<Vec<Option<Suite>>> {
        let paths = self.source.paths();
        let read = |(index, surface): (usize, &Surface)| {
            let folder = paths.get(index).map_or(Path::new("."), |path| files::folder_of(path));
            let file = self.suite.as_ref().map(|it| it.replace("{dir}", &folder.to_string_lossy()));
            file.map(|file| Suite::read(Path::new(&file), surface, console)).transpose()
        };
        surfaces.iter().enumerate().map(read).collect()
    }
}
