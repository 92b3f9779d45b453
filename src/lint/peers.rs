//! How a description speaks of tools.

use crate::base::text::{Pattern, words};

/// What stands before the name of a tool that the reader is sent to.
static SENDS_TO: Pattern = Pattern::new(
    r"\b(?: use | using | call | calling | see | prefer | try | run | invoke | via | choose | pick | want | need | that(?:\sis|'s) | (?:go|goes|switch|belongs?)\s(?:to|with|in|through) | job\s(?:of|for) )
        \s(?:the\s)?(?:tool\s)?[`'\x22*]*$",
);

/// A place where a text sends its reader to something that is named as code.
pub struct Referral<'a> {
    pub name: &'a str,
    pub before: &'a str,
    pub after: &'a str,
}

/// Each word of a sentence that could be a tool's name.
pub fn mentions(sentence: &str) -> impl Iterator<Item = Referral<'_>> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let mut end = 0;
    sentence.split_inclusive(move |c| !is_in_name(c)).filter_map(move |piece| {
        let start = end;
        end += piece.len();
        let name = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let (before, after) = (&sentence[..start], &sentence[start + name.len()..]);
        let is_code = name.bytes().skip(1).any(|byte| !byte.is_ascii_lowercase());
        (is_code && words::is_identifier(name)).then_some(Referral { name, before, after })
    })
}

impl Referral<'_> {
    pub fn sends_the_reader(&self) -> bool {
        SENDS_TO.is_in(
            &self.before[self.before.floor_char_boundary(self.before.len().saturating_sub(40))..],
        )
    }
}
