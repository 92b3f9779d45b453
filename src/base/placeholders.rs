//! `${NAME}`, `${env:NAME}`, `${input:NAME}` and `${NAME:-default}`.

use std::sync::LazyLock;

use regex::Regex;

use super::{Error, Result};

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{(?:env:|input:)?([\w.-]+)(?::-([^}]*))?\}").expect("the pattern is fixed")
});

/// The variables that a text would read.
pub fn names_in(template: &str) -> impl Iterator<Item = &str> {
    PLACEHOLDER.captures_iter(template).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// An empty variable counts as one that is not set.
pub fn expand(template: &str, mut value_of: impl FnMut(&str) -> Option<String>) -> Result<String> {
    let (mut expanded, mut done) = (String::new(), 0);
    for found in PLACEHOLDER.captures_iter(template) {
        let (name, place) = (&found[1], found.get_match().range());
        let unset = || {
            Error::input(format!("the variable {name} is not set"))
                .fix(format!("set it, or give --env {name}=VALUE or --env-file"))
        };
        let value = value_of(name).filter(|value| !value.is_empty());
        let value = value.or_else(|| Some(found.get(2)?.as_str().into())).ok_or_else(unset)?;
        expanded += &(template[done..place.start].to_owned() + &value);
        done = place.end;
    }
    Ok(expanded + &template[done..])
}
