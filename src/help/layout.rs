//! A help page as its usage lines, its prose, and entries of a term and a description.

use crate::text::Pattern;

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
    /// One for each form, with its wrapped lines joined.
    pub usage: Vec<String>,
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
        static USAGE: Pattern = Pattern::new(r"^(?:usage|synopsis)(?::|$)");
        let (mut page, mut section, mut is_open) = (Self::default(), Section::Opening, false);
        let (mut lines, mut paragraphs) = (text.lines().peekable(), vec![String::new()]);
        let mut follows_usage = false;
        while let Some(raw) = lines.next().filter(|_| page.entries.len() < MOST_ENTRIES) {
            let (line, indent) = (raw.trim(), indent_of(raw));
            if line.is_empty() {
                paragraphs.push(String::new());
            } else if let Some(label) = USAGE.find(line).filter(|_| page.usage.is_empty()) {
                page.add_usage(line[label.len()..].trim());
                while let Some(next) = lines.next_if(|next| {
                    page.usage.is_empty() || (next.starts_with(' ') && !is_described_flag(next))
                }) {
                    page.add_usage(next.trim());
                }
                paragraphs.push(String::new());
                follows_usage = true;
                continue;
            } else if follows_usage && page.is_form(line, indent) {
                page.add_usage(line);
                continue;
            } else if let Some(heading) = heading(line, indent) {
                (section, is_open) = (heading.unwrap_or(section), false);
                paragraphs.push(String::new());
            } else if let Some(entry) =
                page.entries.last_mut().filter(|entry| is_open && entry.goes_on(line, indent))
            {
                entry.margin.get_or_insert(indent);
                entry.description = format!("{} {line}", entry.description).trim().into();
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
                    paragraphs
                        .last_mut()
                        .into_iter()
                        .for_each(|paragraph| paragraph.extend([line, " "]));
                }
            }
            follows_usage &= line.is_empty();
        }
        page.promote_bare_commands();
        page.about = about(paragraphs);
        page
    }

    fn program(&self) -> Option<&str> {
        self.usage.first()?.split(' ').next()
    }

    /// One that a blank line parts from the rest of the usage.
    fn is_form(&self, line: &str, indent: usize) -> bool {
        indent > 0 && line.split(' ').next() == self.program() && line.contains(['<', '['])
    }

    fn add_usage(&mut self, line: &str) {
        let (line, program) =
            (line.strip_prefix("or:").unwrap_or(line).trim(), self.program().map(String::from));
        // What is piped into the program is no operand.
        let piped = program.as_ref().and_then(|program| line.find(&format!("| {program} ")));
        let line = piped.map_or(line, |bar| &line[bar + 2..]);
        match self.usage.last_mut() {
            _ if line.is_empty() => {}
            Some(last) if line.split(' ').next() != program.as_deref() => last.extend([" ", line]),
            _ => self.usage.push(line.into()),
        }
    }

    /// `{add,list} ...` in the usage is a choice of commands, whatever section it is listed in.
    fn promote_bare_commands(&mut self) {
        for entry in self
            .entries
            .iter_mut()
            .filter(|entry| entry.section == Section::Operands && entry.term.starts_with('{'))
        {
            if self.usage.iter().any(|usage| usage.contains(&format!("{} ...", entry.term))) {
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
    let prose = paragraphs
        .iter()
        .map(|paragraph| paragraph.trim())
        .filter(|paragraph| !paragraph.is_empty() && !BANNER.is_in(paragraph));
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

fn is_described_flag(line: &str) -> bool {
    line.trim().starts_with('-') && line.trim().contains("  ")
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
        // Python puts a colon between the two columns.
        let gap = [line.find("  "), line.find(": ").filter(|_| line.starts_with('-'))]
            .into_iter()
            .flatten()
            .min();
        let (term, rest) = line.split_at(gap.unwrap_or(line.len()));
        // Some pad the short and the long spelling into columns of their own.
        if line.starts_with('-') && rest.trim_start().starts_with("--") && term.len() <= 3 {
            return Self::new(section, &format!("{term} {}", rest.trim_start()), indent);
        }
        let description = rest.trim_start_matches([' ', ':']);
        let margin = (!description.is_empty()).then_some(indent + line.len() - description.len());
        Self { section, term: term.trim().into(), description: description.into(), indent, margin }
    }

    /// clap lets one stand under any heading.
    pub fn is_operand(&self) -> bool {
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

    fn goes_on(&self, line: &str, indent: usize) -> bool {
        match is_flag(line) {
            // Long flags are often indented to stand under the long spellings of others.
            true => self.margin.is_some_and(|margin| indent >= margin),
            false => indent > self.indent && !self.has_commands(indent),
        }
    }
}
