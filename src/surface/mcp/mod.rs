//! Listing the tools of a live MCP server. Nothing here can call one.

mod session;
mod stdio;
mod transport;

use std::time::Duration;

pub use stdio::Launch;

use self::session::{Opening, Session};
use self::stdio::Stdio;
use self::transport::Failure;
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
