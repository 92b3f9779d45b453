//! The manual's commands and links.

use std::path::PathBuf;

use serde_json::Value;

use crate::support::http::Server;
use crate::support::judges::{config, says};
use crate::support::stdio::{page, script};
use crate::support::{Run, Sandbox, author, mcp, repository};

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
fn commands(text: &str) -> Vec<Vec<String>> {
    let lines =
        text.split("```sh\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
    let words =
        |line| shlex::Shlex::new(line).take_while(|it| !it.starts_with(['|', '>'])).collect();
    lines.filter_map(|line| line.strip_prefix("tooljury ")).map(words).collect()
}

/// Has the example, and stand-ins for what a reader brings: a browser, a server, `npx`, and the judges that the pages name.
fn desk() -> (Sandbox, Server) {
    let server = Server::start(|request| match request.uri.path() {
        "/mcp" => mcp::answer(request, "Finds a note."),
        _ if request.json.get("tools").is_some() => says("I cannot."),
        _ => author::respond(&request.json),
    });
    let sandbox = Sandbox::new();
    let (own, path) = (sandbox.path("own").display().to_string(), std::env::var("PATH").unwrap());
    let variables = [
        ("XDG_CONFIG_HOME", &*own),
        ("PATH", &format!("{own}:{path}")),
        ("BROWSER", "true"),
        ("TOKEN", "tk-5521"),
    ];
    let sandbox =
        variables.into_iter().fold(sandbox, |it, (name, value)| it.with_variable(name, value));
    let juries = config(&server, &["m"], "").replace("juries.scripted", "juries.claude-code");
    sandbox.write("own/tooljury/judges.toml", format!("default = 'lexical'\n{juries}"));
    sandbox.write(
        "own/npx",
        format!("#!/bin/sh\n{}", script("", &[("tools/list", &page(&["read_file"], Value::Null))])),
    );
    Run::of(std::process::Command::new("chmod").arg("+x").arg(sandbox.path("own/npx"))).exits(0);
    for file in
        ["tasks/library/tools.json", "tasks/library/requests.yaml", "results/library.embedded.json"]
    {
        sandbox.write(file, std::fs::read_to_string(repository(file)).unwrap());
    }
    sandbox
        .write("tools.json", sandbox.read("tasks/library/tools.json"))
        .write("openapi.yaml", "openapi: 3.1.0\npaths: {/bills: {get: {}}}");
    (sandbox, server)
}

fn run(sandbox: &Sandbox, command: &[String]) -> String {
    sandbox.run(&Vec::from_iter(command.iter().map(String::as_str))).exits(0).stdout.clone()
}

#[test]
fn the_readme_runs_from_top_to_bottom() {
    let (sandbox, server) = desk();
    let readme = std::fs::read_to_string(repository("README.md")).unwrap();
    let all = commands(
        &readme
            .replace("cargo run --release --", "tooljury")
            .replace("https://mcp.example.com", &server.url),
    );
    assert!(all.len() > 6);
    all.iter().for_each(|command| drop(run(&sandbox, command)));
}

/// It makes the guide's edit, saves its cases, and finds each line of output that it quotes.
#[test]
fn the_guide_runs_from_top_to_bottom() {
    let ((sandbox, _server), mut output) = (desk(), String::new());
    let guide = std::fs::read_to_string(repository("docs/guide.md")).unwrap();
    for (language, block) in
        guide.split("```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap())
    {
        match language {
            "sh" => {
                // The first part is for a reader who has configured no judges.
                let own = if block.contains("--jury") { "own" } else { "none" };
                let each = |words: &Vec<String>| {
                    let mut command =
                        sandbox.command(&Vec::from_iter(words.iter().map(String::as_str)));
                    Run::of(command.env("XDG_CONFIG_HOME", sandbox.path(own)))
                        .exits(0)
                        .stdout
                        .clone()
                };
                output = commands(&format!("```sh\n{block}")).iter().map(each).collect();
            }
            "text" => block
                .lines()
                .for_each(|line| assert!(output.contains(line.trim()), "{line}\n{output}")),
            "csv" => drop(sandbox.write("cases.csv", block).path("")),
            "json" => {
                let mut listing = sandbox.json("tools.json");
                let old = listing["tools"]
                    .as_array_mut()
                    .unwrap()
                    .iter_mut()
                    .find(|it| it["name"] == "process");
                *old.unwrap() = block.parse().unwrap();
                sandbox.write("tools.json", listing);
            }
            _ => {}
        }
    }
    assert!(
        ["before.html", "graded.json", "study/index.html", "issue.md"]
            .iter()
            .all(|file| sandbox.path(file).is_file())
    );
}

/// The others name servers, keys and files that a test does not have.
#[test]
fn every_other_command_uses_flags_that_exist() {
    let (sandbox, commands) = (
        Sandbox::new(),
        Vec::from_iter(
            pages().iter().flat_map(|page| commands(&std::fs::read_to_string(page).unwrap())),
        ),
    );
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
