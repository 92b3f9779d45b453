//! What a usage line says: the words that call the command, its operands, and which flags it needs.

use itertools::Itertools;

use super::layout::{Entry, Section};
use super::{Flag, is_command_name};
use crate::base::text::words;

const MOST_NESTING: usize = 8;

#[derive(Clone)]
pub struct Operand {
    /// In lower case, with no brackets.
    pub name: String,
    /// As the usage writes it.
    pub placeholder: String,
    pub description: String,
    pub is_required: bool,
    pub repeats: bool,
}

/// Split at the spaces that stand outside brackets.
pub(super) fn elements(line: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let parts = line.split(|character| {
        match character {
            '[' | '<' | '(' | '{' => depth += 1,
            ']' | '>' | ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ' ' && depth == 0
    });
    parts.filter(|part| !part.is_empty()).collect()
}

/// The program, without its folder, and the commands that all forms share.
pub(super) fn path(usage: &[String]) -> Vec<String> {
    let of_form = |form: &String| {
        let all = elements(form);
        let Some((program, rest)) = all.split_first() else { return Vec::new() };
        let program = program.rsplit(['/', '\\']).next().unwrap_or(program);
        let program = program.trim_end_matches("[EXE]").trim_end_matches(".exe");
        let commands =
            Vec::from_iter(rest.iter().copied().take_while(|word| {
                is_command_name(word) && !words::is_among(word, "command options")
            }));
        [program].into_iter().chain(commands).map(String::from).collect()
    };
    let common = |first: Vec<String>, next: Vec<String>| {
        first.into_iter().zip(next).take_while(|(a, b)| a == b).map(|(word, _)| word).collect()
    };
    usage.iter().map(of_form).reduce(common).unwrap_or_default()
}

/// Those in brackets, such as `[-v | --version]` and `[-C <path>]`.
pub(super) fn flags(usage: &[String]) -> Vec<Flag> {
    let groups = usage
        .iter()
        .flat_map(|form| elements(form))
        .filter_map(|element| element.strip_prefix('[')?.strip_suffix(']'));
    let of_group = |group: &str| {
        let mut merged = Vec::<Flag>::new();
        for flag in group.split(" | ").filter_map(|one| Flag::spelled(one, true)) {
            match merged.last_mut() {
                Some(short) if short.name().len() == 2 && flag.name().starts_with("--") => {
                    short.names.extend(flag.names)
                }
                _ => merged.push(flag),
            }
        }
        merged
    };
    groups.take(200).flat_map(of_group).collect()
}

/// Of all forms. Only what the one form of a usage leaves out of brackets is required.
pub(super) fn operands(
    usage: &[String],
    path_length: usize,
    flags: &mut [Flag],
    listed: &[&Entry],
) -> Vec<Operand> {
    let mut forms = Vec::from_iter(
        usage.iter().take(20).map(|form| of_form(form, path_length, flags, usage.len() == 1)),
    );
    merge_actions(&mut forms);
    let is_everywhere = |name: &str| {
        forms.iter().all(|form| form.iter().any(|it| it.name == name && it.is_required))
    };
    let repeats = |name: &str| forms.iter().flatten().any(|it| it.name == name && it.repeats);
    let in_usage = forms.iter().flatten().map(|it| Operand {
        is_required: is_everywhere(&it.name),
        repeats: repeats(&it.name),
        ..it.clone()
    });
    // CLI11 lists an operand with its type after it.
    let of_entry = |entry: &Entry| {
        let is_in_usage = |first: &Operand| forms.iter().flatten().any(|it| it.name == first.name);
        let first = elements(&entry.term).first().and_then(|first| operand(first));
        first.filter(is_in_usage).or_else(|| operand(&entry.term))
    };
    let listed = Vec::from_iter(listed.iter().filter_map(|entry| Some((of_entry(entry)?, entry))));
    let only_listed = listed
        .iter()
        .filter(|(_, entry)| entry.section == Section::Operands)
        .map(|(it, _)| Operand { is_required: false, ..it.clone() });
    let describe = |mut it: Operand| {
        let entry = listed.iter().find(|(listed, _)| listed.name == it.name);
        it.description = entry.map(|(_, entry)| entry.description.clone()).unwrap_or_default();
        it
    };
    in_usage.chain(only_listed).take(200).unique_by(|it| it.name.clone()).map(describe).collect()
}

/// Bare words that start different forms, as in `cache list` and `cache purge`, are the values of one operand.
fn merge_actions(forms: &mut [Vec<Operand>]) {
    let firsts = forms.iter_mut().filter_map(|form| form.first_mut());
    let starts = Vec::from_iter(firsts.filter(|first| is_command_name(&first.placeholder)));
    let actions = starts.iter().map(|first| &first.placeholder).unique().join(",");
    for first in starts.into_iter().filter(|_| actions.contains(',')) {
        (first.name, first.placeholder, first.repeats) =
            ("action".into(), format!("{{{actions}}}"), false);
    }
}

fn of_form(form: &str, path_length: usize, flags: &mut [Flag], is_alone: bool) -> Vec<Operand> {
    let outer = elements(form).into_iter().skip(path_length);
    let (mut found, mut rest) =
        (Vec::<Operand>::new(), outer.flat_map(|element| unnested(element, 0)).take(200));
    let mut follows_operand = false;
    while let Some(element) = rest.next() {
        let spelling = element.split('=').next().unwrap_or_default();
        if let Some(flag) =
            flags.iter_mut().find(|flag| flag.names.iter().any(|name| name == spelling))
        {
            flag.is_required |= is_alone;
            if flag.placeholder.is_some() && !element.contains('=') {
                rest.next();
            }
        } else if let Some(last) = found.last_mut().filter(|_| element == "..." && follows_operand)
        {
            last.repeats = true;
        } else if let Some(next) = operand(&element) {
            match found.iter_mut().find(|earlier| earlier.name == next.name) {
                Some(earlier) => earlier.repeats = true,
                None => found.push(next),
            }
            follows_operand = true;
            continue;
        }
        follows_operand = false;
    }
    found
}

/// `[INPUT [OUTPUT]]` is `[INPUT] [OUTPUT]`. Plain words in one bracket are one name.
fn unnested(element: &str, depth: usize) -> Vec<String> {
    let group = element.trim_end_matches('.');
    let inner = group.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or_default();
    let parts = elements(inner.trim_start_matches("-- "));
    let is_nested = depth < MOST_NESTING
        && !parts.contains(&"|")
        && parts.first().is_some_and(|first| !first.starts_with('-'))
        && parts.iter().skip(1).any(|part| part.starts_with(['[', '<']));
    if !is_nested {
        return vec![element.into()];
    }
    let optional = |part: &str| match part.starts_with('[') || part == "..." {
        true => part.to_owned(),
        false => format!("[{part}]"),
    };
    let repetition = (group != element).then(|| "...".into());
    let inner = parts.into_iter().flat_map(|part| unnested(&optional(part), depth + 1));
    inner.chain(repetition).collect()
}

fn operand(element: &str) -> Option<Operand> {
    let inner = element.trim_start_matches("[-- ").trim_start_matches(['[', '(', '<']);
    if inner.starts_with(['-', '+']) {
        return None;
    }
    let label =
        inner.split([']', '>', '[', '<', '|', '.', '(', ')', '@']).next().unwrap_or_default();
    let is_choice = inner.starts_with('{') && inner.contains([',', '|']);
    let name = if is_choice { "choice".into() } else { words::split(label).join("_") };
    let is_no_operand = name
        .split('_')
        .any(|word| words::is_among(word, "option options flag flags opts switches"));
    let operand = Operand {
        name,
        placeholder: element.into(),
        description: String::new(),
        is_required: !element.starts_with('['),
        repeats: element.contains("...") || element.contains("(s)"),
    };
    Some(operand).filter(|it| !it.name.is_empty() && !is_no_operand)
}
