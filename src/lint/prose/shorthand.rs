//! Abbreviations that only their authors can read.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::base::text::{Pattern, words};

/// What any programmer, and any model, reads without help.
const COMMON: &str = "ai aka am api app arg args arn ascii async auth avg aws bash bcc bmp bool cc cd cdn ci cidr cli cmd cms config cors cpu crm cron \
    crud css csv db dev dir dm dns doc docs docx dom dpi eg en env eof etc eu eur faq fps ftp gb gbp gcp gif git gmt gps gpu grpc gui guid gz hd hex hh hr html http https hz \
    iam iata iban id ide ie info int io ios ip isbn iso jpeg jpg js json jsonl jsx jwt kb kg km kpi lat llm lng lon max mb mcp md mfa mime min ml mm mr ms nan npm oauth ocr \
    odata ok org os param params pdf php pin pkg pm png pr px py qa qr ram regex repo rest rfc rgb rpc rss saml sdk seo sha sku sla sms smtp sql src ssh ssl sso std str \
    svg sync tcp tls tmp toml ts tsv tsx ttl txt tz udp ui uk uri url urn us usa usd utc utf uuid ux vat vm vpc vpn vs wav webp www xlsx xml yaml yml yy yyyy yyyymm dd ss zip \
    asc desc ltr rtl gt gte lt lte eq ne neq";

fn is_common(word: &str) -> bool {
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| COMMON.split_whitespace().collect());
    SET.contains(word) || word.strip_suffix('s').is_some_and(|one| SET.contains(one))
}

/// Whether a value of an `enum` is a few letters that spell nothing.
pub fn is_code(value: &str) -> bool {
    let word = value.to_ascii_lowercase();
    let is_word =
        words::is_english(&word) && (word.len() > 2 || words::is_among(&word, "no on up in to or"));
    value.len() <= 4
        && value.starts_with(|c: char| c.is_ascii_uppercase())
        && !value.contains(char::is_lowercase)
        && !is_word
        && !is_common(word.trim_end_matches(char::is_numeric))
}

/// The abbreviations of a text, when they are a third of its words or more.
/// `is_known` says which lower-case words the declaration explains elsewhere.
pub fn in_text(text: &str, is_known: impl Fn(&str) -> bool) -> Option<Vec<&str>> {
    // What is quoted, or follows "e.g." or "one of", is a value to send.
    let prose = text.split(['`', '"', '\'']).step_by(2).map(before_values);
    let tokens = prose
        .flat_map(str::split_whitespace)
        .filter(|token| !token.contains("://"))
        .flat_map(|token| token.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .filter(|token| token.len() > 1 && token.starts_with(char::is_alphabetic));
    let (mut all, mut cryptic) = (0, Vec::new());
    for token in tokens.filter(|token| !words::is_stop_word(token)) {
        all += 1;
        let is_cryptic = |part: &str| {
            let word = part.trim_end_matches(char::is_numeric).to_ascii_lowercase();
            is_abbreviation(part, &word) && !is_common(&word) && !is_known(&word)
        };
        cryptic.extend(Some(token).filter(|token| token.split('_').any(is_cryptic)));
    }
    // One abbreviation among words can be made out from them.
    let is_dense = 3 * cryptic.len() >= all && (cryptic.len() > 1 || (1..=2).contains(&all));
    (is_dense && super::is_english(text)).then_some(cryptic)
}

fn before_values(text: &str) -> &str {
    static PROSE: Pattern = Pattern::new(
        r"^(?s:(.*?))(?:\be\.g | \b(?:one\sof|such\sas) | \b(?:values|formats?|options|examples?)\s*: | \w+\s=\s[a-z] | \(\w+,)",
    );
    PROSE.groups(text).next().unwrap_or(text)
}

fn is_abbreviation(written: &str, word: &str) -> bool {
    if !(2..=6).contains(&word.len()) || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return false;
    }
    let vowels = word.matches(['a', 'e', 'i', 'o', 'u', 'y']).count();
    match written.contains(char::is_lowercase) {
        // The dictionary has nearly every pair of letters that can be said.
        false => !words::is_stop_word(word) && (word.len() == 2 || !words::is_english(word)),
        true => vowels <= 1 && !words::is_english(word),
    }
}
