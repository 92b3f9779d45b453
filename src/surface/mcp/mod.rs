//! Listing the tools of a live MCP server. Nothing here can call one.

mod events;
mod legacy_sse;
mod session;
mod stdio;
mod streamable;
mod transport;

use std::time::Duration;

pub use events::is_event_stream;
pub use stdio::Launch;
pub use transport::Failure;

use self::legacy_sse::LegacySse;
use self::session::{Opening, Session};
use self::stdio::Stdio;
use self::streamable::Streamable;
use super::remote::{Rejection, Remote};
use super::{FaultKind, Source, SourceKind, Surface};
use crate::error::Result;
use crate::secrets::Secrets;
use crate::text;

pub async fn list_stdio(
    launch: &Launch,
    withheld: &[String],
    timeout: Duration,
    secrets: &mut Secrets,
) -> Result<Surface> {
    let mut opening = Opening::Discover;
    loop {
        let mut server = Stdio::start(launch, withheld, secrets)?;
        let source = Source::new(launch.label(), SourceKind::McpStdio);
        let mut session = Session::new(&mut server, timeout);
        let listed = session.list(source, opening).await;
        let was_open = session.is_open();
        let remains = server.stop().await;
        match listed {
            // Some older servers crash on a method that they do not know.
            Err(Failure::Closed) if opening == Opening::Discover && !was_open => {
                opening = Opening::Initialize;
            }
            Err(failure) => return Err(remains.explain(failure, secrets)),
            Ok(mut surface) => {
                if remains.stray_lines > 0 {
                    let lines = text::count(remains.stray_lines, "line");
                    let detail =
                        format!("the server wrote {lines} to standard output outside the protocol");
                    surface.fault(FaultKind::Protocol, detail, None);
                }
                return Ok(surface);
            }
        }
    }
}

/// Tries Streamable HTTP, and then the older transport if the URL did not take a POST.
pub async fn list_http(remote: &Remote, secrets: &mut Secrets) -> Result<Surface, Failure> {
    let mut server = Streamable::new(remote);
    let mut session = Session::new(&mut server, remote.timeout);
    let listed =
        session.list(Source::new(remote.host(), SourceKind::McpHttp), Opening::Discover).await;
    let was_open = session.is_open();
    server.close(secrets).await;
    match listed {
        Err(
            failure @ (Failure::Rejected(Rejection { status: 401 | 403, .. }) | Failure::Other(_)),
        ) => Err(failure),
        Err(failure) if !was_open => {
            let mut server = LegacySse::connect(remote, secrets).await?.ok_or(failure)?;
            let source = Source::new(remote.host(), SourceKind::McpSse);
            Session::new(&mut server, remote.timeout).list(source, Opening::Initialize).await
        }
        listed => listed,
    }
}
