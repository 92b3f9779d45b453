//! Strings and numbers that a person might really give for a parameter.

use std::sync::LazyLock;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use regex::Regex;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Repetition};
use serde_json::Value;

use crate::base::Shape;
use crate::base::text::words;

const LONGEST_STRING: usize = 4_096;

/// Values by format or, failing that, by a word of the parameter's name. `#` stands for a digit.
const STRINGS: &[(&str, &[&str])] = &[
    ("date-time datetime timestamp since until", &["2027-03-1#T09:30:00Z", "2027-10-2#T16:00:00Z"]),
    ("date day deadline due", &["2027-03-1#", "2027-06-2#", "2027-11-0#"]),
    ("time", &["09:30:00Z", "14:1#:00Z"]),
    ("duration", &["PT#5M", "P#D"]),
    (
        "email idn-email mail recipient",
        &["billing@example.com", "support@example.org", "team#@example.net"],
    ),
    (
        "uri url iri uri-reference iri-reference uri-template link href website endpoint",
        &[
            "https://example.com/pricing",
            "https://example.org/docs/setup",
            "https://example.net/news/###",
        ],
    ),
    ("uuid guid", &["3f2b8c1e-7a4d-4e6f-9b1c-5d8e2f7a####"]),
    ("hostname idn-hostname host domain", &["example.com", "shop.example.org"]),
    ("ipv4 ip", &["192.0.2.1#"]),
    ("ipv6", &["2001:db8::#"]),
    ("byte base64", &["aGVsbG8="]),
    ("phone", &["+1202555010#"]),
    ("id ids identifier number code sid", &["4####", "7###", "2#####"]),
    ("sha commit hash", &["9f#c#e#a", "b#d#07f#"]),
    ("directory dir folder", &["projects/site", "archive/202#", "shared/invoices"]),
    (
        "path file filename filepath source destination",
        &["notes/todo.txt", "reports/q#-summary.md", "data/orders.csv", "src/main.py"],
    ),
    ("branch ref base head", &["main", "fix-login", "release-#"]),
    ("repo repository project", &["web-shop", "billing-api", "docs-site"]),
    ("owner org organization workspace team", &["example-org", "platform-team"]),
    ("user username login assignee author member", &["user###", "build-bot"]),
    ("city location place address origin", &["Lisbon", "Osaka", "Nairobi", "Toronto"]),
    ("country", &["PT", "JP", "KE", "CA"]),
    ("language lang locale", &["en", "de", "ja"]),
    ("currency", &["EUR", "USD", "JPY"]),
    ("timezone tz zone", &["Europe/Lisbon", "Asia/Tokyo", "America/Toronto"]),
    ("color colour", &["#3366cc", "#cc5500"]),
    ("version", &["1.#.0", "2.0.#"]),
    ("sql", &["SELECT count(*) FROM orders", "SELECT name FROM customers LIMIT 1#"]),
    ("regex", &["^inv-[0-9]+", "draft|final"]),
    ("json-pointer", &["/items/#"]),
    ("selector", &["#checkout", "button.submit"]),
    ("coordinates lnglat", &["116.48#,39.99#", "121.47#,31.23#"]),
    ("channel room", &["general", "kitchen", "support"]),
    ("name", &["Spring launch", "Atlas", "Night shift", "Blue team"]),
    ("pattern glob", &["*.csv", "*.log", "report*"]),
    (
        "query search keyword keywords term q topic",
        &["solar panels", "refund policy", "night trains", "budget"],
    ),
    (
        "title subject summary heading",
        &["Quarterly review", "Login page is slow", "Spring cleanup"],
    ),
    (
        "body text content message comment description note notes reason prompt",
        &["The delivery is two days late", "Looks good to me", "We moved the meeting to Friday"],
    ),
    ("tag tags label labels category", &["urgent", "finance", "backlog"]),
];
/// Forms that descriptions ask for in words.
const FORMS: &[(&str, &str)] = &[
    ("yyyy-mm-ddt", "date-time"),
    ("yyyy-mm-dd", "date"),
    ("8601 duration", "duration"),
    ("iso 8601", "date-time"),
    ("rfc 3339", "date-time"),
    ("email address", "email"),
    ("uuid", "uuid"),
    ("iana time", "timezone"),
    ("base64", "base64"),
    ("经度", "coordinates"),
];
const ANY_STRING: &[&str] =
    &["harbour", "maple", "atlas", "juniper", "orbit", "meadow", "lantern", "summit"];

/// Ranges by a word of the parameter's name.
const NUMBERS: &[(&str, f64, f64)] = &[
    ("year", 2015.0, 2026.0),
    ("month page depth priority level index weeks", 2.0, 5.0),
    ("id number", 100.0, 9999.0),
    ("latitude lat longitude lon lng", 10.0, 60.0),
    ("port", 3000.0, 9000.0),
    ("width height timeout ms", 200.0, 1200.0),
];

/// Whether a model could fairly compose this value itself, as with a title or a query.
pub fn is_free_text(name: &str) -> bool {
    let composed = "body code comment content description expression function message note prompt q \
        query question reason script sql subject summary text thought title";
    words::split(name).last().is_some_and(|word| words::is_among(word, composed))
}

/// Whether only a program would give this value, as with a cursor or a token.
pub fn is_for_machines(name: &str, shape: &Shape) -> bool {
    let is_text = shape.types().contains("string");
    let about = shape.text("description").unwrap_or_default().to_lowercase();
    let is_opaque = |word: &String| words::is_among(word, "cursor token etag nonce signature");
    is_text && (words::split(name).iter().any(is_opaque) || about.contains("cursor"))
}

pub fn string(name: &str, shape: &Shape, rng: &mut impl Rng) -> String {
    let length = |keyword| {
        shape.get(keyword).and_then(Value::as_u64).map(|n| n.min(LONGEST_STRING as u64) as usize)
    };
    let (shortest, longest) =
        (length("minLength").unwrap_or(0), length("maxLength").unwrap_or(LONGEST_STRING));
    let examples = examples(shape);
    let mut text = match examples.choose(rng) {
        Some(example) => example.to_string(),
        None => fill_digits(usual_values(name, shape).choose(rng).unwrap_or(&""), rng),
    };
    while text.chars().count() < shortest {
        text += ANY_STRING.choose(rng).unwrap_or(&"x");
    }
    let text: String = text.chars().take(longest).collect();
    match shape.text("pattern") {
        Some(pattern) if !fits_pattern(&text, pattern) => {
            let fits = |text: &String| (shortest..=longest).contains(&text.chars().count());
            let repeats = [shortest.max(6), 2 * shortest, longest.min(3)].into_iter().cycle();
            let mut tries = repeats.take(12).filter_map(|repeats| matching(pattern, repeats, rng));
            tries.find(fits).unwrap_or(text)
        }
        _ => text,
    }
}

/// A repeated Unicode class takes a thousand times as long to compile, and ASCII text needs none.
fn fits_pattern(text: &str, pattern: &str) -> bool {
    let compiled =
        |is_unicode| regex::bytes::RegexBuilder::new(pattern).unicode(is_unicode).build();
    compiled(!text.is_ascii())
        .or_else(|_| compiled(true))
        .is_ok_and(|regex| regex.is_match(text.as_bytes()))
}

/// The author's own examples, from the schema or quoted in the description.
fn examples<'a>(shape: &Shape<'a>) -> Vec<&'a str> {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i)(?:e\.g\.|for example|such as|examples?:)[,:]?\s*['"`]([^'"`\n{}\[\]<>]{2,60})['"`]"#)
            .expect("the pattern is fixed")
    });
    let listed =
        shape.all("examples").filter_map(Value::as_array).flatten().chain(shape.all("example"));
    let quoted = QUOTED.captures_iter(shape.text("description").unwrap_or_default());
    let quoted = quoted.filter_map(|found| Some(found.get(1)?.as_str()));
    let all = listed.filter_map(Value::as_str).chain(quoted);
    all.filter(|text| (1..=80).contains(&text.len())).collect()
}

/// The last word of a name says most: `file_id` is an id and `id_file` a file.
fn usual_values(name: &str, shape: &Shape) -> &'static [&'static str] {
    let about = shape.text("description").unwrap_or_default().to_lowercase();
    let described = FORMS.iter().find(|(phrase, _)| about.contains(phrase)).map(|(_, form)| *form);
    // What is called a name is mostly the name of something else, such as a branch.
    let mut named = words::split(name);
    if named.last().is_some_and(|word| word == "name") {
        named.rotate_right(1);
    }
    let forms = shape.text("format").into_iter().chain(described).map(String::from);
    let cues = forms.chain(named.into_iter().rev());
    let values = |cue: String| {
        let singular = cue.strip_suffix('s').unwrap_or(&cue);
        STRINGS
            .iter()
            .find(|(words, _)| words.split(' ').any(|word| word == cue || word == singular))
    };
    cues.filter_map(values).next().map_or(ANY_STRING, |(_, values)| values)
}

fn fill_digits(template: &str, rng: &mut impl Rng) -> String {
    let fill = |(at, character)| match character {
        '#' if at > 0 => char::from(b'0' + rng.random_range(1..=8)),
        other => other,
    };
    template.char_indices().map(fill).collect()
}

fn matching(pattern: &str, repeats: usize, rng: &mut impl Rng) -> Option<String> {
    static LOOK_AROUND: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\(\?<?[=!](?:[^()\\]|\\.|\((?:[^()\\]|\\.)*\))*\)")
            .expect("the pattern is fixed")
    });
    // What a look-around demands is left to the validation of the whole draw.
    let parsed = regex_syntax::parse(&LOOK_AROUND.replace_all(pattern, "")).ok()?;
    let generator = rand_regex::Regex::with_hir(typeable(parsed), repeats as u32).ok()?;
    (generator.capacity() <= 16 * LONGEST_STRING)
        .then(|| rng.sample::<Result<String, _>, _>(&generator).ok())?
}

/// Drops anchors, and narrows each class to letters and digits where it has any.
fn typeable(pattern: Hir) -> Hir {
    match pattern.into_kind() {
        HirKind::Empty | HirKind::Look(_) => Hir::empty(),
        HirKind::Literal(literal) => Hir::literal(literal.0),
        HirKind::Class(Class::Unicode(class)) => {
            let choices = [&[('0', '9'), ('a', 'z')][..], &[('A', 'Z')], &[(' ', '~')]];
            let narrowed = choices.into_iter().map(|ranges| {
                let mut narrowed =
                    ClassUnicode::new(ranges.iter().map(|(a, z)| ClassUnicodeRange::new(*a, *z)));
                narrowed.intersect(&class);
                narrowed
            });
            let narrowed = narrowed.into_iter().find(|class| !class.ranges().is_empty());
            Hir::class(Class::Unicode(narrowed.unwrap_or(class)))
        }
        HirKind::Class(bytes) => Hir::class(bytes),
        HirKind::Repetition(repeated) => {
            let max = repeated.max.map(|max| max.min(repeated.min.saturating_add(24)));
            Hir::repetition(Repetition { max, sub: Box::new(typeable(*repeated.sub)), ..repeated })
        }
        HirKind::Capture(group) => typeable(*group.sub),
        HirKind::Concat(parts) => Hir::concat(parts.into_iter().map(typeable).collect()),
        HirKind::Alternation(parts) => Hir::alternation(parts.into_iter().map(typeable).collect()),
    }
}

pub fn number(name: &str, shape: &Shape, whole: bool, rng: &mut impl Rng) -> Value {
    let bounds = |keywords: [&'static str; 2]| {
        keywords.into_iter().flat_map(|keyword| shape.all(keyword)).filter_map(Value::as_f64)
    };
    let lowest = bounds(["minimum", "exclusiveMinimum"]).fold(-1e15, f64::max);
    let highest = bounds(["maximum", "exclusiveMaximum"]).fold(1e15, f64::min);
    let cues = words::split(name);
    let usual = cues.iter().rev().find_map(|cue| {
        NUMBERS.iter().find(|(words, ..)| words.split(' ').any(|word| word == cue))
    });
    let (from, to) = usual.map_or((2.0, 20.0), |(_, from, to)| (*from, *to));
    let (from, to) = match (from.max(lowest), to.min(highest)) {
        (from, to) if from < to => (from, to),
        _ if lowest >= to => (lowest, highest.min(lowest + 100.0)),
        _ => (lowest.max(highest.min(0.0) - 100.0 * f64::from(highest <= 0.0)), highest),
    };
    let step = shape.get("multipleOf").and_then(Value::as_f64).filter(|step| *step > 0.0);
    let step = step.unwrap_or(if whole || to - from > 2.0 { 1.0 } else { 0.05 });
    let (first, last) = ((from / step).ceil(), (to / step).floor());
    let steps = (first + rng.random::<f64>() * (last - first + 1.0)).floor();
    let value = if first > last { (from + to) / 2.0 } else { (steps * step * 1e6).round() / 1e6 };
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}
