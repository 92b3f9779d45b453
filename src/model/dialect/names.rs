//! Legal, distinct and stable stand-ins for names that a provider refuses.

use std::collections::{HashMap, HashSet};

use crate::base::digest;

const HASH_LENGTH: usize = 8;

#[derive(Clone, Copy)]
pub struct NameRule {
    pub longest: usize,
    /// What is allowed besides ASCII letters and digits.
    pub punctuation: &'static str,
    /// An underscore counts as a letter.
    pub starts_with_letter: bool,
}

pub struct Alias {
    pub name: String,
    /// Whether shortening took away all that told this name from another.
    hides_difference: bool,
}

impl NameRule {
    fn allows(&self, character: char) -> bool {
        character.is_ascii_alphanumeric() || self.punctuation.contains(character)
    }

    fn starts_well(&self, name: &str) -> bool {
        name.starts_with(|c: char| !self.starts_with_letter || c.is_ascii_alphabetic() || c == '_')
    }

    fn is_legal(&self, name: &str) -> bool {
        name.len() <= self.longest && self.starts_well(name) && name.chars().all(|c| self.allows(c))
    }

    fn respelled(&self, name: &str) -> String {
        let legal: String = name.chars().map(|c| if self.allows(c) { c } else { '_' }).collect();
        if self.starts_well(&legal) { legal } else { format!("_{legal}") }
    }

    /// An alias for each name that is not legal. One that would be too long, or would clash, ends
    /// in a hash of the declared name, so it does not depend on the order of the names.
    pub fn aliases<'a>(&self, names: impl Iterator<Item = &'a str>) -> HashMap<&'a str, Alias> {
        let names: HashSet<_> = names.collect();
        if names.iter().all(|name| self.is_legal(name)) {
            return HashMap::new();
        }
        let visible = |name: &str| {
            let legal = self.respelled(name);
            if legal.len() > self.longest { self.shortened(&legal) } else { legal }
        };
        let mut holders = HashMap::<_, usize>::new();
        for name in &names {
            *holders.entry(visible(name)).or_default() += 1;
        }
        let alias = |name: &'a str| {
            let legal = self.respelled(name);
            let (is_long, clashes) = (legal.len() > self.longest, holders[&visible(name)] > 1);
            let hashed =
                || format!("{}_{}", self.shortened(&legal), &digest::of_bytes(name)[..HASH_LENGTH]);
            let alias = Alias {
                name: if is_long || clashes { hashed() } else { legal.clone() },
                hides_difference: is_long && clashes,
            };
            (!self.is_legal(name)).then_some((name, alias))
        };
        names.into_iter().filter_map(alias).collect()
    }

    /// Keeps both ends, since one usually names the product and the other the action.
    fn shortened(&self, legal: &str) -> String {
        let room = self.longest - HASH_LENGTH - 1;
        if legal.len() <= room {
            return legal.into();
        }
        let head = room / 2;
        format!("{}_{}", &legal[..head], &legal[legal.len() - (room - head - 1)..])
    }
}

impl std::fmt::Display for Alias {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "sent as `{}`", self.name)?;
        if self.hides_difference {
            f.write_str("; shortening hid the part that tells it from another name")?;
        }
        Ok(())
    }
}
