//! The metadata in an ERC-8004 registration, an A2A card or a saved x402 demand.

use itertools::Itertools;
use serde_json::Value;
use url::Url;

use super::{Card, Target};
use crate::base::text::words;
use crate::base::{Document, Error, Result, document};
use crate::opt_in::probe::{Form, Kind, Profile, x402};
use crate::transport::{a2a, http};

const MOST_CHARACTERS: usize = 4000;

/// As much of a name or description as a report keeps.
pub fn kept(words: &str) -> String {
    words.trim().chars().take(MOST_CHARACTERS).collect()
}

pub fn of_bytes(name: String, bytes: Vec<u8>) -> Result<Card> {
    let text = document::decode(bytes)?;
    if !text.trim_start().starts_with("HTTP/") {
        return of_document(&Document::parse(name, text.into_bytes())?);
    }
    let mut lines = text.trim_start().lines();
    let head = Vec::from_iter(lines.by_ref().take_while(|line| !line.trim().is_empty()));
    let header = head.iter().find_map(|line| {
        let (name, value) = line.split_once(':')?;
        name.eq_ignore_ascii_case(http::PAYMENT_HEADER).then_some(value)
    });
    let body = document::parse_message(lines.join("\n").as_bytes()).unwrap_or_default();
    let none = || {
        Error::input("is an HTTP response that holds no x402 demand")
            .fix("save a 402 answer whole, as `curl -i` prints it")
    };
    Ok(of_demand(name, &x402::of_response(header, &body).ok_or_else(none)?))
}

pub fn of_document(document: &Document) -> Result<Card> {
    let (value, name) = (&document.value, document.text.name.clone());
    if a2a::is_card(value) {
        return Ok(of_agent_card(name, value));
    }
    if let Some(demand) = x402::within(value).filter(|_| value.get("name").is_none()) {
        return Ok(of_demand(name, &demand));
    }
    let services = ["services", "endpoints"].into_iter().find(|field| !value[field].is_null());
    let is_typed = value["type"].as_str().is_some_and(|kind| kind.contains("8004"));
    // An API's front page often has a name and a list of routes, and is no registration.
    let lists_services = services.is_some_and(|field| {
        value[field].as_array().is_some_and(|all| all.iter().all(|it| address(it).is_some()))
    });
    let is_bare_metadata = services.is_none() && value.get("image").is_some();
    if !(is_typed
        || value["registrations"].is_array()
        || (value.get("name").is_some() && (lists_services || is_bare_metadata)))
    {
        let fix = if value["kind"] == crate::report::kind::PROBE {
            "`tooljury render` shows a stored report"
        } else {
            "give one of those, or the URL of the endpoint"
        };
        return Err(
            Error::input("is not an ERC-8004 registration, an A2A card or an x402 demand").fix(fix)
        );
    }
    if let Some(field) = services.filter(|field| !value[field].is_array()) {
        return Err(document
            .error_at(&format!("/{field}"), format!("`{field}` is not a list"))
            .fix("write [{\"name\": \"MCP\", \"endpoint\": \"https://...\"}]"));
    }
    let services = services.and_then(|field| value[field].as_array());
    Ok(of_registration(name, value, services.map_or(&[], Vec::as_slice)))
}

fn address(service: &Value) -> Option<&str> {
    let address = service["endpoint"].as_str().or(service["url"].as_str())?.trim();
    (!address.is_empty()).then_some(address)
}

fn of_registration(source: String, value: &Value, services: &[Value]) -> Card {
    let target = |service: &Value| {
        let label = service["name"].as_str().or(service["type"].as_str()).unwrap_or_default();
        Some(Target { url: http::parse_url(address(service)?)?, kind: kind_of(label), card: None })
    };
    let targets = Vec::from_iter(services.iter().filter_map(target));
    let registration = &value["registrations"][0];
    let agent_id = Some(document::with_integers(registration["agentId"].clone()))
        .filter(|id| id.is_u64() || id.as_str().is_some_and(|id| !id.is_empty() && id.len() < 200));
    let addresses = services.iter().filter_map(address).map(|it| it.trim_end_matches('/'));
    let profile = Profile {
        has_uri: agent_id.is_some(),
        services: addresses.unique().count(),
        declares_x402: value["x402Support"] == true
            || value["x402support"] == true
            || targets.iter().any(|it| it.kind == Kind::X402),
        chain_id: registration["agentRegistry"]
            .as_str()
            .and_then(|it| it.strip_prefix("eip155:")?.split(':').next()?.parse().ok()),
        agent_id: agent_id.unwrap_or_default(),
        ..described(source, Form::Registration, value, "image")
    };
    Card { profile, targets, community: None }
}

fn kind_of(label: &str) -> Kind {
    let label = label.to_lowercase();
    let names = |any: &str| {
        label.split(|c: char| !c.is_alphanumeric()).any(|word| words::is_among(word, any))
    };
    let kinds = [
        ("mcp", Kind::Mcp),
        ("a2a", Kind::A2a),
        ("x402", Kind::X402),
        ("api rest openapi swagger http https", Kind::Api),
    ];
    kinds.into_iter().find(|(any, _)| names(any)).map_or(Kind::Other, |(_, kind)| kind)
}

fn of_agent_card(source: String, card: &Value) -> Card {
    let extensions = document::items(&card["capabilities"]["extensions"]);
    let profile = Profile {
        services: a2a::addresses(card).filter_map(|(it, ..)| it["url"].as_str()).unique().count(),
        declares_x402: card.get("x402").is_some()
            || extensions.filter_map(|it| it["uri"].as_str()).any(|uri| uri.contains("x402")),
        ..described(source, Form::AgentCard, card, "iconUrl")
    };
    let url = a2a::Interface::of(card).map(|it| it.url);
    let target = url.map(|url| Target { url, kind: Kind::A2a, card: Some(card.clone()) });
    Card { profile, targets: Vec::from_iter(target), community: None }
}

fn of_demand(source: String, demand: &Value) -> Card {
    let [resource, description] = x402::resource(demand);
    let name = resource
        .and_then(|it| Some(Url::parse(it).ok()?.host_str()?.to_owned()))
        .unwrap_or_default();
    let profile = Profile {
        source,
        form: Form::PaymentDemand,
        name,
        description: kept(description.unwrap_or_default()),
        services: resource.iter().len(),
        declares_x402: true,
        ..Profile::default()
    };
    let target =
        resource.and_then(http::parse_url).map(|url| Target { url, kind: Kind::X402, card: None });
    Card { profile, targets: Vec::from_iter(target), community: None }
}

fn described(source: String, form: Form, value: &Value, image: &str) -> Profile {
    let words = |field: &str| kept(value[field].as_str().unwrap_or_default());
    let has_image = Url::parse(&words(image))
        .is_ok_and(|url| words::is_among(url.scheme(), "http https ipfs data"));
    let (name, description) = (words("name"), words("description"));
    Profile { source, form, name, description, has_image, ..Profile::default() }
}
