//! The authorisation code flow with PKCE, through the user's browser and a loopback port.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use oauth2::basic::BasicClient;
use oauth2::{AuthUrl, ClientId, CsrfToken, PkceCodeChallenge, RedirectUrl, Scope};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use url::Url;

use super::discovery::{Authority, refused};
use super::grants::{self, Credentials};
use super::store::Stored;
use crate::base::{Console, Error, Result, Secrets};
use crate::transport::http;
use crate::transport::process::unadopted;

const PATIENCE: Duration = Duration::from_secs(300);
const MAX_REQUEST_BYTES: u64 = 64 << 10;

type Parameters = HashMap<String, String>;

pub async fn sign_in(
    authority: &Authority,
    registered: Option<Credentials>,
    port: u16,
    console: &Console,
    secrets: &mut Secrets,
) -> Result<Stored> {
    if authority.supports("code_challenge_methods_supported", "S256") == Some(false) {
        return Err(refused("has an authorisation server without PKCE"));
    }
    let busy = |error| {
        Error::input(format!("cannot listen for the browser on port {port}: {error}"))
            .fix("choose another --oauth-port")
    };
    let listener = TcpListener::bind(("127.0.0.1", port)).await.map_err(busy)?;
    let here = format!("http://{}", listener.local_addr().map_err(busy)?);
    let redirect =
        Url::parse(&format!("{here}/callback")).expect("a socket address makes a valid URL");
    let credentials = match registered {
        Some(credentials) => credentials,
        None => grants::register(authority, &redirect, secrets).await?,
    };

    let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
    let (consent_page, state) = BasicClient::new(ClientId::new(credentials.id.clone()))
        .set_auth_uri(AuthUrl::from_url(authority.endpoint("authorization_endpoint")?))
        .set_redirect_uri(RedirectUrl::from_url(redirect.clone()))
        .authorize_url(CsrfToken::new_random)
        .add_scopes(authority.scope.clone().map(Scope::new))
        .add_extra_param("resource", &authority.resource)
        .set_pkce_challenge(challenge)
        .url();
    // The consent page's URL spells out the server's, so a local link stands in for it.
    let start = format!("/start/{}", CsrfToken::new_random().secret());
    console.say(format!(
        "Sign in at {} in your browser. If it does not open, go to {here}{start}",
        http::host(&consent_page)
    ));
    open(&format!("{here}{start}"));

    let visit = Visit { start: &start, consent_page: &consent_page, state: state.secret() };
    let late = |_| {
        Error::incomplete(format!("nobody signed in within {} minutes", PATIENCE.as_secs() / 60))
    };
    let answer = tokio::time::timeout(PATIENCE, visit.wait(&listener)).await.map_err(late)?;
    let code = code_in(answer, authority, secrets)?;
    grants::exchange_code(authority, credentials, (code, verifier, redirect), secrets).await
}

fn open(url: &str) {
    match std::env::var("BROWSER").ok().filter(|browser| !browser.is_empty()) {
        Some(browser) => unadopted(|| open::with_detached(url, browser)).ok(),
        None => unadopted(|| open::that_detached(url)).ok(),
    };
}

/// RFC 9207: an answer from another issuer is not acted on, and its error is not shown.
fn code_in(mut answer: Parameters, authority: &Authority, secrets: &Secrets) -> Result<String> {
    let is_from_issuer = answer
        .get("iss")
        .map_or(!authority.promises_to_name_itself(), |named| named == authority.issuer());
    if !is_from_issuer {
        return Err(refused("sent the browser back from another issuer than its own"));
    }
    answer.remove("code").ok_or_else(|| {
        let said = ["error", "error_description"]
            .map(|field| answer.remove(field).unwrap_or_default())
            .join(" ");
        Error::incomplete(format!("the sign-in was refused: {}", secrets.quote(&said)))
    })
}

struct Visit<'a> {
    start: &'a str,
    consent_page: &'a Url,
    state: &'a str,
}

impl Visit<'_> {
    /// Browsers open spare connections and leave them idle, so several are served at once.
    async fn wait(&self, listener: &TcpListener) -> Parameters {
        let mut connections = FuturesUnordered::new();
        loop {
            tokio::select! {
                accepted = listener.accept() => connections.extend(accepted.map(|(stream, _)| self.serve(stream))),
                Some(Some(answer)) = connections.next() => return answer,
            }
        }
    }

    async fn serve(&self, mut stream: TcpStream) -> Option<Parameters> {
        let mut lines = BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).lines();
        let request = lines.next_line().await.ok()??;
        while !lines.next_line().await.ok()??.is_empty() {}
        let target = request.split(' ').nth(1)?;
        let query = target.strip_prefix("/callback?").unwrap_or_default();
        let answer: Parameters =
            url::form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        let is_ours = answer.get("state").is_some_and(|state| state == self.state);
        let (head, text) = match target {
            _ if target == self.start => {
                (format!("302 Found\r\nLocation: {}", self.consent_page), "")
            }
            _ if is_ours => ("200 OK".into(), "You can close this tab and go back to tooljury."),
            _ => ("404 Not Found".into(), ""),
        };
        let length = text.len();
        let response = format!(
            "HTTP/1.1 {head}\r\nContent-Type: text/plain\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{text}"
        );
        stream.write_all(response.as_bytes()).await.ok();
        is_ours.then_some(answer)
    }
}
