//! Fixed phrases to look for in prose.

use std::sync::OnceLock;

use regex_automata::meta::{Config, Regex};
use regex_automata::util::captures::Captures;
use regex_automata::util::syntax;

/// A regular expression in lower case, for text in any ASCII case. It is compiled on first use and
/// without Unicode tables, case folding or prefilters, which would take longer to set up than a
/// small surface takes to lint.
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
            debug_assert!(
                self.source.split('\\').all(|part| !part.chars().skip(1).any(char::is_uppercase)),
                "{}",
                self.source
            );
            let syntax = syntax::Config::new().unicode(false).utf8(false).ignore_whitespace(true);
            let engines =
                Config::new().auto_prefilter(false).utf8_empty(false).onepass(false).dfa(false);
            Regex::builder()
                .syntax(syntax)
                .configure(engines)
                .build(self.source)
                .expect("the pattern is fixed")
        })
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.regex().is_match(&text.to_ascii_lowercase())
    }

    pub fn find<'t>(&self, text: &'t str) -> Option<&'t str> {
        text.get(self.regex().find(&text.to_ascii_lowercase())?.range())
    }

    /// Of each match, the first group that took part in it.
    pub fn groups<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let first = |found: Captures| text.get(found.iter().skip(1).flatten().next()?.range());
        Vec::from_iter(self.regex().captures_iter(&text.to_ascii_lowercase()).filter_map(first))
            .into_iter()
    }
}
