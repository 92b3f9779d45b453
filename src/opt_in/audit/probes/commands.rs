//! P5 and P8: its commands are safe to retry, and it can install its own instructions.

use super::*;

const DESTROYING: &str = "delete remove rm rmi destroy purge wipe reset drop clean prune";
const READING: &str = "list ls get show query find search";
const WRITING: &str = "create add update set put";
const BUNDLE: Option<(&str, Judge)> = Some(("p8-bundle-exists", has_bundle));

pub const PROBES: &[Probe] = &[
    by_help(
        "p5-force-yes",
        &[("p5-must-force-yes", "Destructive subcommands take --force or --yes")],
        confirms,
    ),
    by_help(
        "p5-read-write-distinction",
        &[("p5-must-read-write-distinction", "Names tell reading from writing")],
        tells_apart,
    ),
    Probe {
        antecedent: BUNDLE,
        ..by_help(
            "p8-bundle-install",
            &[("p8-must-bundle-install", "Installs its skill bundle")],
            |seen| fail_unless(skill(seen, 1)?.lists("install add"), "`skill` has no `install`"),
        )
    },
    Probe {
        antecedent: BUNDLE,
        ..by_help(
            "p8-install-all",
            &[("p8-may-install-all", "Installs it for every agent at once")],
            |seen| {
                warn_unless(skill(seen, 2)?.flag("--all").is_some(), "`skill install` has no --all")
            },
        )
    },
    Probe {
        antecedent: BUNDLE,
        ..by_help("p8-bundle-update", &[("p8-may-bundle-update", "Updates it")], |seen| {
            warn_unless(skill(seen, 1)?.lists("update upgrade"), "`skill` has no `update`")
        })
    },
];

fn named<'a>(help: &'a Help, verbs: &str) -> Vec<&'a str> {
    let has_verb = |name: &&str| name.split(['-', '_']).any(|word| words::is_among(word, verbs));
    help.commands.iter().map(|command| &*command.name).filter(has_verb).collect()
}

fn confirms(seen: &Observation) -> Judged {
    let has_flag =
        |help: &Help| help.flag("--force --yes --assume-yes --auto-approve --confirm -y").is_some();
    let destructive = named(seen.help()?, DESTROYING).join(" ");
    let [_, without] = seen.commands_with(&destructive, "is named as destructive", has_flag)?;
    none_of(without, Status::Fail, "no --force or --yes in the help of")
}

fn tells_apart(seen: &Observation) -> Judged {
    let help = seen.help()?;
    let (reads, writes) =
        (help.lists(READING), help.lists(WRITING) || !named(help, DESTROYING).is_empty());
    applies(reads || writes, "no subcommand is named with a verb of reading or writing")?;
    let lacking = if reads { "writing" } else { "reading" };
    warn_unless(reads && writes, format!("no subcommand has a usual verb of {lacking}"))
}

fn has_bundle(seen: &Observation) -> Judged {
    applies(seen.help()?.lists("skill skills"), "the help lists no `skill` subcommand")
        .map(|()| vec![Finding::PASS])
}

/// The help of `skill`, or at depth 2 of `skill install`.
fn skill(seen: &Observation, depth: usize) -> Result<&Help, Finding> {
    let is_it = |page: &&Page| {
        let mut steps = page.path.iter().zip(["skill skills", "install add"]);
        page.path.len() == depth && steps.all(|(name, names)| words::is_among(name, names))
    };
    let page = seen.pages()?.iter().find(is_it);
    page.and_then(|page| page.help.as_ref()).ok_or_else(|| skip("the subcommand gave no help"))
}
