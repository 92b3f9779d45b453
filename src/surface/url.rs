//! Finding out what is behind a URL: a document, an MCP server, or an agent with a card.

use std::time::Duration;

use url::Url;

use super::{Reader, Surface, detect, mcp, oauth};
use crate::base::{Document, Error, Result};
use crate::transport::a2a::CARD_PATHS;
use crate::transport::http;
use crate::transport::mcp::Failure;
use crate::transport::remote::{Rejection, Remote};

/// An MCP server may hold a GET open without a word, so the first look is a short one.
const FIRST_LOOK: Duration = Duration::from_secs(5);

pub enum Found {
    /// With the URL that it came from, after redirects.
    Document(Document, Url),
    Listing(Box<Surface>),
}

impl Reader<'_> {
    /// A GET comes first, because it is harmless whatever the URL turns out to be.
    pub(super) async fn explore(&mut self, remote: &Remote) -> Result<Found> {
        let first_look = remote.get(&remote.url, FIRST_LOOK.min(remote.timeout)).await?;
        let was_slow = first_look.is_none();
        // What the GET brought, in case nothing better turns up.
        let page = match first_look {
            Some(response) if http::is_event_stream(&response) => None,
            Some(response) if response.status().is_success() => {
                let url = response.url().clone();
                let document = Document::parse(remote.host(), remote.body(response).await?);
                match document
                    .and_then(|document| detect::kind_of(&document.value).map(|_| document))
                {
                    Ok(document) if !may_advertise_a_server(&document) => {
                        return Ok(Found::Document(document, url));
                    }
                    parsed => Some(parsed.map(|document| Found::Document(document, url))),
                }
            }
            Some(response) if response.status().is_redirection() => {
                Some(Err(Rejection::of(response).await.into_error(&self.secrets)))
            }
            _ => None,
        };
        let failure = match self.list_remote(remote).await? {
            Ok(surface) => return Ok(Found::Listing(surface.into())),
            Err(failure @ (Failure::Rejected(_) | Failure::Refused { .. } | Failure::Closed)) => {
                failure
            }
            Err(failure) => return Err(self.explain(failure)),
        };
        let cards = CARD_PATHS.into_iter().filter_map(|path| http::beneath(&remote.url, path));
        for url in was_slow.then(|| remote.url.clone()).into_iter().chain(cards) {
            let fetched = remote.fetch(&url, remote.host(), &self.secrets).await;
            if let Some(document) =
                fetched.ok().filter(|document| detect::kind_of(&document.value).is_ok())
            {
                return Ok(Found::Document(document, url));
            }
        }
        // Behind a refusal there is a server, and its front page is not its listing.
        let is_a_server = matches!(
            failure,
            Failure::Rejected(Rejection { status: 401, .. }) | Failure::Refused { .. }
        );
        page.filter(|_| !is_a_server).unwrap_or_else(|| Err(self.explain(failure)))
    }

    /// Lists an MCP server, signing in if it asks. The outer error is a sign-in that failed.
    pub(super) async fn list_remote(
        &mut self,
        remote: &Remote,
    ) -> Result<Result<Surface, Failure>> {
        let mut remote = remote.clone();
        let mut sign_in = (!remote.is_authorized_by_user())
            .then(|| oauth::SignIn::new(&remote, &self.options.oauth, self.console));
        loop {
            let listed = mcp::list_http(&remote, &mut self.secrets).await;
            if let Err(Failure::Rejected(Rejection { status: 401, challenge, .. })) = &listed
                && let Some(sign_in) = &mut sign_in
                && let Some(token) = sign_in.next_token(challenge, &mut self.secrets).await?
            {
                remote.set_header(
                    "authorization",
                    &format!("Bearer {token}"),
                    &mut self.secrets,
                )?;
                continue;
            }
            return Ok(listed);
        }
    }

    pub(super) fn explain(&self, failure: Failure) -> Error {
        failure.into_error("the connection ended", &self.secrets)
    }
}

/// A server's front page may name its tools without their schemas, or show how to configure it.
fn may_advertise_a_server(document: &Document) -> bool {
    let first = &document.value["tools"][0];
    let is_summary =
        |tool: &serde_json::Map<_, _>| tool.keys().all(|key| key == "name" || key == "description");
    first.is_string()
        || first.as_object().is_some_and(is_summary)
        || document.value.get("mcpServers").is_some()
}
