//! Reading a program's help, in the styles of clap, argparse, click, cobra and GNU.

mod flag;
mod layout;
mod synopsis;
mod usage;

use itertools::Itertools;

pub use self::flag::{Flag, choices, default_in};
use self::layout::{Entry, Section};
pub use self::usage::Operand;
use crate::base::text::{Pattern, words};

#[derive(Default)]
pub struct Help {
    /// Without colours.
    pub text: String,
    /// What it says of itself.
    pub about: String,
    /// The words that call it, by its usage line.
    pub path: Vec<String>,
    pub flags: Vec<Flag>,
    pub operands: Vec<Operand>,
    pub commands: Vec<Command>,
    usage: Vec<String>,
}

#[derive(Clone)]
pub struct Command {
    pub name: String,
    pub summary: String,
    /// Whether its entry starts with the program's name.
    pub is_prefixed: bool,
}

pub fn has_usage(text: &str) -> bool {
    static USAGE: Pattern = Pattern::new(r"(?m)^\s{0,4}(?:\x1b\[[\d;]*m)*usage(?::|\s*$)");
    !text.trim_start().starts_with(['{', '[']) && USAGE.is_in(text)
}

/// Whether a saved text is help, and not a surface with a mistake in it.
pub fn is_help(text: &str) -> bool {
    static DECLARATION: Pattern =
        Pattern::new(r#"^\s*[\[{] | (?m:^["']?(?:openapi|swagger)["']?: | ^[\s-]*input_?schema:)"#);
    static LONG_FLAG: Pattern = Pattern::new(r"(?m)^\x20*(?:-\w,?\x20+)?(--\w)");
    let text = layout::plain(text);
    !DECLARATION.is_in(&text)
        && (text.lines().any(|line| synopsis::start(line.trim()).is_some())
            || LONG_FLAG.groups(&text).count() >= 3)
}

impl Help {
    pub fn parse(raw: &str) -> Self {
        let text = layout::plain(raw);
        let page = layout::Page::of(&text);
        let usage = page.usage.0;
        let path = usage::path(&usage);
        let in_section = |wanted| page.entries.iter().filter(move |entry| entry.section == wanted);
        let outside_examples = page.entries.iter().filter(|it| it.section != Section::Examples);
        let mut flags = Vec::from_iter(outside_examples.flat_map(Flag::of));
        let mut in_usage = usage::flags(&usage);
        in_usage.retain(|it| !flags.iter().any(|flag| flag.is_any_of(&it.names)));
        flags.extend(in_usage);
        // `-EB --endian=big` and `-EL --endian=little` are two flags.
        let mut flags =
            Vec::from_iter(flags.into_iter().unique_by(|it| it.first_word().to_owned()));
        let listed = Vec::from_iter(page.entries.iter().filter(|entry| entry.may_be_operand()));
        let operands = usage::operands(&usage, path.len(), &mut flags, &listed);
        let commands = in_section(Section::Commands)
            .flat_map(|entry| commands_in(entry, &path))
            .unique_by(|it| it.name.clone())
            .collect();
        Self { text, about: page.about, path, flags, operands, commands, usage }
    }

    /// The first flag with one of these spellings, which have spaces between.
    pub fn flag(&self, spellings: &str) -> Option<&Flag> {
        self.flags
            .iter()
            .find(|flag| flag.names.iter().any(|name| words::is_among(name, spellings)))
    }

    /// Without those that are about the program itself.
    pub fn own_commands(&self) -> impl Iterator<Item = &Command> {
        self.commands.iter().filter(|command| {
            !words::is_among(&command.name, "help completion completions complete")
        })
    }

    pub fn lists(&self, names: &str) -> bool {
        self.commands.iter().any(|command| words::is_among(&command.name, names))
    }

    /// The lines that show a call, outside the usage.
    pub fn examples(&self, program: &str) -> Vec<&str> {
        let (mut is_among_examples, mut stands_apart) = (false, false);
        let mut is_example = |raw: &str| {
            let line = raw.trim();
            let is_heading = !line.is_empty()
                && (line.ends_with(':') || line == line.to_uppercase())
                && !raw.starts_with(' ');
            if is_heading || line.to_lowercase().trim_end_matches(['s', ':']) == "example" {
                is_among_examples = line.to_lowercase().contains("example");
            }
            let calls = line.strip_prefix(program).is_some_and(|rest| rest.starts_with(' '))
                || line.contains(&format!("| {program} "));
            let is_synopsis =
                line.contains(['<', '[']) || self.usage.iter().any(|usage| usage.starts_with(line));
            let is_listed = self.commands.iter().any(|it| it.is_prefixed) && !is_among_examples;
            // A wrapped line of prose may start with the program's name too.
            let is_sentence = line.ends_with(['.', ',']) || line.split(' ').count() > 6;
            let is_call = stands_apart && !is_synopsis && (line.contains(" -") || !is_sentence);
            let is_example = line.starts_with("$ ")
                || (calls && raw.starts_with(' ') && !is_listed && (is_among_examples || is_call));
            stands_apart = is_example || line.is_empty() || line.ends_with(':');
            is_example
        };
        self.text.lines().filter(|line| is_example(line)).map(str::trim).collect()
    }
}

/// A name that could be taken for a flag or a path is never a command.
fn is_command_name(word: &str) -> bool {
    word.len() <= 40
        && word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
}

fn commands_in(entry: &Entry, path: &[String]) -> Vec<Command> {
    let unprefixed = path
        .iter()
        .try_fold(&*entry.term, |rest, word| rest.strip_prefix(&**word)?.strip_prefix(' '))
        .filter(|_| !path.is_empty());
    let term = unprefixed.unwrap_or(&entry.term);
    let command = |name: &str, summary: String| {
        let name = name.trim().split('[').next()?.trim_end_matches(['*', ':', ',']);
        let is_prefixed = unprefixed.is_some();
        is_command_name(name).then(|| Command { name: name.into(), summary, is_prefixed })
    };
    // A bare list, as npm prints it, and argparse when its commands have no help.
    if entry.description.is_empty()
        && term.contains(',')
        && term.split(',').all(|name| !name.trim().contains(' '))
    {
        let names = term.trim_matches(['{', '}']).split(',');
        return names.filter_map(|name| command(name, String::new())).collect();
    }
    let (name, rest) = term.split_once(' ').unwrap_or((term, ""));
    // The longest name of a list may have one space before its summary.
    let runs_on = rest.starts_with(char::is_uppercase) && rest.contains(char::is_lowercase)
        || rest.starts_with("- ");
    let is_prose = !runs_on && !name.ends_with(',') && rest.starts_with(char::is_lowercase);
    let summary = if runs_on {
        format!("{} {}", rest.trim_start_matches("- "), entry.description)
    } else {
        entry.description.clone()
    };
    Vec::from_iter(command(name, summary.trim().into()).filter(|_| !is_prose))
}

#[cfg(test)]
mod tests;
