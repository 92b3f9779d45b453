//! `serve`: lint, scan, explain and compare as the tools of an MCP server.

mod handler;
mod protocol;

use std::path::PathBuf;

use rmcp::ServiceExt;

use self::handler::Handler;
use super::jury_args::{JuryArgs, SizeArgs, SpendingArgs};
use super::source_args::{SourceArgs, sources_unless};
use crate::base::{Console, Error, Exit, Result};

/// Offer lint, scan, explain and compare to a coding agent, as a stdio MCP server
///
/// Its caller can name files under the root, and nothing else: no URL, command, jury or budget.
/// A SOURCE or COMMAND that you give here is read afresh whenever a call names no file.
#[derive(clap::Args)]
#[command(
    mut_args(sources_unless(None)),
    after_help = "\
Examples:
  tooljury serve --root .
  tooljury serve --root . -- node build/server.js
  tooljury serve --root . --judges judges.toml --max-cost 2"
)]
pub struct Args {
    /// The folder whose files the caller may name
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    root: PathBuf,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    size: SizeArgs,
    #[command(flatten)]
    jury: JuryArgs,
    #[command(flatten)]
    spending: SpendingArgs,
}

pub async fn run(args: Args, console: &Console) -> Result<Exit> {
    let root = args.root.canonicalize().ok().filter(|root| root.is_dir());
    let root = root.ok_or_else(|| {
        Error::input("is not a folder").about(args.root.display()).fix("check --root")
    })?;
    if args.source.paths().iter().any(|path| path.as_os_str() == "-") {
        return Err(Error::input("standard input carries the protocol, so it cannot be a source"));
    }
    // One jury serves for the server's life, so all calls draw on one budget.
    let mut options = args.spending.options();
    options.max_cost.get_or_insert(0.0);
    let (config, jury) = args.jury.open(options, console).await?;
    if jury.is_deferred() {
        return Err(Error::input("a judge of the provider `files` needs a run for each round")
            .fix("use `tooljury scan`, or another jury"));
    }
    let handler = Handler::new(root, args.source, config, jury, args.size, console.clone());

    let (calls, mut inbox) = tokio::sync::mpsc::channel(16);
    let server = protocol::Server::new(calls, handler.has_own_source());
    let serve = async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(service) => {
                service.waiting().await.ok();
                Ok(())
            }
            Err(rmcp::service::ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => {
                Err(Error::input(format!("the client did not start an MCP session: {error}")))
            }
        }
    };
    tokio::select! {
        served = serve => served.map(|()| Exit::Done),
        () = handler.answer(&mut inbox) => Ok(Exit::Done),
    }
}
