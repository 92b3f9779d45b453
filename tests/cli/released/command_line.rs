//! Every command, option, alias and enumerated value is still accepted.
//!
//! Arguments are parsed in order, so a final `--help` succeeds only if all before it did, and
//! nothing is run.

use super::{SAMPLES, run};
use crate::support::{Sandbox, repository};

/// Each spelling and each value of `--long|-s=a|b`, at least once.
fn uses(option: &str) -> Vec<String> {
    let Some((spellings, values)) = option.split_once('=') else {
        return option.split('|').map(String::from).collect();
    };
    let [spellings, values] = [spellings, values].map(|list| Vec::from_iter(list.split('|')));
    let one = |n: usize| match (spellings[n % spellings.len()], values[n % values.len()]) {
        ("", value) => value.into(),
        (spelling, value) => format!("{spelling}={value}"),
    };
    (0..spellings.len().max(values.len())).map(one).collect()
}

/// An option may not be repeated, so a command is run once for each use of its richest option.
fn refusals(sandbox: &Sandbox, command: &str, options: &str) -> Vec<String> {
    let options = Vec::from_iter(options.split_whitespace().map(uses));
    let refusal = |round: usize| {
        let given = Vec::from_iter(options.iter().filter_map(|uses| uses.get(round).cloned()));
        let run = run(sandbox, &format!("{command} {} --help", given.join(" ")));
        (run.code != Some(0)).then(|| format!("{command}: {}", run.stderr))
    };
    (0..options.iter().map(Vec::len).max().unwrap_or(1)).filter_map(refusal).collect()
}

#[test]
fn the_whole_command_line_is_accepted() {
    let text = std::fs::read_to_string(repository(SAMPLES).join("command-line.txt")).unwrap();
    let mut lines =
        text.lines().filter(|line| !line.starts_with('#')).map(|it| it.split_once(':').unwrap());
    let (sandbox, (_, global)) = (Sandbox::new(), lines.next().unwrap());
    let commands = Vec::from_iter(lines.chain([("", "")]));
    assert_eq!(commands.len(), 39);
    for (command, own) in commands {
        assert_eq!(refusals(&sandbox, command, &format!("{own} {global}")), [""; 0]);
        let unknown = refusals(&sandbox, command, &format!("{own} --nonesuch"));
        assert!(unknown.concat().contains("--nonesuch"), "{command} would accept anything");
    }
    for line in ["--version", "-V", "-h", "help pact run"] {
        run(&sandbox, line).exits(0);
    }
}

#[test]
fn what_does_not_exist_is_noticed() {
    let sandbox = Sandbox::new();
    for (command, options) in [
        ("nonesuch", ""),
        ("pact nonesuch", ""),
        ("cache nonesuch", ""),
        ("scan", "--out|-Z=x"),
        ("scan", "--json=x"),
        ("scan", "--out --json"),
        ("scan", "--fail-on=error|nonesuch"),
        ("render", "--format=html|nonesuch --open"),
        ("pact attest", "--dimensions=accuracy,nonesuch"),
        ("schema", "=agent-pact|nonesuch"),
    ] {
        assert_eq!(refusals(&sandbox, command, options).len(), 1, "{command} {options}");
    }
}
