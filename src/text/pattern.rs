//! Fixed phrases to look for in prose.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

/// A regular expression that ignores ASCII case. It is compiled on first use and without the
/// Unicode tables, which would take longer to set up than a small surface takes to lint.
pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    /// White space in `source` is ignored; write `\s`.
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let mut builder = RegexBuilder::new(self.source);
            builder.unicode(false).case_insensitive(true).ignore_whitespace(true);
            builder.build().expect("the pattern is fixed")
        })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.regex().is_match(text.as_bytes())
    }

    pub fn find<'t>(&self, text: &'t str) -> Option<&'t str> {
        text.get(self.regex().find(text.as_bytes())?.range())
    }

    /// Of each match, the first group that took part in it.
    pub fn groups<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let matches = self.regex().captures_iter(text.as_bytes());
        matches.filter_map(|found| text.get(found.iter().skip(1).flatten().next()?.range()))
    }
}
