//! One flag, from its entry.

use super::layout::Entry;
use crate::base::text::Pattern;

#[derive(Clone, Default)]
pub struct Flag {
    /// Each spelling, with its dashes.
    pub names: Vec<String>,
    /// What stands for its value. `None` for a switch.
    pub placeholder: Option<String>,
    pub description: String,
    pub repeats: bool,
    pub is_required: bool,
}

impl Flag {
    pub(super) fn of(entry: &Entry) -> Option<Self> {
        let mut flag = Self::spelled(&entry.term, !entry.description.is_empty())?;
        flag.description = format!("{} {}", flag.description, entry.description).trim().into();
        flag.is_required = ["[required]", "(required)"]
            .iter()
            .any(|mark| flag.description.to_lowercase().contains(mark));
        Some(flag)
    }

    /// Words that follow the spellings start the description, unless that stands apart.
    pub(super) fn spelled(term: &str, is_described_apart: bool) -> Option<Self> {
        let (mut flag, parts) = (Self::default(), super::usage::elements(term));
        let mut rest = &parts[..];
        while let [part, after @ ..] = rest {
            flag.repeats |= part.contains("...") && !part.contains("=...");
            let part = part.trim_end_matches([',', '.']);
            let ends_spelling = after.first().is_none_or(|next| next.starts_with('-'));
            let is_marked = part.starts_with(['<', '[', '{', '='])
                || (part.contains(char::is_uppercase)
                    && !part.contains(char::is_lowercase)
                    && (ends_spelling || part.len() > 1));
            match part {
                "" | "/" | "|" => {}
                _ if part.starts_with('-') => {
                    for (index, it) in part.replace("|-", ",-").split(",-").enumerate() {
                        flag.add_spelling(&format!("{}{it}", "-".repeat(index.min(1))))?;
                    }
                }
                _ if flag.names.is_empty() => return None,
                _ if is_marked || (parts.len() <= 4 && (ends_spelling || is_described_apart)) => {
                    flag.placeholder.get_or_insert(part.into());
                }
                _ => break,
            }
            rest = after;
        }
        flag.description = rest.join(" ");
        Some(flag).filter(|flag| !flag.names.is_empty())
    }

    fn add_spelling(&mut self, spelling: &str) -> Option<()> {
        let spelling = spelling.replace("[no-]", "");
        let (name, value) =
            spelling.split_at(spelling.find(['=', '[', '<']).unwrap_or(spelling.len()));
        let letters = name.trim_start_matches('-');
        if name.len() - letters.len() > 2
            || !letters.starts_with(|c: char| c.is_alphanumeric() || "?#.:".contains(c))
        {
            return (!self.names.is_empty()).then_some(());
        }
        self.names.push(name.into());
        let value = value
            .strip_prefix("[=")
            .and_then(|it| it.strip_suffix(']'))
            .unwrap_or(value.trim_start_matches('='));
        match value.trim_end_matches(':') {
            // kubectl shows the default in place of a placeholder.
            "true" | "false" => {}
            "" if !spelling.ends_with('=') => {}
            value => self.placeholder = Some(value.into()),
        }
        Some(())
    }

    /// The first long spelling, or else the first.
    pub fn name(&self) -> &str {
        self.names.iter().find(|name| name.starts_with("--")).map_or(self.first_word(), |it| it)
    }

    /// The first spelling of more than one letter, or else the first.
    pub(super) fn first_word(&self) -> &str {
        self.names.iter().find(|name| name.len() > 2).unwrap_or(&self.names[0])
    }

    pub fn is_any_of(&self, names: &[String]) -> bool {
        self.names.iter().any(|name| names.contains(name))
    }

    pub fn mentions(&self, word: &str) -> bool {
        let text =
            format!("{} {}", self.placeholder.as_deref().unwrap_or_default(), self.description);
        text.split(|c: char| !c.is_alphanumeric()).any(|it| it.eq_ignore_ascii_case(word))
    }
}

/// The values that a flag or an operand is limited to.
pub fn choices(placeholder: &str, description: &str) -> Vec<String> {
    static INLINE: Pattern = Pattern::new(r"\[possible\svalues:\s([^\]]+)\]");
    static LISTED: Pattern = Pattern::new(r"^([\w+-]+)(?::|\s\[|$)");
    let inner = placeholder
        .trim_end_matches(['.', ':'])
        .trim_matches(['[', ']', '<', '>', '(', ')', '{', '}']);
    let is_set = placeholder.trim_start_matches('[').starts_with('{') && inner.contains(',');
    let separator = if is_set { ',' } else { '|' };
    // `<file|url>` names two kinds of value, not two values.
    let is_literal = inner.contains(separator)
        && !placeholder.contains('<')
        && inner.contains(char::is_lowercase)
        && !inner.contains([' ', '[', ']', '(', ')', '=']);
    let values: Vec<_> =
        match (INLINE.groups(description).next(), description.split_once("Possible values:")) {
            (Some(list), _) => list.split(',').collect(),
            (_, Some((_, list))) => {
                list.split(" - ").flat_map(|item| LISTED.groups(item)).collect()
            }
            _ if is_literal => inner.split(separator).collect(),
            _ => Vec::new(),
        };
    values.into_iter().map(|value| value.trim().into()).collect()
}

pub fn default_in(description: &str) -> Option<&str> {
    static DEFAULT: Pattern = Pattern::new(r#"[\[(]default:?\s"?([^\s\])";]+)"?[\]);]"#);
    DEFAULT.groups(description).next()
}
