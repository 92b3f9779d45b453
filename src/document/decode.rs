//! From bytes to text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::line_breaks;
use crate::error::{Error, Result};

const SAVE_AS_UTF8: &str = "save it as UTF-8";

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and gives every line a plain `\n`.
/// Other encodings cannot be told apart, so they are refused rather than guessed.
pub fn decode(mut bytes: Vec<u8>) -> Result<String> {
    if let Some(kind) = foreign_kind(&bytes) {
        return Err(kind);
    }
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or(match bytes[..] {
        [0, _, ..] => (UTF_16BE, 0),
        [_, 0, ..] => (UTF_16LE, 0),
        _ => (UTF_8, 0),
    });
    bytes.drain(..mark);
    let mut text = if encoding == UTF_8 {
        String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = line_breaks(valid) + 1;
            Error::input(format!("line {line}: is not UTF-8 or UTF-16 text")).fix(SAVE_AS_UTF8)
        })?
    } else {
        encoding
            .decode_without_bom_handling_and_without_replacement(&bytes)
            .ok_or_else(|| Error::input("is not UTF-8 or UTF-16 text").fix(SAVE_AS_UTF8))?
            .into_owned()
    };
    // Some tools add a second mark, and DOS ones an end-of-file character.
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    text.truncate(text.trim_end_matches(['\u{1a}', '\0']).len());
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(without_fence(text))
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
