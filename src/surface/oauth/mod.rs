//! Signing in to an MCP server with OAuth 2.1, as the MCP specification lays it out.

mod browser;
mod discovery;
mod grants;
mod store;

pub use store::forget;

use self::discovery::Authority;
use self::grants::Credentials;
use self::store::Stored;
use crate::base::{Console, Error, Result, Secrets};
use crate::transport::remote::Remote;

/// The variable that holds a registered client's secret.
pub const SECRET_VARIABLE: &str = "TOOLJURY_OAUTH_CLIENT_SECRET";

#[derive(Default)]
pub struct Options {
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    pub scope: Option<String>,
    /// The one that the metadata has to name, in place of the one that the server announces.
    pub issuer: Option<String>,
    /// The loopback port that the browser comes back to; 0 for any.
    pub port: u16,
    /// Sign in through a browser, even without a terminal or with a token stored.
    pub login: bool,
}

/// The ways to a token, from the least trouble to the most. Each is tried once.
pub struct SignIn<'a> {
    server: Remote,
    options: &'a Options,
    console: &'a Console,
    stored: Option<Stored>,
    step: Step,
}

#[derive(Clone, Copy)]
enum Step {
    Reuse,
    Refresh,
    Obtain,
    GiveUp,
}

impl<'a> SignIn<'a> {
    pub fn new(server: &Remote, options: &'a Options, console: &'a Console) -> Self {
        let is_for_this_client =
            |stored: &Stored| options.client_id.as_ref().is_none_or(|id| *id == stored.client.id);
        let stored =
            store::load(&server.url).filter(|stored| !options.login && is_for_this_client(stored));
        Self { server: server.clone(), options, console, stored, step: Step::Reuse }
    }

    /// Another token to try after a 401, or `None` when OAuth has nothing more to offer.
    pub async fn next_token(
        &mut self,
        challenge: &str,
        secrets: &mut Secrets,
    ) -> Result<Option<String>> {
        loop {
            let step = self.step;
            self.step = match step {
                Step::Reuse => Step::Refresh,
                Step::Refresh => Step::Obtain,
                Step::Obtain | Step::GiveUp => Step::GiveUp,
            };
            let token = match (step, &self.stored) {
                (Step::Reuse, Some(stored)) => Some(stored.access_token.clone()),
                (Step::Refresh, Some(stored)) => {
                    grants::refresh(stored, self.server.timeout, secrets)
                        .await
                        .map(|renewed| self.keep(renewed))
                }
                (Step::Reuse | Step::Refresh, None) => None,
                (Step::Obtain, _) => return self.obtain(challenge, secrets).await,
                (Step::GiveUp, _) => return Ok(None),
            };
            if token.is_some() {
                return Ok(token);
            }
        }
    }

    async fn obtain(&self, challenge: &str, secrets: &mut Secrets) -> Result<Option<String>> {
        let Some(mut authority) =
            Authority::discover(&self.server, challenge, self.options.issuer.as_deref()).await?
        else {
            return Ok(None);
        };
        let Options { client_id, client_secret, scope, port, login, .. } = self.options;
        authority.scope = scope.clone().or(authority.scope);
        client_secret
            .iter()
            .for_each(|secret| secrets.add_credential("the OAuth client's secret", secret));
        let registered =
            client_id.clone().map(|id| authority.credentials(id, client_secret.clone()));
        if let Some(client @ Credentials { secret: Some(_), .. }) =
            registered.as_ref().filter(|_| !login)
        {
            return grants::client_credentials(&authority, client, secrets).await.map(Some);
        }
        if !login && !self.console.is_interactive() {
            return Err(Error::incomplete("answered HTTP 401: it needs a sign-in, and there is no terminal to ask at").fix(format!(
                "add --login to open a browser, give a token with --header, or use --oauth-client-id with {SECRET_VARIABLE}"
            )));
        }
        let stored = browser::sign_in(&authority, registered, *port, self.console, secrets).await?;
        Ok(Some(self.keep(stored)))
    }

    /// A token that cannot be stored still serves this run.
    fn keep(&self, stored: Stored) -> String {
        if let Err(error) = store::save(&self.server.url, &stored) {
            self.console.warn(format!("the sign-in was not stored: {}", error.cause));
        }
        stored.access_token
    }
}
