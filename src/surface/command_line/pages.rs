//! The help of a program, and of the commands below it.

use std::collections::VecDeque;

use super::Program;
use super::help_text::{self, Help};
use crate::base::{Console, Error, Result};
use crate::transport::process::{Ending, Run};

/// The most commands of one program that are asked.
const MOST_PAGES: usize = 1000;
/// After this many that do not end, the rest are not asked.
const MOST_HANGS: usize = 3;

pub struct Page {
    /// The commands that lead to it, without the program.
    pub path: Vec<String>,
    /// What its parent's list says of it.
    pub summary: String,
    /// `None` when it gave no help of its own.
    pub help: Option<Help>,
}

enum Asked {
    Answered(Option<Help>),
    Hung,
}

impl Run {
    /// Some programs print their help as an error.
    pub fn help(&self) -> Option<Help> {
        let text = if self.stdout.trim().is_empty() { &self.stderr } else { &self.stdout };
        let is_help = matches!(self.ending, Ending::Exited(code) if help_text::has_usage(text) || (code == 0 && !text.trim().is_empty()));
        is_help.then(|| Help::parse(text))
    }
}

impl Program {
    /// Parents before their commands.
    pub async fn pages(&self, top: &Help, depth: usize, console: &Console) -> Result<Vec<Page>> {
        let below = |path: &[String], help: &Help| {
            let commands = help.own_commands().filter(|_| path.len() < depth);
            Vec::from_iter(commands.map(|it| Page {
                path: [path, std::slice::from_ref(&it.name)].concat(),
                summary: it.summary.clone(),
                help: None,
            }))
        };
        let (mut pending, mut pages, mut hangs) =
            (VecDeque::from(below(&[], top)), Vec::<Page>::new(), 0);
        let bar = console.steps("reading help", pending.len());
        while let Some(mut page) = pending.pop_front() {
            if pages.len() + pending.len() >= MOST_PAGES {
                let cause = format!("has more than the limit of {MOST_PAGES} commands");
                return Err(Error::input(cause).about(&self.name).fix("read fewer levels of them"));
            }
            let parent = pages.iter().find(|it| it.path == page.path[..page.path.len() - 1]);
            let parent = parent.and_then(|it| it.help.as_ref()).unwrap_or(top);
            if hangs < MOST_HANGS {
                match self.help_of(&page.path, top).await? {
                    Asked::Answered(help) => {
                        page.help = help.filter(|help| help.text != parent.text)
                    }
                    Asked::Hung => hangs += 1,
                }
            }
            let more = page.help.as_ref().map(|help| below(&page.path, help)).unwrap_or_default();
            bar.inc_length(more.len() as u64);
            bar.inc(1);
            pending.extend(more);
            pages.push(page);
        }
        Ok(pages)
    }

    /// git's `--help` opens a manual and its `-h` is the help, so a page with a usage line is preferred.
    async fn help_of(&self, path: &[String], top: &Help) -> Result<Asked> {
        let has_short =
            top.flag("--help").is_some_and(|flag| flag.names.iter().any(|name| name == "-h"));
        let mut second_best = None;
        for request in ["--help"].into_iter().chain(has_short.then_some("-h")) {
            let run =
                self.run(&Vec::from_iter(path.iter().map(String::as_str).chain([request]))).await?;
            match run.help() {
                _ if !matches!(run.ending, Ending::Exited(_)) => return Ok(Asked::Hung),
                Some(help) if help_text::has_usage(&help.text) => {
                    return Ok(Asked::Answered(Some(help)));
                }
                other => second_best = second_best.or(other.filter(|help| !help.flags.is_empty())),
            }
        }
        Ok(Asked::Answered(second_best))
    }
}
