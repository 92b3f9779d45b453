//! The probes, a file for each principle or two. Each is a function of what was observed.

mod commands;
mod composing;
mod errors;
mod guidance;
mod input;
mod output;
mod volume;

use std::sync::LazyLock;

use super::Observation;
use super::scorecard::Status;
use crate::base::text::{self, Pattern, words};
use crate::surface::command_line::Page;
use crate::surface::command_line::help_text::{Flag, Help};

pub static PROBES: LazyLock<Vec<Probe>> = LazyLock::new(|| {
    let mut probes = [
        input::PROBES,
        output::PROBES,
        guidance::PROBES,
        errors::PROBES,
        commands::PROBES,
        composing::PROBES,
        volume::PROBES,
    ]
    .concat();
    probes.sort_by_key(|probe| &probe.id[..2]);
    probes
});

/// One finding for each of a probe's rows, or else one that stands for them all.
type Judged = Result<Vec<Finding>, Finding>;
type Judge = fn(&Observation) -> Judged;
/// The id of each requirement that a probe covers, and a label.
type Rows = &'static [(&'static str, &'static str)];

#[derive(Clone, Copy)]
pub struct Probe {
    pub id: &'static str,
    pub rows: Rows,
    /// Whether it watches the behaviour, rather than reading of it in the help.
    pub is_direct: bool,
    pub antecedent: Option<(&'static str, Judge)>,
    pub judge: Judge,
}

#[derive(Clone)]
pub struct Finding(pub Status, pub Option<String>);

const fn by_help(id: &'static str, rows: Rows, judge: Judge) -> Probe {
    Probe { id, rows, is_direct: false, antecedent: None, judge }
}

const fn by_running(id: &'static str, rows: Rows, judge: Judge) -> Probe {
    Probe { is_direct: true, ..by_help(id, rows, judge) }
}

impl Finding {
    const PASS: Self = Self(Status::Pass, None);

    pub fn of(status: Status, evidence: impl Into<String>) -> Self {
        Self(status, Some(evidence.into()))
    }

    fn unless(holds: bool, status: Status, evidence: impl Into<String>) -> Self {
        if holds { Self::PASS } else { Self::of(status, evidence) }
    }
}

fn warn_unless(holds: bool, evidence: impl Into<String>) -> Judged {
    Ok(vec![Finding::unless(holds, Status::Warn, evidence)])
}

fn fail_unless(holds: bool, evidence: &str) -> Judged {
    Ok(vec![Finding::unless(holds, Status::Fail, evidence)])
}

/// Passes when there are no offenders, and else names them.
fn none_of(offenders: impl IntoIterator<Item: AsRef<str>>, status: Status, fault: &str) -> Judged {
    let offenders = text::list(offenders);
    Ok(vec![Finding::unless(offenders.is_empty(), status, format!("{fault}: {offenders}"))])
}

fn applies(holds: bool, otherwise: &str) -> Result<(), Finding> {
    holds.then_some(()).ok_or_else(|| Finding::of(Status::NotApplicable, otherwise))
}

fn skip(reason: &str) -> Finding {
    Finding::of(Status::Skip, reason)
}

impl Observation {
    fn help(&self) -> Result<&Help, Finding> {
        let fault = || format!("there is no help to read: --help {}", self.help_run.ending);
        self.help.as_ref().ok_or_else(|| Finding::of(Status::Error, fault()))
    }

    fn help_with_commands(&self) -> Result<&Help, Finding> {
        let help = self.help()?;
        applies(!help.commands.is_empty(), "the help lists no subcommand").map(|()| help)
    }

    fn pages(&self) -> Result<&[Page], Finding> {
        self.pages.as_deref().ok_or_else(|| {
            skip("the subcommands were not asked for their help; --subcommands allows it")
        })
    }

    /// The program's help and that of each first-level command, as far as they were read.
    fn helps(&self) -> impl Iterator<Item = &Help> {
        let below = self.pages.iter().flatten().filter(|page| page.path.len() == 1);
        self.help.iter().chain(below.filter_map(|page| page.help.as_ref()))
    }

    fn has_flag(&self, spellings: &str) -> Judged {
        let fault = format!("the help lists no {}", spellings.replace(' ', " or "));
        warn_unless(self.help()?.flag(spellings).is_some(), fault)
    }

    fn says(&self, pattern: &Pattern, otherwise: &str) -> Judged {
        warn_unless(pattern.is_in(&self.help()?.text), otherwise)
    }

    /// Of the commands with these names, those whose help has what is wanted and those whose help lacks it.
    fn commands_with(
        &self,
        names: &str,
        kind: &str,
        has: impl Fn(&Help) -> bool,
    ) -> Result<[Vec<&str>; 2], Finding> {
        let help = self.help()?;
        let listed = help.commands.iter().map(|command| &*command.name);
        let named = Vec::from_iter(listed.filter(|name| words::is_among(name, names)));
        applies(!named.is_empty(), &format!("no subcommand {kind}"))?;
        if has(help) {
            return Ok([named, Vec::new()]);
        }
        let (mut with, mut without) = (Vec::new(), Vec::new());
        for page in self.pages()? {
            if let ([name], Some(help)) = (&page.path[..], &page.help)
                && named.contains(&name.as_str())
            {
                if has(help) { &mut with } else { &mut without }.push(name.as_str());
            }
        }
        if with.is_empty() && without.is_empty() {
            return Err(skip(&format!("{} gave no help", text::list(named))));
        }
        Ok([with, without])
    }
}
