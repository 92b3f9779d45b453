//! The layout of the help: commands by job, and only the common flags in the short form.

use clap::builder::styling::Style;
use clap::{Arg, Command, CommandFactory};

use super::Cli;

const GROUPS: [(&str, &str); 7] = [
    ("Common commands", "scan lint suggest compare init"),
    ("Commands for tools and tasks", "surface tasks explain"),
    ("Commands for sharing reports", "render rank sign keygen"),
    ("Commands for checking a score", "verify rerun contest"),
    ("Commands for research", "study calibrate validity thresholds"),
    ("Commands that run or contact something", "probe audit pact"),
    ("Other commands", "judges cache logout serve schema completions man"),
];
/// A command with more flags than this shows only the common ones under `-h`.
const MOST_IN_SHORT_HELP: usize = 14;
const COMMON_FLAGS: &str = "out json open format suite jury judges fail-under fail-on baseline header env \
    client dry-run max-cost answers import";

pub fn command() -> Command {
    let command = Cli::command().mut_subcommands(shortened);
    let (heading, literal) = (Style::new().bold().underline(), Style::new().bold());
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (title, names) in GROUPS {
        template += &format!("\n{heading}{title}:{heading:#}\n");
        for it in names.split(' ').filter_map(|name| command.find_subcommand(name)) {
            let about = it.get_about().map(ToString::to_string).unwrap_or_default();
            template += &format!("  {literal}{:<11}{literal:#}  {about}\n", it.get_name());
        }
    }
    command.help_template(format!(
        "{template}\n{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    ))
}

fn shortened(command: Command) -> Command {
    if command.get_arguments().count() <= MOST_IN_SHORT_HELP {
        return command;
    }
    let is_rare = |it: &Arg| {
        it.get_long().is_some_and(|flag| !COMMON_FLAGS.split_whitespace().any(|it| it == flag))
    };
    command.mut_args(|it| if is_rare(&it) { it.hide_short_help(true) } else { it })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_listed_on_one_line_and_short_help_is_short() {
        let mut command = command();
        let help = command.render_help().to_string();
        for name in Cli::command().get_subcommands().map(Command::get_name) {
            let lines =
                Vec::from_iter(help.lines().filter(|line| line.starts_with(&format!("  {name} "))));
            assert!(matches!(lines[..], [line] if line.len() <= 100), "{name}: {lines:?}");
        }
        let scan = command.find_subcommand_mut("scan").unwrap();
        let (short, long) = (scan.render_help().to_string(), scan.render_long_help().to_string());
        assert!(
            short.contains("--suite <")
                && !short.contains("--oauth-port")
                && long.contains("--oauth-port")
        );
    }
}
