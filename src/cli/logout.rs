use crate::base::{Console, Error, Exit, Result, text};
use crate::surface::oauth;

/// Delete stored OAuth sign-ins
///
/// The tokens are deleted here, not revoked at the provider.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury logout https://mcp.example.com/mcp
  tooljury logout")]
pub struct Args {
    /// The server's URL, as it was scanned [default: every server]
    url: Option<String>,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let url = args
        .url
        .map(|url| url.parse())
        .transpose()
        .map_err(|_| Error::input("the server's URL is not valid"))?;
    console.note(format!("Deleted {}", text::count(oauth::forget(url.as_ref())?, "sign-in")));
    Ok(Exit::Done)
}
