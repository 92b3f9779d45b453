//! P3: its help teaches.

use super::*;
use crate::transport::process::Run;

pub const PROBES: &[Probe] = &[
    by_running(
        "p3-help",
        &[("p3-must-top-level-examples", "Its help shows how to call it")],
        shows_calls,
    ),
    by_running(
        "p3-version",
        &[
            ("p3-must-version", "--version prints a version"),
            ("p3-should-version-short", "So does a one-letter flag"),
        ],
        prints_version,
    ),
    by_help(
        "p3-subcommand-examples",
        &[("p3-must-subcommand-examples", "Each subcommand's help has an example")],
        commands_have_examples,
    ),
    by_help(
        "p3-paired-examples",
        &[("p3-should-paired-examples", "Examples show both text and JSON output")],
        pairs_examples,
    ),
    by_running(
        "p3-about-long-about",
        &[("p3-should-about-long-about", "-h is briefer than --help")],
        has_brief_help,
    ),
    by_help(
        "p3-unprefixed-command-list",
        &[("p3-should-unprefixed-command-list", "Lists subcommands by their bare names")],
        lists_bare_names,
    ),
    by_help(
        "p3-examples-subcommand",
        &[("p3-may-examples-subcommand", "Has a command or flag for examples")],
        |seen| {
            warn_unless(
                seen.help()?.lists("examples") || seen.help()?.flag("--examples").is_some(),
                "the help lists no `examples` subcommand or --examples flag",
            )
        },
    ),
];

fn shows_calls(seen: &Observation) -> Judged {
    let Some(help) = seen.help.as_ref().filter(|_| seen.help_run.succeeded()) else {
        let empty =
            if seen.help_run.output().trim().is_empty() { " and printed nothing" } else { "" };
        return Err(Finding::of(Status::Fail, format!("--help {}{empty}", seen.help_run.ending)));
    };
    warn_unless(!help.examples(&seen.program).is_empty(), "the help shows no example of a call")
}

fn prints_version(seen: &Observation) -> Judged {
    let prints = |run: &Run| run.succeeded() && !run.stdout.trim().is_empty();
    if !prints(&seen.version) {
        let fault = format!("--version {} and no version on standard output", seen.version.ending);
        return Err(Finding::of(Status::Fail, fault));
    }
    let is_listed = seen.help.as_ref().is_some_and(|help| help.flag("--version").is_some());
    let short = match &seen.short_version {
        None if !is_listed => {
            skip("the help names no flag for the version, so no letter was tried")
        }
        run => Finding::unless(
            run.as_ref().is_some_and(prints),
            Status::Warn,
            "the help names no one-letter flag that prints the version",
        ),
    };
    Ok(vec![Finding::PASS, short])
}

fn commands_have_examples(seen: &Observation) -> Judged {
    let top = seen.help_with_commands()?;
    // A group only lists the commands below it.
    let takes_arguments = |help: &Help| {
        help.commands.is_empty()
            && (!help.operands.is_empty()
                || help.flags.iter().any(|flag| top.flag(flag.name()).is_none()))
    };
    let first_level = seen.pages()?.iter().filter(|page| page.path.len() == 1);
    let read = first_level.filter_map(|page| Some((&page.path[0], page.help.as_ref()?)));
    let graded = Vec::from_iter(read.filter(|(_, help)| takes_arguments(help)));
    if graded.is_empty() {
        return Err(skip("no subcommand gave help that shows an argument"));
    }
    let lacking = graded.iter().filter(|(_, help)| help.examples(&seen.program).is_empty());
    none_of(lacking.map(|(name, _)| name), Status::Fail, "no example in the help of")
}

fn pairs_examples(seen: &Observation) -> Judged {
    static JSON: Pattern = Pattern::new(r"\s--json\b | \s(?:-o|--output|--format)[\s=]json");
    seen.help()?;
    let is_paired = seen.helps().any(|help| {
        [true, false].iter().all(|wanted| {
            help.examples(&seen.program).iter().any(|line| JSON.is_in(line) == *wanted)
        })
    });
    if !is_paired {
        seen.pages()?;
    }
    warn_unless(is_paired, "no help has one example with JSON output and one without")
}

fn has_brief_help(seen: &Observation) -> Judged {
    let long = seen.help()?;
    let short = seen.short_help.as_ref().and_then(Run::help);
    let short = short.ok_or_else(|| skip("the help does not say that -h asks for help"))?;
    let words = |help: &Help| help.text.split_whitespace().count();
    warn_unless(words(&short) < words(long), "-h prints as much as --help")
}

fn lists_bare_names(seen: &Observation) -> Judged {
    let prefixed = seen.help_with_commands()?.commands.iter().filter(|it| it.is_prefixed);
    none_of(prefixed.map(|it| &it.name), Status::Warn, "listed behind the program's name")
}
