//! Files of `NAME=VALUE` lines. A value is taken as typed, as Docker and Node's dotenv do, and not as a shell would.

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::{About, Error, Result, document, files};

/// A blank line, a comment, or a name with a value in single quotes, in double quotes, or in none.
static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    let value = r#"'([^']*)'|"((?:[^"\\]|\\(?s:.))*)"|([^\n]*?)"#;
    let setting =
        format!(r"(?:export[ \t]+)?([A-Za-z_][\w.-]*)[ \t]*=[ \t]*(?:{value})(?:[ \t]+#[^\n]*)?");
    Regex::new(&format!(r"\A[ \t]*(?:#[^\n]*|{setting})?[ \t\r]*(?:\n|\z)"))
        .expect("the pattern is fixed")
});
static ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\\([n"$\\ ])"#).expect("the pattern is fixed"));
/// Without braces only at the start, since a password may hold a dollar sign.
static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\\$|\$\{(\w+)\}|\A\$(\w+)").expect("the pattern is fixed"));
static WINDOWS_PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\A[A-Za-z]:\\[^\\]").expect("the pattern is fixed"));

pub fn read(path: &Path) -> Result<Vec<(String, String)>> {
    document::decode(files::read(path)?).and_then(|text| parse(&text)).about(path.display())
}

fn parse(text: &str) -> Result<Vec<(String, String)>> {
    let (mut pairs, mut done) = (Vec::<(String, String)>::new(), 0);
    while done < text.len() {
        let is_open = |it: &Captures| {
            it.get(4).is_some_and(|bare| {
                ['"', '\''].iter().any(|quote| {
                    bare.as_str().starts_with(*quote) && bare.as_str().matches(*quote).count() == 1
                })
            })
        };
        // The line is not quoted, since it may be a secret.
        let entry = ENTRY.captures(&text[done..]).filter(|it| !is_open(it)).ok_or_else(|| {
            let line = 1 + text[..done].matches('\n').count();
            Error::input(format!("line {line}: not a setting"))
                .fix("write NAME=VALUE, and close any quote")
        })?;
        done += entry[0].len();
        let Some(name) = entry.get(1) else { continue };
        let known = |found: &Captures| {
            let name = found.get(1).or(found.get(2))?.as_str();
            let earlier = pairs.iter().rfind(|(known, _)| known == name);
            earlier.map(|(_, value)| value.clone()).or_else(|| std::env::var(name).ok())
        };
        let filled = |value: &str| {
            REFERENCE
                .replace_all(value, |it: &Captures| known(it).unwrap_or(it[0].into()))
                .into_owned()
        };
        let value = match (entry.get(2), entry.get(3).map(|it| it.as_str())) {
            (Some(literal), _) => literal.as_str().into(),
            (_, Some(path)) if WINDOWS_PATH.is_match(path) => filled(path),
            (_, Some(quoted)) => {
                ESCAPE.replace_all(&filled(quoted), |it: &Captures| it[1].replace('n', "\n")).into()
            }
            _ => filled(&entry[4]),
        };
        pairs.push((name.as_str().into(), value));
    }
    Ok(pairs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_taken_as_typed() {
        for (typed, value) in [
            ("pa$word1", "pa$word1"),
            (r#"{"a": "b"}"#, r#"{"a": "b"}"#),
            (r"C:\new\data", r"C:\new\data"),
            (r#""C:\new\My Data""#, r"C:\new\My Data"),
            ("My App  # its name", "My App"),
            ("a#b=c", "a#b=c"),
            ("'${FIRST} \\n'", "${FIRST} \\n"),
            ("\"one\\ntwo\nthree \\\"4\\\"\"", "one\ntwo\nthree \"4\""),
            ("$FIRST/${FIRST}/$FIRST", "1/1/$FIRST"),
            ("", ""),
        ] {
            let pairs =
                parse(&format!("# about\r\nFIRST=1\r\n\r\nexport NEXT = {typed}\r\nLAST=2"))
                    .unwrap();
            assert_eq!((&*pairs[1].1, pairs.len()), (value, 3), "{typed}");
        }
    }

    #[test]
    fn a_broken_line_is_named_but_not_quoted() {
        for text in ["A=1\nhunter2 x\n", "A=1\nB=\"hunter2\n"] {
            assert_eq!(parse(text).unwrap_err().cause, "line 2: not a setting");
        }
    }
}
