//! English verbs in names and descriptions. Any other language simply has none that are known.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::base::text::words::{self, is_among};

const VERBS: &str = "accept activate add analyze answer append apply approve archive assign attach book \
    build calculate call cancel capture change check clear click clone close compare complete compute \
    convert copy count create delete deploy describe destroy disable dismiss display download drag echo edit \
    enable end erase evaluate execute export extend extract fetch fill find fork forward generate get handle \
    hold hover import insert install invite join leave link list load look make manage mark merge modify move \
    navigate open patch pay place post press preview provide publish purge push put query read record register \
    reject remove rename renew reply report request reserve reset resize resolve restore retrieve return run \
    save schedule search select send set share show start stop submit subscribe suggest switch take toggle \
    transfer translate trigger type unassign unlink update upload validate verify view wait write";

/// What a tool does to the things that it is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Reads,
    Writes,
    Deletes,
}

/// Only verbs that are seldom nouns, and that leave no doubt.
const EFFECTS: [(Effect, &str); 3] = [
    (Effect::Reads, "get list read fetch retrieve search find show describe"),
    (Effect::Writes, "create add insert update modify edit rename write upload send"),
    (Effect::Deletes, "delete remove destroy erase purge"),
];

pub fn is_verb(word: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| VERBS.split_whitespace().collect());
    ALL.contains(word)
}

/// "Returns" and "return" both give "return".
pub fn base(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    let forms = [Some(word.clone()), word.strip_suffix("ies").map(|stem| format!("{stem}y"))];
    let shortened = ["s", "es"].map(|ending| word.strip_suffix(ending).map(String::from));
    forms.into_iter().chain(shortened).flatten().find(|form| is_verb(form))
}

pub fn effect(word: &str) -> Option<Effect> {
    EFFECTS.iter().find(|(_, verbs)| is_among(word, verbs)).map(|(effect, _)| *effect)
}

/// Whether any word of a name is a verb that writes or deletes.
pub fn names_a_change(name: &str) -> bool {
    words::split(name).iter().any(|word| effect(word).is_some_and(|effect| effect != Effect::Reads))
}

/// The verb of a name and its effect, unless the name has verbs of several effects.
pub fn of_name(name: &[String]) -> Option<(&str, Effect)> {
    let mut verbs = name.iter().filter_map(|word| Some((word.as_str(), effect(word)?)));
    // In `set_search_scope`, the word with an effect is a noun.
    let leads = name.first().is_some_and(|word| !is_verb(word) || effect(word).is_some());
    let first = verbs.next().filter(|_| leads)?;
    verbs.all(|(_, effect)| effect == first.1).then_some(first)
}

/// Whether any form of a verb with this effect is among some stems.
pub fn is_mentioned(wanted: Effect, has_term: impl Fn(&str) -> bool) -> bool {
    let lists = EFFECTS.iter().filter(|(effect, _)| *effect == wanted);
    lists.flat_map(|(_, verbs)| verbs.split(' ')).any(|verb| has_term(&words::stem(verb)))
}
