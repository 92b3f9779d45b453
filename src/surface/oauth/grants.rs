//! Requests to the token and registration endpoints.

use std::time::Duration;

use oauth2::basic::{BasicClient, BasicErrorResponse, BasicTokenResponse};
use oauth2::{
    AuthType, AuthorizationCode, ClientId, ClientSecret, EndpointNotSet as Unset, EndpointSet,
    HttpRequest, HttpResponse, PkceCodeVerifier, RedirectUrl, RefreshToken, RequestTokenError,
    Scope, TokenResponse, TokenUrl,
};
use reqwest::redirect::Policy;
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use super::discovery::{Authority, refused};
use super::store::{FORMAT_VERSION, Stored};
use crate::base::{Error, Result, Secrets, document};
use crate::transport::{http, remote};

#[derive(Clone, Serialize, Deserialize)]
pub struct Credentials {
    pub id: String,
    pub secret: Option<String>,
    /// Otherwise it goes in a Basic header.
    pub secret_in_body: bool,
}

impl Credentials {
    fn client(&self, token_endpoint: Url) -> BasicClient<Unset, Unset, Unset, Unset, EndpointSet> {
        let place = if self.secret_in_body { AuthType::RequestBody } else { AuthType::BasicAuth };
        let client = BasicClient::new(ClientId::new(self.id.clone()));
        let client = client.set_token_uri(TokenUrl::from_url(token_endpoint)).set_auth_type(place);
        self.secret.iter().fold(client, |client, secret| {
            client.set_client_secret(ClientSecret::new(secret.clone()))
        })
    }
}

/// Dynamic client registration (RFC 7591).
pub async fn register(
    authority: &Authority,
    redirect: &Url,
    secrets: &mut Secrets,
) -> Result<Credentials> {
    let unregistered = |error: Error| {
        error
            .fix("register a client with the provider, and give --oauth-client-id and --oauth-port")
    };
    let is_public =
        authority.supports("token_endpoint_auth_methods_supported", "none") != Some(false);
    let mut client = authority.credentials(String::new(), None);
    let with_secret =
        if client.secret_in_body { "client_secret_post" } else { "client_secret_basic" };
    let mut request = json!({
        "client_name": "tooljury",
        "application_type": "native",
        "redirect_uris": [redirect.as_str()],
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": if is_public { "none" } else { with_secret },
    });
    // Some servers grant only the scopes that a client registered with.
    authority.scope.iter().for_each(|scope| request["scope"] = json!(scope));
    let endpoint = authority.endpoint("registration_endpoint").map_err(unregistered)?;
    let post = http::client(&endpoint, Policy::none())?.post(endpoint).timeout(authority.timeout);
    let sent = http::send(post.json(&request)).await;
    let body = http::body(sent.map_err(remote::unreachable)?).await?;
    let answer = document::parse_message(&body).unwrap_or_default();
    client.secret = answer["client_secret"].as_str().filter(|it| !it.is_empty()).map(Into::into);
    if let Some(secret) = &client.secret {
        secrets.add_credential("the OAuth client's secret", secret);
    }
    let Some(id) = answer.get("client_id").filter(|it| !it.is_null()).map(document::as_text) else {
        let said = secrets.quote(&String::from_utf8_lossy(&body));
        return Err(unregistered(refused(&format!("refused to register tooljury: {said}"))));
    };
    client.secret_in_body |= answer["token_endpoint_auth_method"] == "client_secret_post";
    Ok(Credentials { id: id.to_string(), ..client })
}

pub async fn client_credentials(
    authority: &Authority,
    client: &Credentials,
    secrets: &Secrets,
) -> Result<String> {
    let client = client.client(authority.endpoint("token_endpoint")?);
    let request =
        client.exchange_client_credentials().add_scopes(authority.scope.clone().map(Scope::new));
    let send = |request| send(request, authority.timeout);
    let answer =
        request.add_extra_param("resource", &authority.resource).request_async(&send).await;
    Ok(answer.map_err(|error| explain(error, secrets))?.access_token().secret().clone())
}

pub async fn exchange_code(
    authority: &Authority,
    credentials: Credentials,
    (code, verifier, redirect): (String, PkceCodeVerifier, Url),
    secrets: &mut Secrets,
) -> Result<Stored> {
    secrets.add_credential("the OAuth code", &code);
    let endpoint = authority.endpoint("token_endpoint")?;
    let client =
        credentials.client(endpoint.clone()).set_redirect_uri(RedirectUrl::from_url(redirect));
    let request = client.exchange_code(AuthorizationCode::new(code)).set_pkce_verifier(verifier);
    let send = |request| send(request, authority.timeout);
    let answer =
        request.add_extra_param("resource", &authority.resource).request_async(&send).await;
    let blank = Stored {
        version: FORMAT_VERSION,
        access_token: String::new(),
        refresh_token: None,
        token_endpoint: endpoint.into(),
        resource: authority.resource.clone(),
        client: credentials,
    };
    Ok(with_tokens(blank, &answer.map_err(|error| explain(error, secrets))?, secrets))
}

/// `None` when there is no refresh token, or it is no longer good.
pub async fn refresh(stored: &Stored, timeout: Duration, secrets: &mut Secrets) -> Option<Stored> {
    let token = RefreshToken::new(stored.refresh_token.clone()?);
    let client = stored.client.client(stored.token_endpoint.parse().ok()?);
    let request =
        client.exchange_refresh_token(&token).add_extra_param("resource", &stored.resource);
    let answer = request.request_async(&|request| send(request, timeout)).await.ok()?;
    Some(with_tokens(stored.clone(), &answer, secrets))
}

fn with_tokens(stored: Stored, answer: &BasicTokenResponse, secrets: &mut Secrets) -> Stored {
    let refresh_token =
        answer.refresh_token().map(|token| token.secret().clone()).or(stored.refresh_token);
    refresh_token.iter().for_each(|token| secrets.add_credential("the refresh token", token));
    Stored { access_token: answer.access_token().secret().clone(), refresh_token, ..stored }
}

async fn send(request: HttpRequest, timeout: Duration) -> Result<HttpResponse> {
    let (head, body) = request.into_parts();
    let endpoint = Url::parse(&head.uri.to_string())
        .map_err(|_| refused("has a token endpoint that is not a URL"))?;
    let request =
        http::client(&endpoint, Policy::none())?.post(endpoint).headers(head.headers).body(body);
    let response = http::send(request.timeout(timeout)).await.map_err(remote::unreachable)?;
    let (status, body) = (response.status(), http::body(response).await?);
    let said = document::parse_message(&body)
        .unwrap_or_else(|_| url::form_urlencoded::parse(&body).into_owned().collect());
    // Servers write the other fields in any type that they like, and none of those is needed.
    let [access, refresh, error, about] =
        ["access_token", "refresh_token", "error", "error_description"]
            .map(|field| said[field].as_str().filter(|it| !it.is_empty()));
    let tidy = json!({"access_token": access, "refresh_token": refresh, "token_type": "bearer", "error": error, "error_description": about});
    let mut answer = HttpResponse::new(tidy.to_string().into());
    if access.is_none() || !status.is_success() {
        *answer.status_mut() = reqwest::StatusCode::BAD_REQUEST;
    }
    Ok(answer)
}

/// An answer that cannot be parsed may still hold a token, so it is never quoted.
fn explain(error: RequestTokenError<Error, BasicErrorResponse>, secrets: &Secrets) -> Error {
    let cause = match error {
        RequestTokenError::ServerResponse(refusal) => {
            format!("refused: {}", secrets.quote(&refusal.to_string()))
        }
        RequestTokenError::Request(error) => error.cause,
        RequestTokenError::Parse(..) | RequestTokenError::Other(_) => {
            "gave an answer that is not a token".into()
        }
    };
    Error::incomplete(format!("cannot sign in: the token endpoint {cause}"))
        .fix("check the client's id, secret and scope")
}
