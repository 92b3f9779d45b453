//! Every run of an audit. Each asks for help or the version, or gives a flag that does not exist.

use crate::base::text::Pattern;
use crate::base::{Console, Result};
use crate::surface::command_line::help_text::{Flag, Help};
use crate::surface::command_line::{Page, Program};
use crate::transport::process::Run;

const UNKNOWN_FLAG: &str = "--tooljury-no-such-flag";

pub struct Observation {
    pub program: String,
    pub help_run: Run,
    pub help: Option<Help>,
    pub version: Run,
    pub unknown_flag: Run,
    pub closed_pipe: Option<Run>,
    /// A letter may mean anything, such as halt, so each is tried only when the help says what it means.
    pub short_help: Option<Run>,
    pub short_version: Option<Run>,
    /// An unknown flag, and the help, with JSON switched on.
    pub as_json: Option<[Run; 2]>,
    /// `None` when there are commands, and the user has not let them be asked.
    pub pages: Option<Vec<Page>>,
}

impl Observation {
    pub async fn of(program: &Program, asks_commands: bool, console: &Console) -> Result<Self> {
        let help_run = program.run(&["--help"]).await?;
        let help = help_run.help();
        let run_if = async |arguments: Option<Vec<&str>>| match arguments {
            Some(arguments) => program.run(&arguments).await.map(Some),
            None => Ok(None),
        };
        let letter = |long: &str, letters: &[&'static str]| {
            let means_it = |flag: &Flag| {
                let is_lone_letter = flag.name().len() == 2 && flag.placeholder.is_none();
                flag.names.iter().any(|name| name == long)
                    || (is_lone_letter && flag.description.contains(long))
            };
            let found = letters.iter().find(|letter| {
                help.as_ref().and_then(|help| help.flag(letter)).is_some_and(means_it)
            });
            found.map(|letter| vec![*letter])
        };
        let switch = help.as_ref().and_then(json_switch);
        // The first flag keeps the program from doing its work, whatever follows it.
        let with_json = |first: &'static str| {
            Some([first].into_iter().chain(switch.as_ref()?.iter().copied()).collect())
        };
        let unknown_flag = program.run(&[UNKNOWN_FLAG]).await?;
        let json_error =
            run_if(with_json(UNKNOWN_FLAG).filter(|_| !unknown_flag.succeeded())).await?;
        let pages = match &help {
            Some(help) if asks_commands => Some(program.pages(help, 2, console).await?),
            Some(help) if help.own_commands().next().is_some() => None,
            _ => Some(Vec::new()),
        };
        Ok(Self {
            program: program.name.clone(),
            version: program.run(&["--version"]).await?,
            closed_pipe: if help.is_some() {
                Some(program.run_into_closed_pipe(&["--help"]).await?)
            } else {
                None
            },
            short_help: run_if(letter("--help", &["-h"])).await?,
            short_version: run_if(letter("--version", &["-V", "-v", "-version"])).await?,
            as_json: json_error.zip(run_if(with_json("--help")).await?).map(Into::into),
            unknown_flag,
            pages,
            help_run,
            help,
        })
    }

    /// The number alone: the rest of the line may name a folder.
    pub fn version_number(&self) -> Option<String> {
        static NUMBER: Pattern = Pattern::new(r"\d+(?:\.\d+)+(?:-[a-z0-9.]+)?");
        NUMBER
            .find(&self.version.output())
            .filter(|_| self.version.succeeded())
            .map(|number| crate::base::text::clip(number, 60))
    }
}

/// The arguments that ask for JSON output, by the help.
pub fn json_switch(help: &Help) -> Option<Vec<&str>> {
    let selects = |flag: &&Flag| {
        (flag.name() == "--output" || flag.name().ends_with("format"))
            && flag.placeholder.is_some()
            && flag.mentions("json")
    };
    let switch = help.flag("--json --jsonl").filter(|flag| flag.placeholder.is_none());
    let alias = switch.map(|flag| vec![flag.name()]);
    alias.or_else(|| help.flags.iter().find(selects).map(|flag| vec![flag.name(), "json"]))
}
