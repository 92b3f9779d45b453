//! P6: it fits into a pipeline, and its names are the usual ones.

use super::*;
use crate::transport::process::Ending;

const SIGPIPE: i32 = 13;
/// The share of subcommands that should have a usual name.
const USUAL_SHARE: f64 = 0.7;
const USUAL_NAMES: &str = "add apply audit auth build check clean completion completions config create delete deploy describe diff doctor \
    edit exec explain export fetch find get help history import info init inspect install list login logout logs ls new publish pull \
    push remove restart rm run schema search serve set show start status stop sync test uninstall update upgrade version view watch";
const VERBS: &str = "add build create delete edit export fetch get import init install list ls new pull push remove rm run search set show start status stop update";

pub const PROBES: &[Probe] = &[
    by_running(
        "p6-sigpipe",
        &[("p6-must-sigpipe", "Ends quietly when its reader has gone")],
        survives_closed_pipe,
    ),
    by_running(
        "p6-no-color-behavioral",
        &[("p6-must-no-color", "Writes no colour under NO_COLOR")],
        |seen| {
            seen.help()?;
            let runs = [&seen.help_run, &seen.version, &seen.unknown_flag];
            let fault = "it wrote escape sequences into a pipe, with NO_COLOR=1 and TERM=dumb";
            fail_unless(runs.iter().all(|run| !run.output().contains("\x1b[")), fault)
        },
    ),
    by_help(
        "p6-no-pager-behavioral",
        &[("p6-must-no-pager", "Its pager can be switched off")],
        escapes_pager,
    ),
    by_help(
        "p6-stdin-input",
        &[("p6-should-stdin-input", "Subcommands that take data can read standard input")],
        reads_input,
    ),
    by_help(
        "p6-consistent-naming",
        &[("p6-should-consistent-naming", "Subcommands follow one order of noun and verb")],
        names_alike,
    ),
    by_help(
        "p6-subcommand-operations",
        &[("p6-should-subcommand-operations", "Operations are subcommands, not flags")],
        |seen| {
            let verbs = "add build clean create delete destroy exec find get install list purge query remove reset run search set show uninstall update upgrade";
            let flags = seen.help()?.flags.iter().flat_map(|flag| &flag.names);
            let is_verb = |word: &str| words::is_among(word, verbs);
            let operations = flags.filter(|name| name.strip_prefix("--").is_some_and(is_verb));
            none_of(operations, Status::Warn, "flags that name an operation")
        },
    ),
    by_help("p6-color-flag", &[("p6-may-color-flag", "Takes --color")], |seen| {
        seen.has_flag("--color --colour")
    }),
    by_help(
        "p6-standard-names",
        &[("p6-may-standard-names", "Most subcommands have a usual name")],
        names_usually,
    ),
];

/// To be ended by the signal is the convention. A stack trace is not.
fn survives_closed_pipe(seen: &Observation) -> Judged {
    static CRASH: Pattern = Pattern::new(
        r"panicked\sat | traceback | brokenpipeerror | unhandled\s'error' | goroutine\s\d+",
    );
    seen.help()?;
    let run = seen.closed_pipe.as_ref().ok_or_else(|| skip("it was not run"))?;
    match run.ending {
        Ending::Exited(_) | Ending::Signalled(SIGPIPE) => fail_unless(
            !CRASH.is_in(&run.stderr),
            "writing to a closed pipe printed a panic or an exception",
        ),
        other => Err(Finding::of(Status::Fail, format!("writing to a closed pipe, it {other}"))),
    }
}

fn escapes_pager(seen: &Observation) -> Judged {
    static PAGER: Pattern = Pattern::new(r"pager\b | \bless\(1\) | (?:into|through)\s`?less\b");
    applies(PAGER.is_in(&seen.help()?.text), "the help mentions no pager")?;
    seen.has_flag("--no-pager")
}

fn reads_input(seen: &Observation) -> Judged {
    static INPUT: Pattern = Pattern::new(r"stdin | standard\sinput");
    let [_, without] = seen.commands_with(
        "analyze convert format lint parse process transform validate",
        "is named as taking data",
        |help| INPUT.is_in(&help.text),
    )?;
    none_of(without, Status::Warn, "standard input is not mentioned in the help of")
}

fn names_alike(seen: &Observation) -> Judged {
    applies(seen.help()?.own_commands().count() > 1, "the help lists fewer than two subcommands")?;
    let is_mixed = |page: &&Page| {
        let below = Vec::from_iter(page.help.iter().flat_map(Help::own_commands));
        let verbs = below.iter().filter(|command| words::is_among(&command.name, VERBS)).count();
        page.path.len() == 1
            && !words::is_among(&page.path[0], VERBS)
            && (1..below.len()).contains(&verbs)
    };
    let mixed = seen.pages()?.iter().filter(is_mixed).map(|page| &page.path[0]);
    none_of(mixed, Status::Warn, "usual verbs and other words are mixed below")
}

fn names_usually(seen: &Observation) -> Judged {
    let commands = &seen.help_with_commands()?.commands;
    let usual =
        commands.iter().filter(|command| words::is_among(&command.name, USUAL_NAMES)).count();
    warn_unless(
        usual as f64 >= USUAL_SHARE * commands.len() as f64,
        format!("{usual} of {} subcommands have a usual name", commands.len()),
    )
}
