//! The report that a page carries, as the address of its download link.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::bytes::Regex;

use crate::base::{Error, Result};

pub const CARRIED: &str = "data:application/json;base64,";

/// `None` for a file that is no page. No text on a page can pass for the link, since its `<` would be escaped.
pub fn report_in(file: &[u8]) -> Option<Result<Vec<u8>>> {
    static START: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\A\u{feff}?[ \t\r\n]*<").expect("the pattern is fixed"));
    static LINK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r#"(?-u)<a\s[^>]*href="{CARRIED}([^"]*)""#))
            .expect("the pattern is fixed")
    });
    if file.starts_with(b"{") || !START.is_match(file) {
        return None;
    }
    let report = LINK.captures(file).and_then(|found| BASE64_STANDARD.decode(&found[1]).ok());
    Some(report.ok_or_else(|| {
        Error::input("is a page that carries no report").fix("ask for the report's JSON")
    }))
}
