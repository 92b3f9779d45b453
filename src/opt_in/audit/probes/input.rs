//! P1: it runs with nobody there.

use super::*;
use crate::transport::process::Ending;

pub const PROBES: &[Probe] = &[
    by_help(
        "p1-non-interactive",
        &[("p1-must-no-interactive", "Ends without waiting for a person")],
        ends_unattended,
    ),
    by_help(
        "p1-env-hints",
        &[("p1-must-env-var", "Names environment variables for its settings")],
        names_variables,
    ),
    by_help(
        "p1-secret-non-leaky-path",
        &[("p1-must-secret-non-leaky-path", "Takes secrets from a file or standard input")],
        keeps_secrets,
    ),
    by_help(
        "p1-defaults-in-help",
        &[("p1-should-defaults-in-help", "States its defaults")],
        states_defaults,
    ),
    by_help(
        "p1-rich-tui",
        &[("p1-may-rich-tui", "Offers more to a person at a terminal")],
        offers_more,
    ),
];

/// It is never run bare, since that is how many programs do their work.
fn ends_unattended(seen: &Observation) -> Judged {
    static PROMPT: Pattern = Pattern::new(
        r"(?:[\[(]y(?:es)?/no?[\])]|password[^\n]*:|press\s(?:enter|any\skey)[^\n]*)[\s:?]*$",
    );
    let runs = [
        ("--help", &seen.help_run),
        ("--version", &seen.version),
        ("an unknown flag", &seen.unknown_flag),
    ];
    let waits = runs.into_iter().filter(|(_, run)| {
        run.ending == Ending::TimedOut
            || [&run.stdout, &run.stderr].iter().any(|text| PROMPT.is_in(text))
    });
    let fault = "with its input closed, it prompted or did not end, given";
    none_of(waits.map(|(given, _)| given), Status::Warn, fault)
}

fn names_variables(seen: &Observation) -> Judged {
    static SAID: Pattern =
        Pattern::new(r"\[env(?:\svar)?: | environment\svariable | (?m:^\s*environment\b)");
    let help = seen.help()?;
    applies(!help.flags.is_empty(), "the help lists no flag")?;
    let is_capitals =
        |name: &str| name.len() > 2 && name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    let is_variable = |word: &str| {
        let expanded =
            word.split_once('$').map(|(_, name)| name.trim_matches(|c: char| !c.is_alphanumeric()));
        let assigned = word.split_once('=').map(|(name, _)| name).filter(|name| name.contains('_'));
        expanded.or(assigned).is_some_and(is_capitals)
    };
    warn_unless(
        SAID.is_in(&help.text) || help.text.split_whitespace().any(is_variable),
        "the help names no environment variable",
    )
}

fn keeps_secrets(seen: &Observation) -> Judged {
    static SECRET: Pattern = Pattern::new(
        r"(?:token|password|passwd|passphrase|secret|api-?key|private-key|credentials?)$",
    );
    let help = seen.help()?;
    let has_other_way = |flag: &Flag| {
        let companions =
            ["file", "stdin", "fd"].map(|way| format!("{}-{way}", flag.name())).join(" ");
        help.flag(&companions).is_some()
            || ["stdin", "file", "path"].iter().any(|word| flag.mentions(word))
    };
    let exposed = help.flags.iter().filter(|flag| {
        flag.placeholder.is_some() && SECRET.is_in(flag.name()) && !has_other_way(flag)
    });
    let fault = "a secret can be given only where other processes see it";
    none_of(exposed.map(|flag| flag.name()), Status::Fail, fault)
}

fn states_defaults(seen: &Observation) -> Judged {
    static DEFAULT: Pattern = Pattern::new(r"\bdefault: | \(default\s[^)] | \bdefaults\sto\b");
    seen.says(&DEFAULT, "the help states no default value")
}

fn offers_more(seen: &Observation) -> Judged {
    static RICH: Pattern =
        Pattern::new(r"interactive | spinner | progress[\s-]bar | \btui\b | curses");
    seen.says(&RICH, "the help mentions no progress bar, menu or interactive mode")
}
