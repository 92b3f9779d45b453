//! Numbers that mean nothing without a unit.

use super::{Open, Parameter};
use crate::base::text::{Pattern, words};

struct Kind {
    called: &'static str,
    /// Nouns that are such a quantity wherever they stand.
    nouns: &'static str,
    /// Nouns that are often something else, or have a usual unit, when they are optional.
    doubtful_nouns: &'static str,
    question: &'static str,
    units: Pattern,
}

static KINDS: [Kind; 4] = [
    Kind {
        called: "a length of time",
        nouns: "cooldown delay duration interval latency lifetime retention timeout ttl",
        doubtful_nouns: "period wait",
        question: "how long",
        units: Pattern::new(
            r"(?:\b|\d)(?:(?:milli|micro|nano)?sec(?:ond)?s?|millis|ms|min(?:ute)?s?|h(?:ou)?rs?|days?|nights?|weeks?|months?|years?|frames?|ticks?)\b | \d\s?[smh]\b | \(s\)",
        ),
    },
    Kind {
        called: "an amount of money",
        nouns: "balance bonus budget cost deposit fare fee premium price rent salary wage",
        doubtful_nouns: "amount",
        question: "how much",
        units: Pattern::new(
            r"\b(?:cents?|pence|penn(?:y|ies)|dollars?|euros?|pounds?|yen|rupees?|francs?|usd|eur|gbp|jpy|chf|cad|aud|inr|cny|micros|wei|sat(?:oshi)?s|currency|credits?|coins?)\b | \$ | € | £ | ¥",
        ),
    },
    Kind {
        called: "a size",
        nouns: "altitude area diameter distance elevation radius thickness",
        doubtful_nouns: "capacity height length size volume width",
        question: "how far",
        units: Pattern::new(
            r"(?:\b|\d)(?:\w*(?:met(?:er|re)|lit(?:er|re)|byte)s?|[mck]m|[mch]l|[kmgt]i?b|inch(?:es)?|f(?:oo|ee)?t|yards?|miles?|gallons?|acres?|hectares?|pixels?|px|pts?|char(?:acter)?s?|words?|lines?|tokens?|items?|results?|rows?|entries|people|persons|seats)\b | \d\s?[ml]\b | \([ml]\)",
        ),
    },
    Kind {
        called: "a measurement",
        nouns: "bandwidth bitrate dosage dose mass pressure velocity",
        doubtful_nouns: "speed temperature weight",
        question: "how heavy",
        units: Pattern::new(
            r"(?:\b|\d)(?:\w*gram(?:me)?s?|[km]g|lbs?|pounds?|oz|ounces?|ton(?:ne)?s?|[kmg]?bps|\w*bits?|celsius|fahrenheit|kelvin|degrees?|mph|kph|km/h|knots?|psi|bar|[kh]pa|ml)\b | ° | \d\s?g\b | \(g\)",
        ),
    },
];

/// A count or a ratio has no unit, and "in" or "per" brings in one that no list knows.
static NEEDS_NO_OTHER: Pattern = Pattern::new(
    r"\b(?: number\sof | count | how\smany | units? | percent(?:age)? | ratio | factor | multiplier | fraction | relative | scale | points? | per\s\w+ | sampling )\b
        | \bin\s(?:whole\s)?[a-z]+s\s*(?:[.,;:()]|$) | % | \b0(?:\.0)?\s?(?:-|to|and)\s?[12](?:\.0)?\b",
);
static ABOUT_MONEY: Pattern =
    Pattern::new(r"\b(?:pa(?:y|id)|refund|charge|invoice|bill|money|funds|price)");
/// There a size is in pixels.
static ON_SCREEN: Pattern =
    Pattern::new(r"\b(?:window|viewport|screen|page|image|photo|chart|border|canvas)");
const COUNTED: &str =
    "batch bucket chunk cluster context font group page party pool sample step team window";

pub fn open(parameter: &Parameter, name: &[String]) -> Option<Open> {
    let Parameter { tool, about, shape, .. } = *parameter;
    if !parameter.is("integer") && !parameter.is("number") {
        return None;
    }
    let opening = Vec::from_iter(words::content(about).into_iter().take(2));
    let is_it = |kind: &&Kind| {
        let is_noun = |word: &String| {
            words::is_among(word, kind.nouns)
                || (words::is_among(word, kind.doubtful_nouns)
                    && (parameter.is_required()
                        || (word == "amount" && ABOUT_MONEY.is_in(tool.description()))))
        };
        name.last().is_some_and(is_noun)
            || (name.len() == 1 && opening.iter().any(is_noun))
            || about.to_ascii_lowercase().starts_with(kind.question)
    };
    let kind = KINDS.iter().find(is_it)?;
    let format = shape.text("format").map(words::split).unwrap_or_default();
    let own = format!("{} {} {about}", name.join(" "), format.join(" "));
    let has_unit_beside = tool
        .parameters
        .keys()
        .flat_map(|other| words::terms(other).pop())
        .any(|last| last == "unit" || (last == "currenc" && parameter.is("number")));
    let is_settled = KINDS.iter().any(|any| any.units.is_in(&own))
        || NEEDS_NO_OTHER.is_in(&own)
        || kind.units.is_in(tool.description())
        || kind.units.is_in(tool.instructions)
        || has_unit_beside
        || (kind.called == "a size"
            && [&own, tool.description()].iter().any(|it| ON_SCREEN.is_in(it)))
        || name.iter().any(|word| words::is_among(word, COUNTED))
        || shape.get("maximum").and_then(|it| it.as_f64()).is_some_and(|most| most <= 2.0);
    (!is_settled).then_some(Open::Unit(kind.called))
}
