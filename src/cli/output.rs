//! Where results go: standard output, or a file.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::files::{self, Readers};
use crate::base::{Console, Error, Result};
use crate::render::format::{Format, Presentable};

pub fn json(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(value).expect("results are plain JSON");
    bytes.push(b'\n');
    bytes
}

/// Writes to `file`, or to standard output when there is none or it is `-`.
pub fn deliver(bytes: &[u8], file: Option<&Path>) -> Result<()> {
    match file.filter(|file| *file != Path::new("-")) {
        Some(file) => files::write(file, bytes, Readers::Anyone),
        None => write(std::io::stdout().lock(), bytes),
    }
}

/// For a result that may have been paid for. One that cannot be saved is printed instead.
pub fn keep(bytes: &[u8], file: &Path) -> Result<()> {
    deliver(bytes, Some(file)).map_err(|error| match deliver(bytes, None) {
        Ok(()) => error.fix("the result went to standard output instead; save it from there"),
        Err(_) => error,
    })
}

/// Refuses to write over a file that the command was given to read, or that commands read unasked.
pub fn refuse_overwrite(out: &Path, inputs: &[&Path]) -> Result<()> {
    let target = out.canonicalize().ok();
    let usual = ["judges.toml", "tooljury-waivers.toml"].map(Path::new);
    if target.is_some()
        && inputs.iter().chain(&usual).any(|input| input.canonicalize().ok() == target)
    {
        return Err(Error::input("is also an input, and would be lost")
            .about(out.display())
            .fix("name another file with --out"));
    }
    Ok(())
}

/// A result in any format, or with `None` as JSON.
pub fn present(
    result: &(impl Serialize + Presentable),
    format: Option<Format>,
    file: Option<&Path>,
) -> Result<()> {
    match format {
        Some(format) => deliver_text(&format.render(result), file),
        None => deliver(&json(result), file),
    }
}

/// Text keeps its colours only on a terminal.
pub fn deliver_text(text: &str, file: Option<&Path>) -> Result<()> {
    match file {
        Some(_) => deliver(plain(text).as_bytes(), file),
        None => print(text),
    }
}

pub fn plain(coloured: &str) -> String {
    anstream::adapter::strip_str(coloured).to_string()
}

/// Prints a result as JSON, or as text for a person.
pub fn show(as_json: bool, result: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
    if as_json { deliver(&json(result), None) } else { print(&text()) }
}

/// Prints text, with its colours where they are wanted.
pub fn print(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text.as_bytes())
}

pub fn page_beside(report: &Path) -> PathBuf {
    if report == Path::new("-") {
        "tooljury-report.html".into()
    } else {
        report.with_extension("html")
    }
}

/// The file is saved by now, so a machine without a browser is no error.
pub fn open(file: &Path, console: &Console) {
    let full = std::path::absolute(file).unwrap_or_else(|_| file.into());
    let opened = match files::path_from_env("BROWSER") {
        Some(browser) => open::with_detached(&full, browser.to_string_lossy()),
        None => open::that_detached(&full),
    };
    match opened {
        Ok(()) => console.note(format!("Opening {}", file.display())),
        Err(_) => {
            console.warn(format!("no browser could be started; open {} yourself", file.display()))
        }
    }
}

/// A reader that has seen enough, such as `head`, is no error.
fn write(mut stream: impl Write, bytes: &[u8]) -> Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::incomplete(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// An earlier file may have been paid for or typed, so it is never overwritten unasked.
pub fn unused_name(stem: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("{stem}-{number}.json"));
    let names = std::iter::once(format!("{stem}.json")).chain(numbered).map(PathBuf::from);
    names.into_iter().find(|name| !name.exists()).unwrap_or_default()
}
