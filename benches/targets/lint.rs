//! The commands that need no model.

use crate::measure::{Folder, peer, repository};
use crate::surfaces::listing;

pub fn start(folder: &Folder) {
    for (name, path) in [
        ("tools.json", "tasks/library/tools.json"),
        ("report.json", "results/library.embedded.json"),
    ] {
        std::fs::copy(repository(path), folder.path(name)).unwrap();
    }
    for command in [
        "--version",
        "explain name-vague",
        "surface tools.json",
        "lint tools.json",
        "verify report.json",
        "render report.json",
    ] {
        println!("  {command}: {}", folder.tooljury(31, command));
    }
}

pub fn run(folder: &Folder) {
    for (tools, peer_runs) in [(14, 11), (200, 1)] {
        folder.write("tools.json", listing(tools));
        let ours = folder.tooljury(31, "lint tools.json --json");
        let theirs = folder.median(
            peer_runs,
            &peer("node_modules/.bin/mcpgrade"),
            "--snapshot tools.json --json",
        );
        println!(
            "  {tools} tools: {ours}; mcpgrade {theirs}, {:.0} times as long",
            theirs.wall / ours.wall
        );
    }
    let [small, large] = [1_000, 10_000].map(|tools| {
        folder.write("tools.json", listing(tools));
        let cost = folder.tooljury(5, "lint tools.json --json");
        println!("  {tools} tools: {cost}");
        cost.wall
    });
    println!("  ten times the tools take {:.1} times as long", large / small);
}
