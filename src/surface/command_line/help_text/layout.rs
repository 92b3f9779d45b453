//! A help page as its usage lines, its prose, and entries of a term and a description.

use super::synopsis::{self, Synopsis};
use crate::base::text::Pattern;

const MOST_ENTRIES: usize = 5000;
const TAB: usize = 8;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Section {
    #[default]
    Opening,
    Commands,
    Operands,
    Examples,
    Other,
}

pub struct Entry {
    pub section: Section,
    pub term: String,
    pub description: String,
    indent: usize,
    /// The column of the description, once there is one.
    margin: Option<usize>,
}

#[derive(Default)]
pub struct Page {
    pub usage: Synopsis,
    pub about: String,
    pub entries: Vec<Entry>,
}

/// Without colours, a manual page's overstrikes, tabs, or the boxes that some libraries draw.
pub fn plain(raw: &str) -> String {
    let (mut struck, mut line_start) = (String::with_capacity(raw.len()), 0);
    for character in raw.chars() {
        let column = struck.len().saturating_sub(line_start);
        match character {
            '\u{8}' => drop(struck.pop()),
            '\t' => struck.extend(std::iter::repeat_n(' ', TAB - column % TAB)),
            '│' | '\u{a0}' => struck.push(' '),
            '\r' | '─' | '╭' | '╰' | '╯' => {}
            '╮' => struck.push(':'),
            other => struck.push(other),
        }
        if character == '\n' {
            line_start = struck.len();
        }
    }
    let text = anstream::adapter::strip_str(&struck).to_string();
    let margin =
        text.lines().filter(|line| !line.trim().is_empty()).map(indent_of).min().unwrap_or(0);
    text.lines()
        .flat_map(|line| [line.get(margin..).unwrap_or_default().trim_end(), "\n"])
        .collect()
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

impl Page {
    pub fn of(text: &str) -> Self {
        let (mut page, mut section, mut is_open) = (Self::default(), Section::Opening, false);
        let (mut lines, mut paragraphs) = (text.lines().peekable(), vec![String::new()]);
        let (mut follows_usage, is_labelled) = (false, super::has_usage(text));
        while let Some(raw) = lines.next().filter(|_| page.entries.len() < MOST_ENTRIES) {
            let (line, indent) = (raw.trim(), indent_of(raw));
            if line.is_empty() {
                paragraphs.push(String::new());
            } else if page.usage.0.is_empty()
                && let Some((before, first)) = synopsis::start(line)
                // Only the head of a page can do without the label, and only if none follows.
                && (first != line || (page.entries.is_empty() && !is_labelled))
            {
                page.usage = Synopsis::read(first, &mut lines);
                paragraphs.extend([before.into(), String::new()]);
                follows_usage = true;
                continue;
            } else if follows_usage && page.usage.has_form(raw) {
                page.usage.add(line);
                continue;
            } else if let Some(heading) = heading(line, indent) {
                (section, is_open) = (heading.unwrap_or(section), false);
                paragraphs.push(String::new());
            } else if let Some(entry) =
                page.entries.last_mut().filter(|entry| is_open && entry.spells_on(line))
            {
                let rest = Entry::new(section, line, indent);
                entry.term.extend([" ", &rest.term]);
                (entry.description, entry.margin) = (rest.description, rest.margin);
            } else if let Some(entry) =
                page.entries.last_mut().filter(|entry| is_open && entry.goes_on(line, indent))
            {
                entry.margin.get_or_insert(indent);
                let space = if entry.description.is_empty() { "" } else { " " };
                entry.description.extend([space, line]);
            } else if is_flag(line) || (indent > 0 && section != Section::Opening) {
                // argparse lists commands below their placeholder.
                if let Some(parent) =
                    page.entries.last_mut().filter(|parent| is_open && parent.has_commands(indent))
                {
                    (parent.section, section) = (Section::Other, Section::Commands);
                }
                page.entries.push(Entry::new(section, line, indent));
                is_open = true;
            } else {
                is_open = false;
                if section == Section::Opening && page.entries.is_empty() {
                    paragraphs.last_mut().expect("there is one from the start").extend([line, " "]);
                }
            }
            follows_usage &= line.is_empty();
        }
        page.promote_bare_commands();
        page.about = about(paragraphs);
        page
    }

    /// `{add,list} ...` in the usage is a choice of commands, whatever section it is listed in.
    fn promote_bare_commands(&mut self) {
        let is_choice =
            |it: &&mut Entry| it.section == Section::Operands && it.term.starts_with('{');
        for entry in self.entries.iter_mut().filter(is_choice) {
            if self.usage.0.iter().any(|usage| usage.contains(&format!("{} ...", entry.term))) {
                (entry.section, entry.description) = (Section::Commands, String::new());
            }
        }
    }
}

/// The first paragraphs that are not a banner of version, authors and addresses.
fn about(paragraphs: Vec<String>) -> String {
    static BANNER: Pattern = Pattern::new(
        r"^\S+\s+(?:version\s)?v?\d+\.\d+ | <\S+@\S+> | https?://\S+\s*$ | ^copyright\b | ^mandatory\sarguments | ^[\w\s-]+\[options\]",
    );
    let trimmed = paragraphs.iter().map(|paragraph| paragraph.trim());
    let prose = trimmed.filter(|paragraph| !paragraph.is_empty() && !BANNER.is_in(paragraph));
    let mut kept = Vec::<String>::new();
    for paragraph in prose {
        match kept.last_mut() {
            Some(lead) if lead.ends_with(':') && paragraph.starts_with("- ") => {
                lead.extend([" ", paragraph])
            }
            _ => kept.push(paragraph.into()),
        }
    }
    Vec::from_iter(kept.into_iter().filter(|paragraph| !paragraph.ends_with(':')).take(2))
        .join("\n\n")
}

/// A bullet is none.
fn is_flag(line: &str) -> bool {
    line.starts_with('-') && !line.starts_with("- ")
}

/// The inner `None` is a heading that leaves the section as it is.
fn heading(line: &str, indent: usize) -> Option<Option<Section>> {
    let is_capitals =
        line.len() > 3 && line.chars().all(|c| c.is_ascii_uppercase() || " -/".contains(c));
    if line.starts_with('-')
        || !((line.ends_with(':') && indent <= 1) || (is_capitals && indent == 0))
    {
        return None;
    }
    let lower = line.to_lowercase();
    let has = |any: &[&str]| any.iter().any(|word| lower.contains(word));
    Some(match () {
        () if has(&["example"]) => Some(Section::Examples),
        () if has(&["option", "flag", "environment"]) => Some(Section::Other),
        () if has(&["command"]) => Some(Section::Commands),
        () if has(&["argument", "args", "positional"]) => Some(Section::Operands),
        () if has(&["description"]) => None,
        () => Some(Section::Other),
    })
}

impl Entry {
    fn new(section: Section, line: &str, indent: usize) -> Self {
        // Some pad the short and the long spelling into columns of their own.
        static SHORT_COLUMN: Pattern = Pattern::new(r"^-[^\s-]\S*(?:\s\S+)?\s\s+--\w");
        let start = SHORT_COLUMN.find(line).map_or(0, str::len);
        // Python puts a colon between the two columns.
        let gaps = ["  "].into_iter().chain(line.starts_with('-').then_some(": "));
        let gap = gaps.filter_map(|gap| line[start..].find(gap)).min();
        let (term, rest) = line.split_at(gap.map_or(line.len(), |gap| start + gap));
        let description = rest.trim_start_matches([' ', ':']);
        let margin = (!description.is_empty()).then_some(indent + line.len() - description.len());
        Self { section, term: term.trim().into(), description: description.into(), indent, margin }
    }

    /// clap lets one stand under any heading.
    pub fn may_be_operand(&self) -> bool {
        let is_bracketed = self.term.starts_with(['<', '[']) && !self.term.contains([' ', '-']);
        self.section == Section::Operands || (self.section == Section::Other && is_bracketed)
    }

    fn has_commands(&self, indent: usize) -> bool {
        matches!(self.section, Section::Operands | Section::Commands)
            && indent == self.indent + 2
            && !self.term.contains(' ')
            && self.is_placeholder()
    }

    fn is_placeholder(&self) -> bool {
        self.term.starts_with('{') || self.term.to_lowercase().contains("command")
    }

    /// The spellings of one flag may take two lines.
    fn spells_on(&self, line: &str) -> bool {
        self.description.is_empty()
            && self.term.ends_with(',')
            && is_flag(&self.term)
            && is_flag(line)
    }

    fn goes_on(&self, line: &str, indent: usize) -> bool {
        match is_flag(line) {
            // Long flags are often indented to stand under the long spellings of others.
            true => self.margin.is_some_and(|margin| indent >= margin),
            false => indent > self.indent && !self.has_commands(indent),
        }
    }
}
