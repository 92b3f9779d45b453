//! From what the user named to an agent's metadata and the services to visit.

mod card;
pub mod chain;
mod community;

use std::path::Path;

use serde_json::Value;
use url::Url;

pub use self::card::kept;
pub use self::community::read as community;
use super::web::Web;
use super::{Community, Form, Kind, Options, Profile, guard};
use crate::base::{About, Console, Document, Error, Result, Secrets, files, text};
use crate::transport::http;

pub struct Card {
    pub profile: Profile,
    pub targets: Vec<Target>,
    pub community: Option<Community>,
}

pub struct Target {
    pub url: Url,
    pub kind: Kind,
    /// The A2A card that named it, if one did.
    pub card: Option<Value>,
}

pub async fn source(
    source: &str,
    options: &Options,
    web: &Web,
    secrets: &mut Secrets,
    console: &Console,
) -> Result<Card> {
    let path = Path::new(source);
    if let Some(token) = chain::Token::parse(source).filter(|_| !path.exists()) {
        connected(options, "a registry")?;
        let registry =
            chain::Registry::open(token?, &options.registries, options.timeout, secrets).await?;
        let name = registry.token.to_string();
        let uri = registry.agent_uri().await.about(&name)?;
        let mut card =
            of_uri(&uri, false, options, web, secrets).await.about(format!("the URI of {name}"))?;
        let unread = |error: &Error| {
            let cause = secrets.scrub_distinctive(&error.cause);
            console.warn(text::inert(&format!("the reputation registry was not read: {cause}")))
        };
        card.community = registry.reputation().await.inspect_err(unread).ok();
        (card.profile.source, card.profile.chain_id, card.profile.agent_id) =
            (name, Some(registry.token.chain), registry.token.id_as_json());
        return Ok(card);
    }
    if options.registries.rpc.is_some() {
        console.warn(
            "--rpc was not used: a card may claim any id, so reputation is read for CHAIN/ID alone",
        );
    }
    if Url::parse(source).is_ok_and(|url| url.scheme().len() > 1) && !path.exists() {
        return of_uri(source, true, options, web, secrets).await;
    }
    let (name, bytes) = match source {
        "-" => ("stdin".into(), files::read_stream(std::io::stdin())?),
        _ => (files::publishable_name(path), files::read(path)?),
    };
    card::of_bytes(name, bytes).about(source)
}

/// A URI that the user gave may be that of the agent itself.
async fn of_uri(
    uri: &str,
    may_be_endpoint: bool,
    options: &Options,
    web: &Web,
    secrets: &mut Secrets,
) -> Result<Card> {
    let uri = uri.trim();
    let mut card = if let Ok(data) = data_url::DataUrl::process(uri) {
        let unreadable =
            |_| Error::input("the data: URI is not valid base64").fix("check that it is whole");
        card::of_bytes("data URI".into(), data.decode_to_vec().map_err(unreadable)?.0)
            .about("the data: URI")?
    } else {
        connected(options, "a URL")?;
        let unknown = || {
            Error::input("is not an http, https, ipfs or data URI")
                .fix("give one of those, a file, or CHAIN/ID")
        };
        let direct = http::parse_url(uri);
        let url = direct
            .clone()
            .map_or_else(|| through_gateway(uri, &options.ipfs_gateway)?.ok_or_else(unknown), Ok)?;
        secrets.add_url("the URL", &url);
        of_url(&url, may_be_endpoint && direct.is_some(), web).await.about(http::host(&url))?
    };
    card.profile.has_uri = true;
    Ok(card)
}

async fn of_url(url: &Url, may_be_endpoint: bool, web: &Web) -> Result<Card> {
    let read = |answer: crate::transport::exchange::Answer| match answer.status {
        200 => Document::parse(http::host(url), answer.body)
            .and_then(|document| card::of_document(&document)),
        status => Err(Error::incomplete(format!("answered HTTP {status}")).fix("check the URI")),
    };
    let answer = web.get(url).await.map_err(|problem| match &*problem {
        guard::REFUSAL => {
            Error::input(problem).fix("if the agent is your own, add --allow-private")
        }
        _ => Error::incomplete(format!("cannot be reached: {problem}")).fix("check the URI"),
    });
    let (is_refused, is_up) =
        (answer.as_ref().is_err_and(|error| error.cause == guard::REFUSAL), answer.is_ok());
    let card = answer.and_then(read);
    let names_a_file = url.path().to_lowercase().ends_with(".json")
        && !url.path().contains("openapi")
        && !url.path().contains("swagger");
    if card.is_ok() || is_refused || !may_be_endpoint || names_a_file {
        return card;
    }
    // A site's front page stands for the agent that it hosts.
    let registration = url.join(".well-known/agent-registration.json").ok();
    let places = registration.into_iter().chain(crate::transport::a2a::card_places(url));
    for place in places.filter(|_| is_up && url.path() == "/") {
        if let Some(card) = web.get(&place).await.ok().and_then(|answer| read(answer).ok()) {
            return Ok(card);
        }
    }
    let profile = Profile {
        source: http::host(url),
        form: Form::Endpoint,
        name: http::host(url),
        services: 1,
        ..Profile::default()
    };
    let targets = vec![Target { url: url.clone(), kind: Kind::Unknown, card: None }];
    Ok(Card { profile, targets, community: None })
}

/// `None` unless it is an IPFS URI.
fn through_gateway(uri: &str, gateway: &str) -> Result<Option<Url>> {
    let Some((_, path)) =
        uri.split_once("://").filter(|(scheme, _)| scheme.eq_ignore_ascii_case("ipfs"))
    else {
        return Ok(None);
    };
    let mut url = http::parse_url(gateway)
        .ok_or_else(|| Error::input("--ipfs-gateway is not an http or https URL"))?;
    let base = url.path().trim_end_matches('/').trim_end_matches("/ipfs").to_owned();
    url.set_path(&base);
    let decoded =
        percent_encoding::percent_decode_str(path.trim_start_matches("ipfs/")).decode_utf8_lossy();
    // `extend` drops `..`, so the path stays under /ipfs.
    if let Ok(mut segments) = url.path_segments_mut() {
        segments.pop_if_empty().push("ipfs").extend(decoded.split('/'));
    }
    Ok(Some(url))
}

fn connected(options: &Options, what: &str) -> Result<()> {
    if options.is_offline {
        let cause = format!("--offline makes no connection, and the source is {what}");
        return Err(Error::input(cause).fix("save the card, and name the file"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_ipfs_path_stays_under_the_gateway() {
        for gateway in ["https://gate.example", "https://gate.example/ipfs/"] {
            let url = super::through_gateway("ipfs://QmAb/../%2e%2e/my%20card.json", gateway)
                .unwrap()
                .unwrap();
            assert_eq!(url.as_str(), "https://gate.example/ipfs/QmAb/my%20card.json");
        }
    }
}
