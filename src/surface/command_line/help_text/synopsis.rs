//! Where a page's usage starts and ends, and its forms with their wrapped lines joined.

use std::iter::Peekable;
use std::str::Lines;

use crate::base::text::Pattern;

/// One text for each way to call the program.
#[derive(Default)]
pub struct Synopsis(pub Vec<String>);

/// What stands before and after the label, if the usage starts on this line. Some programs print no label.
pub fn start(line: &str) -> Option<(&str, &str)> {
    static LABEL: Pattern = Pattern::new(r"^(?:usage|synopsis|syntax)(?::|$) | \.\s+usage:$");
    static UNLABELLED: Pattern = Pattern::new(r"^[\w.-]+(?:\s[\w-]+){0,3}\s\[options?\]");
    match LABEL.find(line) {
        Some(label) if label.starts_with('.') => Some((&line[..=line.len() - label.len()], "")),
        Some(label) => Some(("", line[label.len()..].trim())),
        None => UNLABELLED.is_in(line).then_some(("", line)),
    }
}

impl Synopsis {
    /// Takes the lines that belong to the usage which `first` starts.
    pub fn read(first: &str, lines: &mut Peekable<Lines>) -> Self {
        let mut synopsis = Self::default();
        synopsis.add(first);
        while let Some(next) = lines.next_if(|next| synopsis.goes_on(next)) {
            // The label may stand twice.
            synopsis.add(start(next.trim()).map_or(next.trim(), |(_, form)| form));
        }
        synopsis
    }

    fn goes_on(&self, raw: &str) -> bool {
        let line = raw.trim();
        match () {
            () if self.0.is_empty() => true,
            () if !raw.starts_with(' ') => {
                self.calls(line) && (line.contains(" [") || without_remark(line) != line)
            }
            () => self.calls(line) || !is_prose(line),
        }
    }

    fn program(&self) -> Option<&str> {
        self.0.first()?.split(' ').next()
    }

    fn calls(&self, line: &str) -> bool {
        line.split(' ').next() == self.program()
    }

    /// One that a blank line parts from the rest of the usage.
    pub fn has_form(&self, raw: &str) -> bool {
        raw.starts_with(' ') && self.calls(raw.trim()) && raw.contains(['<', '['])
    }

    pub fn add(&mut self, line: &str) {
        static OR: Pattern = Pattern::new(r"^or:?\s+");
        let line = without_remark(&line[OR.find(line).map_or(0, str::len)..]);
        // What is piped into the program is no operand.
        let piped = self.program().and_then(|program| line.find(&format!("| {program} ")));
        let line = piped.map_or(line, |bar| &line[bar + 2..]);
        let is_new_form = self.calls(line);
        match self.0.last_mut() {
            _ if line.is_empty() => {}
            Some(last) if !is_new_form => last.extend([" ", line]),
            _ => self.0.push(line.into()),
        }
    }
}

/// A form may be explained in a second column, or in parentheses below it.
fn without_remark(line: &str) -> &str {
    static REMARK: Pattern =
        Pattern::new(r"(?:^|\s\s)\(\w+\s[\w\s-]+\)$ | \s\s[a-z][a-z]+\s+(?:\S+\s+)*?[a-z]+\b.*");
    let remark = REMARK.find(line).filter(|remark| remark.contains(char::is_lowercase));
    line[..line.len() - remark.map_or(0, str::len)].trim_end()
}

/// A sentence, a heading or a described flag, any of which may follow the usage with no blank line.
fn is_prose(line: &str) -> bool {
    let is_word = |word: &&str| word.chars().all(|c| c.is_lowercase() || c == ',');
    let words = Vec::from_iter(line.split_whitespace());
    let is_capitalised = words.first().is_some_and(|first| {
        first.starts_with(char::is_uppercase) && first.get(1..).as_ref().is_some_and(is_word)
    }) && words.get(1).is_some_and(is_word);
    let is_described_flag = line.starts_with('-')
        && (line.contains("  ") || words.windows(3).any(|three| three.iter().all(is_word)));
    is_capitalised || is_described_flag || line.ends_with(':')
}
