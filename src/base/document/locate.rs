//! Finding the line that a JSON pointer leads to, in one pass over the text.

use std::borrow::Cow;
use std::collections::HashMap;

use jsonc_parser::tokens::Token;
use serde_saphyr::granit_parser::{Event, Parser};

use super::{SourceText, Syntax, child_pointer, line_breaks};

impl SourceText {
    /// The line of each pointer or, where the text has no such place, of its nearest parent.
    pub fn lines(&self, pointers: &[&str]) -> Vec<usize> {
        let wanted = pointers.iter().flat_map(|pointer| ancestors(pointer));
        let mut walk = Walk { lines: wanted.map(|at| (at, None)).collect(), open: Vec::new() };
        match self.syntax {
            Syntax::Json => walk.json(&self.content),
            Syntax::JsonLines => {
                walk.step(Step::Open { is_map: false }, 1);
                walk.json(&self.content);
            }
            Syntax::Yaml => walk.yaml(&self.content),
            Syntax::Toml => {
                return pointers
                    .iter()
                    .map(|pointer| super::toml::line_of(&self.content, pointer))
                    .collect();
            }
        }
        let line = |pointer: &&str| ancestors(pointer).find_map(|at| walk.lines[at]).unwrap_or(1);
        pointers.iter().map(line).collect()
    }
}

/// The pointer itself, then each parent up to the root.
fn ancestors(pointer: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(pointer), |at| at.rfind('/').map(|slash| &at[..slash]))
}

enum Step<'a> {
    Open { is_map: bool },
    Close,
    Scalar(Cow<'a, str>),
}

struct Walk<'a> {
    lines: HashMap<&'a str, Option<usize>>,
    open: Vec<Collection>,
}

struct Collection {
    /// `None` when nothing inside is wanted.
    pointer: Option<String>,
    is_map: bool,
    /// Keys and values seen so far.
    seen: usize,
    /// The pointer that the last key gave to the value after it.
    next: Option<String>,
}

impl Walk<'_> {
    fn json(&mut self, content: &str) {
        let mut scanner = jsonc_parser::Scanner::new(content, &Default::default());
        let (mut line, mut counted) = (1, 0);
        while let Ok(Some(token)) = scanner.scan() {
            let step = match token {
                Token::OpenBrace => Step::Open { is_map: true },
                Token::OpenBracket => Step::Open { is_map: false },
                Token::CloseBrace | Token::CloseBracket => Step::Close,
                Token::String(text) => Step::Scalar(text),
                Token::Word(text) | Token::Number(text) => Step::Scalar(text.into()),
                Token::Boolean(_) | Token::Null => Step::Scalar("".into()),
                _ => continue,
            };
            let passed = &content.as_bytes()[counted..scanner.token_start()];
            line += line_breaks(passed);
            counted = scanner.token_start();
            self.step(step, line);
        }
    }

    fn yaml(&mut self, content: &str) {
        for (event, span) in Parser::new_from_str(content).map_while(Result::ok) {
            let step = match event {
                Event::MappingStart { .. } => Step::Open { is_map: true },
                Event::SequenceStart { .. } => Step::Open { is_map: false },
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => Step::Close,
                Event::Scalar { value, .. } => Step::Scalar(value),
                Event::Alias { .. } => Step::Scalar("".into()),
                _ => continue,
            };
            self.step(step, span.start.line());
        }
    }

    fn step(&mut self, step: Step, line: usize) {
        if matches!(step, Step::Close) {
            self.open.pop();
            return;
        }
        let pointer = match self.open.last_mut() {
            None => Some(String::new()),
            Some(parent) => parent.advance(&step),
        };
        let slot = pointer.as_deref().and_then(|at| self.lines.get_mut(at));
        let is_wanted = slot.map(|slot| slot.get_or_insert(line)).is_some();
        if let Step::Open { is_map } = step {
            let pointer = pointer.filter(|_| is_wanted);
            self.open.push(Collection { pointer, is_map, seen: 0, next: None });
        }
    }
}

impl Collection {
    /// The pointer of the next key, value or item.
    fn advance(&mut self, step: &Step) -> Option<String> {
        let (parent, index) = (self.pointer.as_ref()?, self.seen);
        self.seen += 1;
        match step {
            _ if !self.is_map => Some(format!("{parent}/{index}")),
            Step::Scalar(key) if index % 2 == 0 => {
                Some(self.next.insert(child_pointer(parent, key)).clone())
            }
            _ => self.next.take(),
        }
    }
}
