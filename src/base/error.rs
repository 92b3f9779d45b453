//! The one error type: a cause, an optional fix, and the exit code that goes with them.

use std::fmt;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// How a command ended. The numbers are part of the command line's contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Done = 0,
    GateFailed = 1,
    BadInput = 2,
    Incomplete = 3,
    Interrupted = 130,
}

/// Why something could not be done and, where it is known, what to try.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) exit: Exit,
    pub(crate) cause: String,
    pub(crate) fix: Option<String>,
}

impl Error {
    /// The user's arguments, files or configuration are at fault.
    pub(crate) fn input(cause: impl Into<String>) -> Self {
        Self { exit: Exit::BadInput, cause: cause.into(), fix: None }
    }

    /// A source, a judge or a download could not be reached or did not finish.
    pub(crate) fn incomplete(cause: impl Into<String>) -> Self {
        Self { exit: Exit::Incomplete, cause: cause.into(), fix: None }
    }

    /// Something that was stored is not what it should be.
    pub(crate) fn failed_check(cause: impl Into<String>) -> Self {
        Self { exit: Exit::GateFailed, cause: cause.into(), fix: None }
    }

    pub(crate) fn fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self
    }

    /// Names the file, server or judge that the error is about.
    pub(crate) fn about(mut self, subject: impl fmt::Display) -> Self {
        self.cause = format!("{subject}: {}", self.cause);
        self
    }
}

/// `Error::about`, for a result.
pub(crate) trait About<T> {
    fn about(self, subject: impl fmt::Display) -> Result<T>;
}

impl<T> About<T> for Result<T> {
    fn about(self, subject: impl fmt::Display) -> Self {
        self.map_err(|error| error.about(subject))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.fix {
            Some(fix) => write!(f, "{}; {fix}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Error {}
