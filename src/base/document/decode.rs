//! From bytes to text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::line_breaks;
use crate::base::{Error, Result};

const SAVE_AS_UTF8: &str = "save it as UTF-8";

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and gives every line a plain `\n`.
/// Other encodings cannot be told apart, so they are refused rather than guessed.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    if let Some(kind) = foreign_kind(&bytes) {
        return Err(kind);
    }
    let unmarked = match bytes[..] {
        [0, _, ..] => UTF_16BE,
        [_, 0, ..] => UTF_16LE,
        _ => UTF_8,
    };
    let (text, encoding, is_malformed) = unmarked.decode(&bytes);
    if is_malformed {
        let line = line_breaks(&bytes[..Encoding::utf8_valid_up_to(&bytes)]) + 1;
        let place = if encoding == UTF_8 { format!("line {line}: ") } else { String::new() };
        return Err(Error::input(format!("{place}is not UTF-8 or UTF-16 text")).fix(SAVE_AS_UTF8));
    }
    // Some tools add a second mark, and DOS ones an end-of-file character.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    Ok(without_fence(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into()
    }))
}

/// Text copied from a chat or a README often keeps its Markdown fence. Line numbers stay as they are.
fn without_fence(text: String) -> String {
    let fenced = text.trim_end().strip_suffix("\n```").filter(|_| text.starts_with("```"));
    match fenced.and_then(|fenced| Some(&fenced[fenced.find('\n')?..])) {
        Some(inside) => format!("{inside}\n"),
        None => text,
    }
}

fn foreign_kind(bytes: &[u8]) -> Option<Error> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            Some(Error::input("is UTF-32 text").fix(SAVE_AS_UTF8))
        }
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => {
            Some(Error::input("is a compressed archive").fix("unpack it first"))
        }
        _ => None,
    }
}

/// In either alphabet, with or without padding.
pub fn from_base64(text: &str) -> Option<Vec<u8>> {
    use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
    BASE64_STANDARD_NO_PAD
        .decode(text.trim_end_matches('=').replace('-', "+").replace('_', "/"))
        .ok()
}
