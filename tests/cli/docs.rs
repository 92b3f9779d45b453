//! The manual's commands and links.

use std::path::{Path, PathBuf};

use crate::support::{Sandbox, repository};

fn pages() -> Vec<PathBuf> {
    let within = |folder: &str| {
        std::fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path())
    };
    ["", "docs", "results"]
        .into_iter()
        .flat_map(within)
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .collect()
}

/// The arguments of each `tooljury` line in a page's shell blocks, up to a comment or a redirection.
fn commands(page: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(page).unwrap();
    let lines =
        text.split("```sh\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
    let words =
        |line| shlex::Shlex::new(line).take_while(|it| !it.starts_with(['|', '>'])).collect();
    lines.filter_map(|line| line.strip_prefix("tooljury ")).map(words).collect()
}

#[test]
fn the_guide_runs_from_top_to_bottom() {
    let sandbox = Sandbox::new();
    for file in ["tasks/library/tools.json", "results/library.embedded.json"] {
        sandbox.write(file, std::fs::read_to_string(repository(file)).unwrap());
    }
    for command in commands(&repository("docs/guide.md")) {
        sandbox.run(&Vec::from_iter(command.iter().map(String::as_str))).exits(0);
    }
    assert!(
        ["before.html", "study/index.html", "issue.md"]
            .iter()
            .all(|file| sandbox.path(file).is_file())
    );
}

/// The others name servers, keys and files that a test does not have.
#[test]
fn every_other_command_uses_flags_that_exist() {
    let (sandbox, commands) =
        (Sandbox::new(), Vec::from_iter(pages().iter().flat_map(|page| commands(page))));
    assert!(commands.len() > 40);
    for command in commands {
        let own = command.iter().map(String::as_str).take_while(|word| *word != "--");
        sandbox.run(&Vec::from_iter(own.chain(["--help"]))).exits(0);
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = regex::Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    for page in pages() {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            assert!(target.exists(), "{}: {}", page.display(), &found[0]);
            if let Some(anchor) = found.get(2) {
                let text = std::fs::read_to_string(target)
                    .unwrap()
                    .to_lowercase()
                    .replace([',', '`', '?', '.'], "");
                let mut headings = text
                    .lines()
                    .filter(|line| line.starts_with('#'))
                    .map(|line| line.trim_start_matches(['#', ' ']).replace(' ', "-"));
                assert!(
                    headings.any(|heading| heading == anchor.as_str()),
                    "{}: {}",
                    page.display(),
                    &found[0]
                );
            }
        }
    }
}
