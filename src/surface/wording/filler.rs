//! Words that would fit any tool.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::base::text::{Pattern, words};

const GENERIC: &str = "able accept accomplish according accordingly accurate achieve action advanced \
    also amazing api applicable appropriate argument assist based best call capability carry case \
    certain common comprehensive convenient correct correctly corresponding data deliver describe \
    description designed desired detail different e easily easy effective efficient enable endpoint \
    ensure essential etc example excellent execute expected feature flexible function functionality g \
    general generic given goal great handle helper helpful ideal important information info input \
    intended invoke job kind manner many method necessary needed offer operation outcome out output \
    param parameter perform powerful process proper properly provide purpose quickly range related \
    relevant reliable reliably request required respond response result return robust scenario \
    seamless simple simply situation something specific specified standard stuff successful suitable \
    supply support take task thing tool typical use useful usual utility value variety various \
    versatile way well whenever wide work";

/// Whether a stem says nothing about what a tool does.
pub fn is_generic(term: &str) -> bool {
    static STEMS: LazyLock<HashSet<String>> =
        LazyLock::new(|| GENERIC.split_whitespace().map(words::stem).collect());
    STEMS.contains(term)
}

/// Whether the text stands in for one that was never written. A to-do product may say "todo".
pub fn is_placeholder(text: &str) -> bool {
    static PLACEHOLDER: Pattern = Pattern::new(
        r"^\W*(?: (?:todo|tbd|tba|fixme|wip|xxx+|n/a|none|null|undefined|string|placeholder|desc|description)[[:punct:]\s]*$
            | (?:todo|fixme|tbd)\s*: | lorem\sipsum | no\sdescription\b
            | (?:add|insert|write|enter|your)\s(?:an?\s)?(?:tool\s)?description\shere | description\s(?:goes\s)?here )",
    );
    text.is_ascii() && PLACEHOLDER.is_in(text)
}
