//! P7: its caller decides how much it says, and for how long it runs.

use super::*;

const LISTING: &str = "list ls search query find";

pub const PROBES: &[Probe] = &[
    by_help("p7-quiet", &[("p7-must-quiet", "Takes --quiet")], |seen| {
        switch(seen, "--quiet", "-q", ["quiet", "suppress"])
    }),
    by_help("p7-verbose", &[("p7-should-verbose", "Takes --verbose")], |seen| {
        switch(seen, "--verbose", "-v", ["verbose", "verbosity"])
    }),
    by_help("p7-limit", &[("p7-should-limit", "Listings take a limit")], |seen| {
        let [_, without] = seen.commands_with(LISTING, "is named as listing", |help| {
            help.flag("--limit --max --max-results --max-count --top --last").is_some()
        })?;
        none_of(without, Status::Warn, "no --limit in the help of")
    }),
    by_help(
        "p7-cursor-pagination",
        &[("p7-may-cursor-pagination", "Listings can be paged")],
        |seen| {
            let flags = "--cursor --after --before --page --offset";
            some_take(seen, LISTING, "is named as listing", flags)
        },
    ),
    by_help(
        "p7-timeout-behavioral",
        &[("p7-should-timeout", "Long runs take a time limit")],
        |seen| {
            let commands = "daemon follow monitor run serve start stream tail watch";
            some_take(seen, commands, "is named as running long", "--timeout --deadline --max-time")
        },
    ),
    by_help(
        "p7-auto-verbosity",
        &[("p7-may-auto-verbosity", "Says less when it is not at a terminal")],
        |seen| {
            static TERMINAL: Pattern = Pattern::new(
                r"\b(?:is|not|if|when|to|on)\s(?:an?\s)?(?:tty|terminal)\b | non-tty | isatty | \bpiped?\b | redirected",
            );
            seen.says(&TERMINAL, "the help says nothing of terminals and pipes")
        },
    ),
];

/// A letter counts only when its description says what it means.
fn switch(seen: &Observation, long: &str, letter: &str, meanings: [&str; 2]) -> Judged {
    let flag = seen.help()?.flag(letter);
    let has_letter = flag.is_some_and(|flag| meanings.iter().any(|word| flag.mentions(word)));
    if has_letter { Ok(vec![Finding::PASS]) } else { seen.has_flag(long) }
}

fn some_take(seen: &Observation, commands: &str, kind: &str, flags: &str) -> Judged {
    let [with, without] = seen.commands_with(commands, kind, |help| help.flag(flags).is_some())?;
    let fault = format!("no {} in the help of {}", flags.replace(' ', " or "), text::list(without));
    warn_unless(!with.is_empty(), fault)
}
