//! What a session needs from a connection, and how a listing can fail.

use std::time::Duration;

use serde_json::Value;

use crate::base::{Error, Secrets, files};
use crate::transport::remote::Rejection;

pub trait Transport {
    /// Whether another request can follow one that ended in `Failure::Closed`.
    const OUTLIVES_A_REQUEST: bool = false;

    /// `revision` is the protocol revision in force, once one is.
    async fn send(&mut self, message: &Value, revision: Option<&str>) -> Result<(), Failure>;

    /// Tells it the input schema and the arguments of the next call, some of which HTTP repeats in headers.
    fn mirror(&mut self, _schema: &Value, _arguments: &Value) {}

    /// The next JSON-RPC message or batch. Dropping the future must not lose one.
    async fn receive(&mut self) -> Result<Value, Failure>;
}

pub enum Failure {
    /// The process ended or the stream closed before the answer came.
    Closed,
    Silent {
        method: &'static str,
        waited: Duration,
    },
    /// A JSON-RPC error, as the server sent it.
    Refused {
        method: &'static str,
        error: Value,
    },
    Rejected(Rejection),
    /// A page after the first failed.
    Partial {
        tools: usize,
        cause: Box<Failure>,
    },
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

pub const METHOD_NOT_FOUND: i64 = -32601;
pub const INVALID_PARAMS: i64 = -32602;

impl Failure {
    /// `closed` says, in the transport's own terms, how the connection ended.
    pub fn into_error(self, closed: &str, secrets: &Secrets) -> Error {
        match self {
            Self::Closed => Error::incomplete(format!("{closed} before it listed its tools")).fix(
                "check that it is an MCP server, and that it has its settings and credentials",
            ),
            Self::Silent { method, waited } => {
                let seconds = waited.as_secs_f64();
                Error::incomplete(format!(
                    "the server did not answer `{method}` within {seconds} s"
                ))
                .fix("check that it is an MCP server; if it is slow to start, raise --timeout")
            }
            Self::Rejected(rejection) => rejection.into_error(secrets),
            Self::Refused { method, error } => {
                let message =
                    error["message"].as_str().map_or_else(|| error.to_string(), Into::into);
                Error::incomplete(format!(
                    "the server refused `{method}`: {}",
                    secrets.quote(&message)
                ))
                .fix("check its settings and credentials")
            }
            Self::Partial { tools, cause } => {
                let cause = cause.into_error(closed, secrets).cause;
                Error::incomplete(format!(
                    "the listing broke off after {tools} of its tools: {cause}"
                ))
                .fix("try again; a part of a listing is never scored")
            }
            Self::Other(error) => error,
        }
    }
}

/// Counts what a server has sent, so that an endless one is stopped.
pub struct Received {
    bytes: usize,
    most: usize,
}

impl Received {
    pub fn up_to(most: usize) -> Self {
        Self { bytes: 0, most }
    }

    pub fn add(&mut self, bytes: usize) -> Result<(), Failure> {
        self.bytes += bytes;
        if self.bytes > self.most {
            return Err(files::larger_than(self.most).about("the server's answer").into());
        }
        Ok(())
    }
}
