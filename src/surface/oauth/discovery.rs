//! Finding a server's authorisation server (RFC 9728, RFC 8414 and OpenID Connect Discovery).

use std::time::Duration;

use regex::Regex;
use reqwest::redirect::Policy;
use serde_json::Value;
use url::{Host, Url};

use super::grants::Credentials;
use crate::base::{Error, Result, document, text};
use crate::transport::http;
use crate::transport::remote::Remote;

pub struct Authority {
    metadata: Value,
    server: Url,
    /// What the token is asked for (RFC 8707).
    pub resource: String,
    pub scope: Option<String>,
    pub timeout: Duration,
}

impl Authority {
    /// `None` when the server does not do OAuth.
    pub async fn discover(
        remote: &Remote,
        challenge: &str,
        expected: Option<&str>,
    ) -> Result<Option<Self>> {
        let server = &remote.url;
        let announced =
            parameter(challenge, "resource_metadata").and_then(|url| server.join(&url).ok());
        let name = "oauth-protected-resource";
        let usual = [true, false].map(|with_path| well_known(server, name, with_path));
        let candidates = announced.into_iter().chain(usual);
        let about_server = first_document(candidates, remote).await?.unwrap_or_default();

        // Under the 2025-03-26 revision a server is its own authorisation server.
        let own_origin = server.origin().ascii_serialization();
        let issuer = about_server["authorization_servers"][0].as_str().unwrap_or(&own_origin);
        let issuer_url = Url::parse(issuer)
            .map_err(|_| refused("names an authorisation server that is not a URL"))?;
        let mut appended = issuer_url.clone();
        let base = issuer_url.path().trim_end_matches('/');
        appended.set_path(&format!("{base}/.well-known/openid-configuration"));
        let inserted = ["oauth-authorization-server", "openid-configuration"]
            .map(|name| well_known(&issuer_url, name, true));
        let Some(metadata) = first_document(inserted.into_iter().chain([appended]), remote).await?
        else {
            return Ok(None);
        };
        let named = metadata["issuer"].as_str().map(|named| named.trim_end_matches('/'));
        let wanted = expected.unwrap_or(issuer);
        if named != Some(wanted.trim_end_matches('/')) {
            let [wanted, named] = [wanted, named.unwrap_or("none")].map(|it| text::clip(it, 120));
            let fault = format!(
                "should have the issuer {wanted}, but its metadata is another issuer's: {named}"
            );
            return Err(
                refused(&fault).fix("if that one is the provider's, name it with --oauth-issuer")
            );
        }

        let own_name = format!("{own_origin}{}", server.path().trim_end_matches('/'));
        let resource = about_server["resource"].as_str().unwrap_or(&own_name);
        if !covers(resource, server) {
            return Err(refused("asks for a token that is meant for another server"));
        }
        let supported = about_server["scopes_supported"]
            .as_array()
            .map(|scopes| scopes.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "));
        let scope = parameter(challenge, "scope").or(supported).filter(|scope| !scope.is_empty());
        let (resource, server) = (resource.into(), server.clone());
        Ok(Some(Self { resource, scope, metadata, server, timeout: remote.timeout }))
    }

    pub fn issuer(&self) -> &str {
        self.metadata["issuer"].as_str().unwrap_or_default()
    }

    pub fn promises_to_name_itself(&self) -> bool {
        self.metadata["authorization_response_iss_parameter_supported"] == true
    }

    /// `None` when the metadata does not say.
    pub fn supports(&self, list: &str, option: &str) -> Option<bool> {
        self.metadata[list].as_array().map(|options| options.iter().any(|known| known == option))
    }

    pub fn endpoint(&self, name: &str) -> Result<Url> {
        let url = self.metadata[name].as_str().and_then(|url| Url::parse(url).ok());
        let url =
            url.ok_or_else(|| refused(&format!("has an authorisation server with no `{name}`")))?;
        is_safe(&url, &self.server).then_some(url).ok_or_else(|| {
            refused(&format!("has an authorisation server whose `{name}` is not public HTTPS"))
        })
    }

    pub fn credentials(&self, id: String, secret: Option<String>) -> Credentials {
        let takes_basic =
            self.supports("token_endpoint_auth_methods_supported", "client_secret_basic");
        Credentials { id, secret, secret_in_body: takes_basic == Some(false) }
    }
}

pub fn refused(what_it_does: &str) -> Error {
    Error::incomplete(format!("cannot sign in: the server {what_it_does}"))
        .fix("give a token with --header instead")
}

/// A server must not be able to point the sign-in at plain HTTP, or at this machine unless it is here itself.
fn is_safe(url: &Url, server: &Url) -> bool {
    let is_local = |url: &Url| match url.host() {
        Some(Host::Domain(_)) => http::is_loopback(url),
        Some(Host::Ipv4(address)) => {
            address.is_loopback()
                || address.is_private()
                || address.is_link_local()
                || address.is_unspecified()
        }
        Some(Host::Ipv6(address)) => {
            address.to_ipv4().is_some()
                || address.is_unique_local()
                || address.is_unicast_link_local()
        }
        None => true,
    };
    match url.scheme() {
        "https" => !is_local(url) || is_local(server),
        "http" => url.origin() == server.origin() || (is_local(url) && is_local(server)),
        _ => false,
    }
}

/// A token for `resource` may be sent to `server` only if the server lies under it.
fn covers(resource: &str, server: &Url) -> bool {
    let folder = |url: &Url| format!("{}/", url.path().trim_end_matches('/'));
    Url::parse(resource).is_ok_and(|resource| {
        resource.origin() == server.origin() && folder(server).starts_with(&folder(&resource))
    })
}

fn well_known(base: &Url, name: &str, with_path: bool) -> Url {
    let mut url = base.clone();
    let path = if with_path { base.path().trim_end_matches('/') } else { "" };
    url.set_path(&format!("/.well-known/{name}{path}"));
    url.set_query(None);
    url
}

/// Metadata is public, so none of the source's credentials go with these requests.
async fn first_document(
    candidates: impl Iterator<Item = Url>,
    remote: &Remote,
) -> Result<Option<Value>> {
    let server = remote.url.clone();
    let policy = Policy::custom(move |redirect| {
        let may_follow = redirect.previous().len() < 5 && is_safe(redirect.url(), &server);
        if may_follow { redirect.follow() } else { redirect.stop() }
    });
    let client = http::client(&remote.url, policy)?;
    for url in candidates.filter(|url| is_safe(url, &remote.url)) {
        let response = http::send(client.get(url).timeout(remote.timeout)).await.ok();
        let Some(response) = response.filter(|response| response.status().is_success()) else {
            continue;
        };
        let body = http::body(response).await.and_then(|body| document::parse_message(&body));
        if let Some(found) =
            body.ok().filter(|found| found.get("issuer").or(found.get("resource")).is_some())
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

fn parameter(challenge: &str, name: &str) -> Option<String> {
    let found = Regex::new(&format!(r#"(?i)(?:^|[\s,]){name}\s*=\s*(?:"([^"]*)"|([^\s,]+))"#))
        .ok()?
        .captures(challenge)?;
    Some(found.get(1).or(found.get(2))?.as_str().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url(text: &str) -> Url {
        Url::parse(text).unwrap()
    }

    #[test]
    fn a_public_server_can_name_only_public_https() {
        let server = url("https://mcp.example.com/mcp");
        assert!(is_safe(&url("https://login.example.org/token"), &server));
        for named in [
            "http://login.example.org/",
            "https://localhost/",
            "https://127.0.0.1/",
            "https://[::1]/",
            "file:///a",
        ] {
            assert!(!is_safe(&url(named), &server), "{named}");
        }
        assert!(is_safe(&url("http://127.0.0.1:2/token"), &url("http://localhost:1/mcp")));
    }

    #[test]
    fn a_resource_covers_only_what_lies_under_it() {
        let server = url("https://example.com/team/mcp");
        assert!(
            covers("https://example.com", &server)
                && covers("https://example.com/team/mcp/", &server)
        );
        assert!(
            !covers("https://example.org/team/mcp", &server)
                && !covers("https://example.com/te", &server)
        );
    }

    #[test]
    fn challenges_are_read_with_or_without_quotes() {
        let challenge = r#"Bearer error="insufficient_scope", scope="a b", resource_metadata=https://example.com/m"#;
        assert_eq!(parameter(challenge, "scope").unwrap(), "a b");
        assert_eq!(parameter(challenge, "resource_metadata").unwrap(), "https://example.com/m");
    }
}
