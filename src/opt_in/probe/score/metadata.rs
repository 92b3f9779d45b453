//! Layer 1: what the card says.

use itertools::Itertools;

use super::{Layer, Signal, steps};
use crate::base::text::{Pattern, count, words};
use crate::opt_in::probe::Profile;

const GENERIC: &str = "a agent ai api app assistant bot default demo example mcp my name new none null sample server service test the undefined unnamed untitled your";

/// `asked_for_payment` is `None` when no endpoint was visited.
pub fn signals(profile: &Profile, asked_for_payment: Option<bool>) -> Vec<Signal> {
    let signal = |id, most, fix| Signal::new(Layer::Metadata, id, most, fix);
    let [name, description] =
        [&profile.name, &profile.description].map(|words| words.chars().count());
    let (is_generic, has_sentences) =
        (is_generic(&profile.name), has_sentences(&profile.description));
    let either = |is_so: bool, yes: &str, no: &str| if is_so { yes } else { no }.to_owned();
    let x402 =
        signal("x402-declared", 1, "Declare x402 support, on an agent that answers with 402");
    vec![
        signal("name", 2, "Give the agent a name of 3 characters or more")
            .met(name >= 3, count(name, "character")),
        signal(
            "name-quality",
            3,
            "Choose a name of 4 to 80 characters that tells this agent from others",
        )
        .met(
            (4..=80).contains(&name) && !is_generic,
            either(is_generic, "no word but generic ones", &count(name, "character")),
        ),
        signal("description", 2, "Describe the agent in 20 characters or more")
            .met(description >= 20, count(description, "character")),
        signal("description-length", 3, "Lengthen the description to 500 characters")
            .earning(steps(description as u64, &[100, 300, 500]), count(description, "character")),
        signal("description-sentences", 2, "Write the description in several sentences")
            .met(has_sentences, either(has_sentences, "several sentences", "one sentence at most")),
        signal("image", 2, "Add the URL of an image").met(
            profile.has_image,
            either(profile.has_image, "an image URL, which was not fetched", "no image URL"),
        ),
        signal("agent-uri", 2, "Publish the card at a URI, and probe that").met(
            profile.has_uri,
            either(profile.has_uri, "published or registered", "a file that names no registration"),
        ),
        signal("services", 4, "List more services, up to 4")
            .earning(profile.services.min(4) as u32, count(profile.services, "distinct endpoint")),
        match (profile.declares_x402, asked_for_payment) {
            (false, _) => x402.met(false, "not declared"),
            (true, Some(true)) => x402.met(true, "declared, and payment was asked for"),
            (true, Some(false)) => x402.met(false, "declared, but no endpoint asked for payment"),
            (true, None) => x402,
        },
        signal("platform", 4, "Remove the signs of spam or mass production")
            .met(spam(profile).is_none(), spam(profile).unwrap_or("no sign of spam".into())),
    ]
}

/// An F is a public judgement, so only what no maintained card has counts.
pub fn spam(profile: &Profile) -> Option<String> {
    static SERIAL: Pattern =
        Pattern::new(r"[a-z][\s_\#-]*(?: \d{4,} | 0x[0-9a-f]{4,} )$ | \#\s*\d{2,}$");
    static UNFILLED: Pattern = Pattern::new(r"\blorem\sipsum\b | ^\W*\{\{\s*\w+\s*\}\}\W*$");
    let Profile { name, description, .. } = profile;
    let stem = name.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    let is_numbered = SERIAL.is_in(name) && (is_generic(stem) || description.chars().count() < 20);
    if let Some(host) = &profile.spam_host {
        return Some(format!("{host} is on the user's list of spam platforms"));
    }
    if is_numbered {
        return Some("a serial number for a name".into());
    }
    let is_unfilled = UNFILLED.is_in(name) || UNFILLED.is_in(description);
    is_unfilled.then(|| "a template that was never filled in".into())
}

fn is_generic(name: &str) -> bool {
    words::split(name).iter().all(|word| {
        !word.contains(char::is_alphabetic)
            || words::is_among(word.trim_end_matches(|c: char| c.is_ascii_digit()), GENERIC)
            || word == "localhost"
    })
}

fn has_sentences(description: &str) -> bool {
    let mut pairs = description.trim_end().chars().tuple_windows();
    pairs.any(|(mark, next)| {
        "。！？".contains(mark) || (".!?".contains(mark) && next.is_whitespace())
    })
}
