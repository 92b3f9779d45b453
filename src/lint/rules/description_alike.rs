use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::prelude::*;
use crate::surface::wording;

pub static RULE: Rule = Rule {
    id: "description-alike",
    harm: Harm::Choice(HINDERS),
    finds: "two descriptions that share 80% of their words, and do not open with what their names \
        differ in",
    why: "The one difference that matters is lost among the words that are the same.",
    fix: "Open each description with what sets the tool apart, and say when to take the other.",
    example: Some([
        r#"{"name": "lookup", "description": "Searches the catalogue by title, author or subject."}, {"name": "browse", "description": "Searches the whole catalogue by title, author or subject."}"#,
        r#"{"name": "lookup", "description": "Searches the catalogue by title, author or subject."}, {"name": "browse", "description": "Lists one shelf in order."}"#,
    ]),
    yields_to: &["description-shared", "description-filler"],
    check: Check::Whole(check),
    ..Rule::USUAL
};

const LIKENESS: f64 = 0.8;
/// How many earlier tools are looked at for each rare word, which keeps the work linear.
const MOST_CANDIDATES: usize = 16;

/// What is compared of a tool, worked out once.
struct Profile<'a> {
    /// Each term's rank among all, rarest first, in order.
    terms: Vec<usize>,
    purpose: &'a str,
    purpose_stems: Vec<String>,
    /// Each word of the name, with its stem.
    name: Vec<(String, String)>,
}

/// Two sets that are this alike share one of their rarest words, so only those are indexed.
fn check(_: &Surface, entries: &[Entry]) -> Vec<Finding> {
    let holders =
        wording::count_holders(entries.iter().map(|tool| tool.wording.terms.iter().collect()));
    let by_rarity = holders.into_iter().sorted_unstable_by_key(|(term, holders)| (*holders, *term));
    let ranks: HashMap<_, _> = by_rarity.map(|(term, _)| term).zip(0..).collect();
    let profiles: Vec<_> = entries.par_iter().map(|tool| Profile::of(tool, &ranks)).collect();
    let mut index = vec![Vec::new(); ranks.len()];
    for (position, profile) in profiles.iter().enumerate() {
        profile.rarest().for_each(|term| index[term].push(position));
    }
    let finding = |(position, tool): (usize, &Profile)| {
        let candidates = tool.rarest().flat_map(|term| index[term].iter().take(MOST_CANDIDATES));
        let mut earlier = candidates.filter(|other| **other < position);
        let twin = &entries[*earlier.find(|other| tool.is_like(&profiles[**other]))?];
        let evidence =
            format!("the description is nearly that of `{}`", text::clip(twin.name(), 80));
        Some(Finding::in_tool(position, "/description", evidence))
    };
    profiles.par_iter().enumerate().filter_map(finding).collect()
}

impl<'a> Profile<'a> {
    fn of(tool: &'a Entry, ranks: &HashMap<&String, usize>) -> Self {
        let purpose = tool.wording.purpose.as_deref().unwrap_or_default();
        let with_stem = |word: String| (word.clone(), words::stem(&word));
        Self {
            terms: tool.wording.terms.iter().map(|term| ranks[term]).sorted_unstable().collect(),
            purpose,
            purpose_stems: words::split(purpose).iter().map(|word| words::stem(word)).collect(),
            name: words::split(tool.label()).into_iter().map(with_stem).collect(),
        }
    }

    fn rarest(&self) -> impl Iterator<Item = usize> {
        let enough = ((1.0 - LIKENESS) * self.terms.len() as f64).ceil() as usize + 1;
        self.terms.iter().copied().take(enough)
    }

    fn is_like(&self, other: &Self) -> bool {
        // Both are sorted, the rarest first, so most pairs show early that they differ too much.
        let all = self.terms.len() + other.terms.len();
        let most_unshared = ((1.0 - LIKENESS) / (1.0 + LIKENESS) * all as f64) as usize + 1;
        let (mut at, mut other_at, mut shared) = (0, 0, 0);
        while let (Some(own), Some(theirs)) = (self.terms.get(at), other.terms.get(other_at)) {
            shared += usize::from(own == theirs);
            at += usize::from(own <= theirs);
            other_at += usize::from(theirs <= own);
            if at + other_at - 2 * shared > most_unshared {
                return false;
            }
        }
        let is_close = shared as f64 >= LIKENESS * (all - shared) as f64;
        is_close && shared > 3 && !self.opens_with_the_difference(other)
    }

    /// A plural or a preposition may be all that two names differ in.
    fn opens_with_the_difference(&self, other: &Self) -> bool {
        let is_said = |(_, stem): &(_, String)| {
            self.purpose_stems.contains(stem) || other.purpose_stems.contains(stem)
        };
        let says_own_word = |(own, theirs): (&Self, &Self)| {
            own.name.iter().any(|word| !theirs.name.contains(word) && is_said(word))
        };
        // Prose in another language has its own words for those of the names.
        let is_foreign = !self.purpose.is_ascii() || !other.purpose.is_ascii();
        self.purpose != other.purpose
            && (is_foreign || [(self, other), (other, self)].into_iter().any(says_own_word))
    }
}
