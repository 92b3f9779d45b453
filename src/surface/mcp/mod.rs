//! Listing the tools of a live MCP server. `list_stdio` and `list_http`, which are all that a scan uses, call none.

mod listing;

use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::{FaultKind, Source, SourceKind, Surface};
use crate::base::{Result, Secrets, text};
use crate::transport::mcp::{Failure, LegacySse, Opening, Session, Stdio, Streamable, Transport};
use crate::transport::process::Launch;
use crate::transport::remote::{Rejection, Remote};

/// Given the listing, the tool to call and its arguments.
pub type Choose<'a> = &'a (dyn Fn(&Surface) -> Option<(String, Map<String, Value>)> + Sync);

pub struct Visit {
    pub surface: Surface,
    /// The server's `name`, `version`, `description` and `instructions`.
    pub about: Value,
    pub listing_time: Duration,
    pub call: Option<Call>,
}

pub struct Call {
    pub tool: String,
    pub result: Result<Value, Failure>,
    pub elapsed: Duration,
}

pub async fn list_stdio(
    launch: &Launch,
    withheld: &[String],
    timeout: Duration,
    secrets: &mut Secrets,
) -> Result<Surface> {
    visit_stdio(launch, withheld, timeout, secrets, &|_| None).await.map(|visit| visit.surface)
}

pub async fn list_http(remote: &Remote, secrets: &mut Secrets) -> Result<Surface, Failure> {
    visit_http(remote, secrets, &|_| None).await.map(|visit| visit.surface)
}

pub async fn visit_stdio(
    launch: &Launch,
    withheld: &[String],
    timeout: Duration,
    secrets: &mut Secrets,
    choose: Choose<'_>,
) -> Result<Visit> {
    let mut opening = Opening::Discover;
    loop {
        let mut server = Stdio::start(launch, withheld, secrets)?;
        let source = Source::new(launch.label(), SourceKind::McpStdio);
        let mut session = Session::new(&mut server, timeout);
        let listed = visit(&mut session, source, opening, choose).await;
        let was_open = session.is_open;
        let stopped = server.stop().await;
        match listed {
            // Some older servers crash on a method that they do not know.
            Err(Failure::Closed) if opening == Opening::Discover && !was_open => {
                opening = Opening::Initialize;
            }
            Err(failure) => return Err(stopped.explain(failure, secrets)),
            Ok(mut visit) => {
                if stopped.stray_lines > 0 {
                    let lines = text::count(stopped.stray_lines, "line");
                    let detail =
                        format!("the server wrote {lines} to standard output outside the protocol");
                    visit.surface.fault(FaultKind::Protocol, detail, None);
                }
                return Ok(visit);
            }
        }
    }
}

/// Tries Streamable HTTP, and then the older transport if the URL did not take a POST.
pub async fn visit_http(
    remote: &Remote,
    secrets: &mut Secrets,
    choose: Choose<'_>,
) -> Result<Visit, Failure> {
    let mut server = Streamable::new(remote);
    let mut session = Session::new(&mut server, remote.timeout);
    let source = Source::new(remote.host(), SourceKind::McpHttp);
    let listed = visit(&mut session, source, Opening::Discover, choose).await;
    let was_open = session.is_open;
    server.close(secrets).await;
    match listed {
        Err(
            failure @ (Failure::Rejected(Rejection { status: 401 | 403, .. }) | Failure::Other(_)),
        ) => Err(failure),
        Err(failure) if !was_open => {
            let mut server = LegacySse::connect(remote, secrets).await?.ok_or(failure)?;
            let source = Source::new(remote.host(), SourceKind::McpSse);
            let mut session = Session::new(&mut server, remote.timeout);
            visit(&mut session, source, Opening::Initialize, choose).await
        }
        listed => listed,
    }
}

async fn visit(
    session: &mut Session<'_, impl Transport>,
    source: Source,
    opening: Opening,
    choose: Choose<'_>,
) -> Result<Visit, Failure> {
    let about = session.open(opening).await?;
    let started = Instant::now();
    let surface = listing::list(session, source, &about).await?;
    let mut visit = Visit { listing_time: started.elapsed(), about, call: None, surface };
    if let Some((tool, arguments)) = choose(&visit.surface) {
        if let Some(declared) = visit.surface.tools.iter().find(|it| it.name() == tool) {
            session.mirror(declared.input_schema(), &json!(arguments));
        }
        let started = Instant::now();
        let result = session
            .request("tools/call", json!({"name": tool, "arguments": arguments}), session.timeout)
            .await;
        visit.call = Some(Call { tool, result, elapsed: started.elapsed() });
    }
    Ok(visit)
}
