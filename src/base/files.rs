//! Reading and writing files, and the folders where tooljury keeps its own.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::{About, Error, Result};

/// The most that is read from any one file, stream or HTTP response.
pub const MAX_BYTES: usize = 256 << 20;

pub fn too_large() -> Error {
    larger_than(MAX_BYTES)
}

pub fn larger_than(most_bytes: usize) -> Error {
    Error::input(format!("larger than the limit of {} MiB", most_bytes >> 20))
        .fix("split it, or check that it is the file you meant")
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let opened = std::fs::File::open(path).and_then(|file| Ok((file.metadata()?, file)));
    let bytes = match opened {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            Err(Error::input("no such file").fix("check the path"))
        }
        Err(error) => Err(Error::input(format!("cannot be read: {error}"))),
        Ok((about, _)) if about.is_dir() => {
            Err(Error::input("is a folder").fix("name a file inside it"))
        }
        Ok((about, _)) if about.len() > MAX_BYTES as u64 => Err(too_large()),
        Ok((_, file)) => read_stream(file),
    };
    bytes.about(path.display())
}

/// `-` stands for standard input.
pub fn read_or_stdin(path: &Path) -> Result<Vec<u8>> {
    if path == Path::new("-") { read_stream(std::io::stdin()) } else { read(path) }
}

pub fn read_stream(stream: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream
        .take(MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Error::input(format!("cannot be read: {error}")))?;
    if bytes.len() > MAX_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

/// Who may read a file that tooljury writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    Anyone,
    Owner,
}

/// Replaces `path` in one step, so that a reader or a crash never meets half a file.
pub fn write(path: &Path, bytes: &[u8], readers: Readers) -> Result<()> {
    // Renaming over /dev/stdout or a named pipe would replace it instead of writing to it.
    if is_special(path) {
        return std::fs::write(path, bytes).map_err(|error| unwritable(path, &error));
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let replace = || {
        let mut draft = draft_beside(&target, readers)?;
        if let Some(earlier) = target.metadata().ok().filter(|_| readers == Readers::Anyone) {
            draft.as_file().set_permissions(earlier.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    replace().map_err(|error| unwritable(path, &error))
}

/// Fails now, rather than after a long or paid run, when `path` could not be written.
pub fn check_writable(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(Error::input("is a folder").fix("name a file inside it").about(path.display()));
    }
    if is_special(path) {
        return Ok(());
    }
    draft_beside(path, Readers::Owner).map(drop).map_err(|error| unwritable(path, &error))
}

pub fn draft_beside(path: &Path, readers: Readers) -> std::io::Result<tempfile::NamedTempFile> {
    let folder = folder_of(path);
    std::fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if readers == Readers::Anyone {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    builder.prefix(".tooljury-").tempfile_in(folder)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

fn unwritable(path: &Path, error: &std::io::Error) -> Error {
    Error::input(format!("cannot be written: {}", error.kind()))
        .fix("choose a folder that you may write to")
        .about(path.display())
}

/// A name for `path` that says nothing about the machine: relative when it lies under the
/// working folder, else the file's name alone.
pub fn publishable_name(path: &Path) -> String {
    let inside = path.canonicalize().ok().and_then(|full| {
        let here = std::env::current_dir().ok()?.canonicalize().ok()?;
        here.parent()?;
        Some(full.strip_prefix(here).ok()?.to_owned())
    });
    let shown = inside.or_else(|| path.file_name().map(PathBuf::from)).unwrap_or_default();
    shown.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub fn path_from_env(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn config_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("tooljury"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_outside_the_working_folder_keeps_only_its_name() {
        let elsewhere = tempfile::tempdir().unwrap();
        let file = elsewhere.path().join("tools.json");
        std::fs::write(&file, "[]").unwrap();
        assert_eq!(publishable_name(&file), "tools.json");
        let inside = std::env::current_dir().unwrap().join("src").join("lib.rs");
        assert_eq!(publishable_name(&inside), "src/lib.rs");
    }

    #[cfg(unix)]
    #[test]
    fn private_files_are_for_their_owner_alone() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("new/tokens.json");
        write(&file, b"{}", Readers::Owner).unwrap();
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
        write(&file, b"[]", Readers::Anyone).unwrap();
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0, "once it is replaced");
    }
}
