//! Phrases that stand where a fact should.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::base::text::{Pattern, words};
use crate::surface::wording;

/// They put off saying which, when or how, or promise a benefit in place of an effect.
static EVASION: Pattern = Pattern::new(
    r"\b( (?:appropriate|suitabl|effective|efficient|smooth|seamless|consistent|accurate|reliabl|convenient|adequate|timely)\w*
        | proper(?:ly)? | desired | preferred | of\s(?:your\s)?choice | would\slike | any(?:thing)?\s(?:else|other) | work\swith | relevant | applicable | pertinent | accordingly | various | variety | certain | usual | routine | customary | established
        | (?:as|when|whenever|where|if)\s(?:it\sis\s)?(?:needed|required|necessary|desired|expected|intended|agreed|normal)
        | in\s(?:question|line\swith|accordance|connection\swith|keeping\swith|mind|scope) | of\sinterest | interested\sin | at\shand | as\spart\sof | up\sto\sdate | day.to.day | everyday
        | (?:associated|connected)\swith\s(?:this|the)\s(?:request|operation|action|call) | concern(?:s|ed) | involved | pertain\w* | relates\sto | (?:that|best)\sappl(?:y|ies) | (?:should\sapply|applies)\sto
        | (?:should|will|to)\sbe\s(?:used|applied|processed|handled|considered|affected|taken\sinto)
        | (?:details|information|parameters|inputs?|values?|data)\s(?:provided|supplied|given) | (?:provided|supplied|necessary|further|additional|extra|supporting)\s(?:details|information|context|inputs?)
        | help(?:s|ful|ing)? | useful | supports? | facilitat\w+ | streamlin\w+ | enabl(?:es|ing) | empower\w* | leverag\w+ | ensur\w+ | make\ssure | reflect\w* | align\w*
        | handl(?:es|ed|ing) | takes?\scare | deals?\swith | manag(?:e|es|ed|ing|ement)
        | standard | normal | overall | broader | ongoing | operational | workflows? | procedures? | situations? | circumstances | scenarios? | needs | purposes | matters | aspects? | capabilit\w+ | functionality )\b",
);

/// A figure, a name in code, an example, a list or a limit.
static FACT: Pattern = Pattern::new(
    r#"[\d`"(:;] | [a-z]_[a-z] | (?:^|\s)'\w | ,[^,.]{1,30},
    | \b(?:e\.g|such\sas|for\s(?:example|instance)|instead|only|never|cannot|nothing|unless|without|must|defaults?|(?:does|do|is|are|will)\snot)\b"#,
);

pub struct Reading<'a> {
    pub evasions: Vec<&'a str>,
    /// How many of its words could be said of anything, besides the evasions.
    pub neutral: usize,
    /// How many are neither that nor known from the names.
    pub telling: usize,
}

/// `None` for a text that states a fact. `known` holds the stems that a reader has from the names.
pub fn read<'a>(text: &'a str, known: impl FnOnce() -> Vec<String>) -> Option<Reading<'a>> {
    static NEUTRAL: LazyLock<HashSet<String>> =
        LazyLock::new(|| include_str!("neutral.txt").split_whitespace().map(words::stem).collect());
    if !text.is_ascii() || FACT.is_in(text) {
        return None;
    }
    let (mut evasions, known) = (Vec::from_iter(EVASION.groups(text)), known());
    // To a tool that runs workflows, a workflow is a thing.
    evasions.retain(|phrase| !known.contains(&words::stem(&phrase.to_ascii_lowercase())));
    let evasive = Vec::from_iter(evasions.iter().flat_map(|phrase| words::terms(phrase)));
    let mut terms = HashSet::from_iter(words::terms(text));
    terms.retain(|term| !evasive.contains(term) && !known.contains(term));
    let neutral =
        terms.iter().filter(|term| NEUTRAL.contains(*term) || wording::is_generic(term)).count();
    Some(Reading { evasions, neutral, telling: terms.len() - neutral })
}
